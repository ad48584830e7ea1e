import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

interface Workflow {
  permissions: Record<string, string>;
  jobs: Record<string, { permissions?: Record<string, string>; steps: { run?: string }[] }>;
}

const FOLDER = '.github/workflows';
const paths = readdirSync(FOLDER).map((name) => join(FOLDER, name));
const jobs = paths.flatMap((path) => {
  const workflow: Workflow = parse(readFileSync(path, 'utf8'));
  return Object.entries(workflow.jobs).map(([name, job]) => ({ name, permissions: workflow.permissions, ...job }));
});
const mustLint = process.env.CI === 'true' || spawnSync('actionlint', ['-version']).status === 0;

test.skipIf(!mustLint)('the workflows pass actionlint (skipped where it is not installed)', () => {
  const { error, stdout, status } = spawnSync('actionlint', paths, { encoding: 'utf8' });
  expect({ error, stdout, status }).toEqual({ error: undefined, stdout: '', status: 0 });
});

test('only the job that opens a pull request may write', () => {
  const writers = jobs.filter(({ permissions }) => !permissions || Object.values(permissions).includes('write'));
  expect(writers.map(({ name }) => name)).toEqual(['pull-request']);
});

test('no expression is pasted into a shell script', () => {
  const scripts = jobs.flatMap(({ steps }) => steps.flatMap(({ run }) => run ?? []));
  expect(scripts).not.toEqual([]);
  expect(scripts.filter((script) => script.includes('${{'))).toEqual([]);
});
