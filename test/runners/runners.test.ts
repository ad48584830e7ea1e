// Real runner processes, on a project that has the built package in its node_modules.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';

const project = mkdtempSync(join(tmpdir(), 'twinsmith-runners-'));
const manual = readFileSync('docs/test-runners.md', 'utf8');
const [vitestExample, jestExample, nodeExample] = [...manual.matchAll(/```[jt]s\n(.*?)```/gs)].map(([, code]) => code);

beforeAll(() => {
  cpSync('test/runners/project', project, { recursive: true });
  // A copy, since runners treat a linked package as the project's own source.
  for (const path of ['package.json', 'dist']) {
    cpSync(path, join(project, 'node_modules/twinsmith', path), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(project, 'node_modules/twinsmith/node_modules'));
  mkdirSync(join(project, 'node_modules/@jest'));
  for (const name of ['stripe', 'vitest', '@jest/globals', '@types']) {
    symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
  }
  const files = {
    'package.json': '{ "private": true }',
    'vitest.config.mjs': "export default { test: { include: ['*.vitest.*'], testTimeout: 60_000 } };",
    'manual.vitest.ts': vitestExample,
    'manual.jest.js': jestExample,
    'manual.jest.mjs': jestExample.replace(/const (.*) = require\((.*)\)/g, 'import $1 from $2'),
    'manual.node.mjs': nodeExample,
    'wrong.node.mjs': nodeExample.replace(/agent\.invoke\(.*?\)/, "'Refunded!'"),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
});

afterAll(() => rmSync(project, { recursive: true, force: true }));

/** A world that is left open would keep Jest and `node --test` from ending, so a timeout is a failure. */
function node(...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('VITEST')));
  const result = spawnSync(process.execPath, args, { cwd: project, env, encoding: 'utf8', timeout: 120_000 });
  expect(result.error).toBeUndefined();
  return result;
}

/** "passed", or the failure's message, by test. Both runners write the same report. */
function outcomes(...args) {
  const { stdout, stderr } = node(...args);
  expect(stdout, stderr).toContain('testResults');
  const { testResults } = JSON.parse(stdout);
  for (const file of testResults) expect(file.assertionResults, file.message).not.toEqual([]);
  return Object.fromEntries(
    testResults
      .flatMap((file) => file.assertionResults)
      .map(({ title, status, failureMessages }) => [title, status === 'failed' ? failureMessages.join() : status]),
  );
}

const jest = [
  resolve('node_modules/jest/bin/jest.js'),
  '--json',
  '--runInBand',
  '--testTimeout=60000',
  `--cacheDirectory=${project}/.cache`,
];
const says = (pattern) => expect.stringMatching(pattern);
const OUTCOMES = {
  'it refunds the order': 'passed',
  'passes: a true claim': 'passed',
  'passes: the same again, in a fresh fork': 'passed',
  'passes: not, of a false claim': 'passed',
  'passes: another host receives nothing': 'passed',
  'passes: earlier forks came from one world, and are closed': 'passed',
  'fails: a false claim': says(/exactly one refund was created/),
  'fails: not, of a true claim': says(/Expected this not to pass.*exactly one refund was created/s),
  'fails: an unknown word': says(/NotUnderstood.*refnud/s),
  'fails: not, of an unknown word': says(/NotUnderstood.*refnud/s),
  'fails: an inconclusive claim': says(/stub/),
  'fails: not, of an inconclusive claim': says(/stub/),
  'fails: not, of a claim that a stub may have made true': says(/Nor is it shown to be false/),
  'fails: not, of something that is no world': says(/toPass needs a world/),
};

test('Vitest, with concurrent tests', () => {
  const vitest = resolve('node_modules/vitest/vitest.mjs');
  expect(outcomes(vitest, 'run', '--reporter=json', '--maxWorkers=1')).toEqual(OUTCOMES);
});

test('Jest, with no configuration', () => {
  expect(outcomes(...jest, '--testMatch=**/*.jest.js')).toEqual({
    ...OUTCOMES,
    'fails: a concurrent test has no world': says(/no such hooks for test\.concurrent/),
  });
});

test('Jest, with ES modules', () => {
  expect(outcomes('--experimental-vm-modules', ...jest, '--testMatch=**/*.jest.mjs')).toEqual({
    'it refunds the order': 'passed',
  });
});

test('node:test', () => {
  expect(node('--test', 'manual.node.mjs')).toMatchObject({ status: 0, stdout: says(/pass 1/) });
  expect(node('--test', 'wrong.node.mjs')).toMatchObject({ status: 1, stdout: says(/AssertionFailure/) });
});

test('the matcher and the worlds are typed', () => {
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  const { status, stdout } = node(resolve('node_modules/typescript/bin/tsc'), ...flags, 'types.mts');
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
