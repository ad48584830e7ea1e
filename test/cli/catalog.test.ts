import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { catalog } from '../../generator/catalog/entries.js';
import { isName } from '../../generator/layout.js';
import { shippedNames } from '../../generator/shipped.js';
import { mockworld } from '../../index.js';
import { scratch } from '../support/scratch.js';

const gen = (...args) =>
  spawnSync(process.execPath, [resolve('dist/cli/gen.js'), ...args], { cwd: scratch(), encoding: 'utf8' });

test('each entry has a usable name of its own, and a hash to hold its spec to', () => {
  const names = [...catalog().map(({ name }) => name), ...shippedNames()];
  expect(catalog().length).toBeGreaterThan(2500);
  expect([new Set(names).size, names.filter((name) => !isName(name))]).toEqual([names.length, []]);
  expect(catalog().filter(({ source }) => !/^[\da-f]{64}$/.test(source.sha256))).toEqual([]);
});

test('gen list finds services by name and by host', () => {
  const { catalog: found, connectors } = JSON.parse(gen('list', 'video.twilio.com', '--json').stdout);
  expect([connectors, found]).toMatchObject([[], [{ name: 'twilio-video-v1', result: 'stateful' }]]);
});

test('a misspelt name is answered with the nearest, and nothing is fetched', async () => {
  const { status, stderr } = gen('connector', 'trelo');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "trello"?')]);
  await expect(mockworld('x', { services: ['trelo'] })).rejects.toThrow('Did you mean "trello"?');
});
