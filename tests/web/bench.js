// Measures the page: what it downloads, its first frame, the cost of a frame, and its explorer beside the native one.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { build, launch, root, serve } from './browser.js';

const repeats = Number(process.env.REPEATS ?? 5);
const site = await serve();
const browser = await launch();

const share = (values, part) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * part)];
const report = (what, value, unit) => console.log(`${what.padEnd(58)} ${value.toFixed(2).padStart(7)} ${unit}`);

async function firstLesson(locale) {
  const page = await browser.newPage({ locale, viewport: { width: 1280, height: 720 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', { offline: false, latency: 20, downloadThroughput: 10e6 / 8, uploadThroughput: -1 });
  await page.goto(site);
  await page.waitForFunction(() => performance.getEntriesByName('first frame').length, null, { polling: 200 });
  const measured = await page.evaluate(() => ({
    seconds: performance.getEntriesByName('first frame')[0].startTime / 1000,
    bytes: performance.getEntriesByType('resource').reduce((sum, entry) => sum + entry.encodedBodySize, 0),
  }));
  await page.close();
  return measured;
}

for (const locale of ['en', 'zh-TW']) {
  const visits = [];
  while (visits.length < repeats) visits.push(await firstLesson(locale));
  report(`${locale}: gzipped, to the first lesson`, (visits[0].bytes + gzipSync(fs.readFileSync(`${build}/site/index.html`)).length) / 1e6, 'MB');
  report(`${locale}: first frame at 10 Mbit/s`, share(visits.map(({ seconds }) => seconds), 0.5), 's');
}

for (const name of ['lessons/one-shot', 'lessons/the-herd', 'recipes/lock-right']) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.costs = [];
    window.requestAnimationFrame = (draw) => request((time) => {
      const began = performance.now();
      draw(time);
      window.costs.push(performance.now() - began);
    });
  });
  await page.goto(`${site}#${name}`);
  await page.locator('#status').waitFor({ state: 'hidden' });
  for (let event = 0; event < 20; ++event) await page.keyboard.press('ArrowRight', { delay: 300 });
  await sleep(2000);
  const costs = await page.evaluate(() => window.costs.splice(0));
  report(`${name}: a frame, median`, share(costs, 0.5), 'ms');
  report(`${name}: a frame, 95th percentile`, share(costs, 0.95), 'ms');
  await sleep(2000);
  report(`${name}: frames in 2 idle seconds`, await page.evaluate(() => window.costs.length), '');
  await page.close();
}
await browser.close();

for (const [name, faults] of [[`${root}/tests/bench/scenarios/race-r5w3k3.json`, '0'], ['lock-right', '1'], ['election-right', '1']]) {
  const seconds = (...command) => JSON.parse(execFileSync(command[0], [...command.slice(1), name, faults], { encoding: 'utf8' })).seconds;
  const pairs = Array.from({ length: repeats }, () =>
    [seconds(process.execPath, `${build}/bin/zksim-outputs.cjs`), seconds(`${process.env.ZKSIM_BIN}/zksim-outputs`)]);
  const [web, native] = [0, 1].map((side) => share(pairs.map((pair) => pair[side]), 0.5));
  report(`explorer on ${name.split('/').at(-1)}`, web, `s, ${(web / native).toFixed(1)} times its native time`);
}
