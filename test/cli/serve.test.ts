import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/scratch.js';

const bin = resolve('dist/cli/launch.cjs');
const headers = { authorization: 'Bearer sk_test_123' };

async function serve(...args) {
  const child = spawn(process.execPath, [bin, 'serve', '--port', '0', ...args], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill());
  const [output] = await once(child.stdout, 'data');
  return { child, output: String(output) };
}

test('it prints a request that works', async () => {
  const { output } = await serve('stripe');
  const [, url, key] = /curl (\S+) -H 'Authorization: (.*)'/.exec(output);
  expect(await (await fetch(url, { headers: { authorization: key } })).json()).toMatchObject({
    object: 'list',
    url: '/v1/customers',
  });
});

test('a world is seeded from a file, saved on stop, and loaded again', async () => {
  const [data, saved] = ['seed.yaml', 'world.db'].map((name) => join(scratch(), name));
  writeFileSync(data, 'stripe:\n  customers:\n    - { id: cus_ana, name: Ana }\n');
  const first = await serve('stripe', '--json', '--data', data, '--save', saved);
  await fetch(`${JSON.parse(first.output).services.stripe}/v1/customers/cus_ana?name=Bea`, { method: 'POST', headers });
  first.child.kill('SIGINT');
  expect(await once(first.child, 'exit')).toEqual([0, null]);

  const { control } = JSON.parse((await serve('--json', '--load', saved)).output);
  expect(await (await fetch(`${control}/worlds/default/diff`)).json()).toMatchObject([
    { before: { name: 'Ana' }, after: { name: 'Bea' } },
    { resource: 'events', after: { type: 'customer.updated' } },
  ]);
});

test.each([
  [['strpe'], /Did you mean "stripe"/],
  [['./nowhere'], /no connector in this folder/],
  [[], /needs a list of services/],
  [['stripe', 'stripe'], /twice/],
  [['stripe', '--seed', 'x'], /--seed/],
  [['stripe', '--port', '70000'], /--port/],
  [['stripe', '--now', 'soon'], /not a time/],
  [['stripe', '--data', 'none.yaml'], /none.yaml: no such file/],
  [['--load', 'package.json'], /not a saved world/],
])('serve %j exits 2 with a message', (args, message) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, 'serve', '--port', '0', ...args], {
    encoding: 'utf8',
  });
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('a port in use is named', async () => {
  const port = new URL(JSON.parse((await serve('stripe', '--json')).output).control).port;
  const { status, stderr } = spawnSync(process.execPath, [bin, 'serve', 'stripe', '--port', port], {
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/port \d+: cannot listen: it is in use/)]);
});

test.each([
  ['its input closes', (child) => child.stdin.end()],
  ['it is signalled', (child) => child.kill()],
])('with --until-stdin-closes it stops when %s', async (_, end) => {
  const child = spawn(process.execPath, [bin, 'serve', 'stripe', '--port', '0', '--json', '--until-stdin-closes']);
  onTestFinished(() => void child.kill('SIGKILL'));
  const { control } = JSON.parse((await once(child.stdout, 'data'))[0]);
  expect((await fetch(`${control}/worlds`)).status).toBe(200);
  end(child);
  expect(await once(child, 'exit')).toEqual([0, null]);
});
