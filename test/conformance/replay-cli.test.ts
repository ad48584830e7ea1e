import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeHar } from '../../conformance/har/index.js';
import { markVerified } from '../../generator/verified.js';
import { scratch } from '../support/scratch.js';
import { cassette, exchange, recordOrders, till } from './replay-support.js';

/** A project with a connector, three cassettes that pass and one that does not. */
async function project() {
  const cwd = scratch();
  mkdirSync(join(cwd, 'twin'));
  writeFileSync(join(cwd, 'twin/index.js'), `export default ${JSON.stringify(till)};`);
  const odd = cassette('odd one', exchange('GET /orders/ord_gone', undefined, 200, { id: 'ord_gone' }));
  for (const one of [...(await recordOrders(3)), odd]) writeHar(join(cwd, 'tapes', `${one.name}.har`), one);
  const conform = (...args) =>
    spawnSync(process.execPath, [resolve('dist/cli/gen.js'), 'conform', './twin', ...args], { cwd, encoding: 'utf8' });
  return { cwd, conform };
}

test('the exit code follows --min-pass, and --verbose shows the miss', async () => {
  const { conform } = await project();
  const failed = conform('--replay', 'tapes', '--verbose');
  expect(failed.status).toBe(1);
  expect(failed.stdout).toContain('till: 3 of 4 (75.0%) cassettes pass');
  expect(failed.stdout).toMatch(
    /MISS odd one\n.*entry 1\n +request +GET \/orders\/ord_gone\n +recorded +200\n +twin +404 .*no order/,
  );

  const passed = conform('--replay', 'tapes', '--min-pass', '75', '--json');
  expect([passed.status, JSON.parse(passed.stdout)]).toMatchObject([0, { ok: true, passed: 3, replayed: 4 }]);
  expect(conform('--replay', 'tapes', '--only', 'post /orders').stdout).toContain('3 of 3 (100.0%) cassettes');
});

test('--write-verified writes what the generator reads', async () => {
  const { cwd, conform } = await project();
  conform('--replay', 'tapes', '--write-verified');
  const file = join(cwd, 'specs/till/verified.json');
  expect(JSON.parse(readFileSync(file, 'utf8')).operations).toEqual(['createOrder', 'listOrders']);
  expect(markVerified(till, file).blueprint.definition.operations.createOrder.verified).toBe(true);
});

test('bad usage and input exit 2 and print no score', async () => {
  const { conform } = await project();
  for (const [args, message] of [
    [['--replay', 'tapes', '--only', 'odd', '--write-verified'], 'Leave out --only'],
    [['--replay', 'tapes', '--min-pass', '101'], 'from 0 to 100'],
    [['--replay', 'twin'], 'no cassettes here'],
    [['--replay', 'absent'], 'absent: no such file'],
    [['--min-pass', '5'], 'Add --replay'],
  ]) {
    expect(conform(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  }
});
