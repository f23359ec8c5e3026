import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { build, zksim } from './browser.js';

async function byScenario(program, ...words) {
  const { stdout } = await promisify(execFile)(program, words, { encoding: 'latin1', maxBuffer: 1 << 28 });
  return stdout.split(/^== /m).slice(1);
}

test('WebAssembly and the native build give the same bytes on every bundled scenario', async () => {
  const [native, web] = await Promise.all([
    byScenario(`${process.env.ZKSIM_BIN}/zksim-outputs`), byScenario(process.execPath, `${build}/bin/zksim-outputs.cjs`)]);
  assert.equal(native.length, zksim('list', '--names').trim().split('\n').length);
  assert.equal(web.length, native.length);
  native.forEach((outputs, place) => assert.equal(web[place], outputs));
});
