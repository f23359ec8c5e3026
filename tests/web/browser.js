// Serves the built site on 127.0.0.1, and drives it in Chromium with real input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

export const root = path.resolve(import.meta.dirname, '../..');
export const build = `${root}/build-web`;
const patienceMs = 1000 * Number(process.env.ZKSIM_PATIENCE ?? 120); // only a failing test waits this long

export const zksim = (...words) => execFileSync(`${process.env.ZKSIM_BIN}/zksim`, words, { encoding: 'utf8' });

/** A new folder with these files, which goes when the test ends. */
export function folderWith(test, files = {}) {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/zksim-`);
  test.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(`${folder}/${name}`), { recursive: true });
    fs.writeFileSync(`${folder}/${name}`, typeof contents === 'string' ? contents : JSON.stringify(contents));
  }
  return folder;
}

/** Like the plainest host: under a sub-path, with no headers but the page's type. */
export async function serve(folder = `${build}/site`) {
  const server = http.createServer((request, response) => {
    const [, name] = request.url.match(/^\/some\/course\/([^?]*)/) ?? [];
    const file = `${folder}/${path.basename(name || 'index.html')}`;
    if (name === undefined || !fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, name ? {} : { 'Content-Type': 'text/html' }).end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/some/course/`;
}

export function launch(...flags) {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-quic', '--enable-unsafe-swiftshader', ...flags] });
}

/** The topmost item with that text. A "*" at its end stands for anything. */
export function find(frame, text) {
  return frame.shown.findLast((item) => (text.endsWith('*') ? item.text.startsWith(text.slice(0, -1)) : item.text === text));
}

export class Tab {
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(patienceMs);
  }

  async until(holds, what = String(holds)) {
    let frame = null;
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(30)) {
      frame = await this.page.evaluate(() => window.inspectZksim?.());
      if (frame && await holds(frame)) return frame;
    }
    const seen = frame ? JSON.stringify({ ...frame, shown: frame.shown.map(({ text }) => text) }) : 'no frame';
    throw new Error(`waited in vain for ${what}; last saw ${seen} ${await this.page.textContent('#reason')}`);
  }

  /** Waits until nothing moves, the texts are shown, and the frame's fields have those values. */
  expect(texts, fields = {}) {
    const wanted = Object.entries({ still: true, played: true, ...fields });
    return this.until((frame) => [texts].flat().every((text) => find(frame, text)) && wanted.every(([key, value]) => frame[key] === value),
      JSON.stringify([texts, fields]));
  }

  async place(text) {
    const [left, top, right, bottom] = find(await this.expect(text), text).box;
    const density = await this.page.evaluate(() => document.querySelector('canvas').width / innerWidth);
    return { x: (left + right) / 2 / density, y: (top + bottom) / 2 / density };
  }

  /** Clicks each in turn. */
  async click(...texts) {
    for (const text of texts) {
      const { x, y } = await this.place(text);
      await this.page.mouse.click(x, y);
    }
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async devTools(command, parameters) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    return this.session.send(command, parameters);
  }

  async drop(...files) {
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await this.devTools('Input.dispatchDragEvent', { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
    }
  }

  /** Each point is a finger. With none, all are lifted. */
  touch(type, ...touchPoints) {
    return this.devTools('Input.dispatchTouchEvent', { type, touchPoints });
  }

  /** The name and the bytes of the download that the action starts. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }
}

/** A fresh profile for one test, which fails if a page logs an error or asks another host for anything. */
export async function newProfile(test, browser, site, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 720 }, locale: 'en-GB', permissions: ['clipboard-read', 'clipboard-write'], ...options,
  });
  const faults = [];
  const requests = [];
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('weberror', (error) => faults.push(String(error.error())));
  context.on('request', (request) => requests.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
    assert.deepEqual(requests.filter((url) => !url.startsWith(site) && !/^(data|blob):/.test(url)), []);
  });
  return {
    context,
    requests,
    async open(fragment = '') {
      const tab = new Tab(await context.newPage());
      await tab.page.goto(`${site}?inspect${fragment}`);
      return tab;
    },
  };
}
