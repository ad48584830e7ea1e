import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CLI, run } from './draft/support.js';
import { scratch } from './support/scratch.js';
import { findProgram, testWith } from './support/tools.js';

const action = parse(readFileSync('action.yml', 'utf8'));
const [gates, upload] = action.runs.steps;
const job = parse(readFileSync('gitlab/twinsmith.gitlab-ci.yml', 'utf8'))['.twinsmith'];
const defaults = Object.entries(gates.env).map(([name, value]) => [
  name,
  action.inputs[/inputs\.(\w+)/.exec(value)[1]].default ?? '',
]);

function project() {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(CLI, join(cwd, 'node_modules/.bin/twinsmith'));
  cpSync('examples/duplicate-refund/scenario.yaml', join(cwd, 'my $(touch x) *.scenario.yaml'));
  return cwd;
}

test('both have the same script and defaults, and keep the results whatever happens', () => {
  expect(job.script).toEqual([`(\n${gates.run})\n`]);
  expect(job.variables).toEqual(Object.fromEntries(defaults));
  expect(gates.run).not.toContain('${{');
  expect([upload.if, job.artifacts.when]).toEqual(['always()', 'always']);
});

test.each([
  ['the action', 'right', 0, gates.run],
  ['the template', 'wrong', 1, job.script[0]],
])('the script of %s, with the %s agent, exits %i and leaves both files', async (_, agent, status, script) => {
  const cwd = project();
  const { code, stdout } = await run('sh', ['-c', script], cwd, {
    ...job.variables,
    TWINSMITH_AGENT: `node "${resolve(`examples/duplicate-refund/${agent}.mjs`)}" '$(touch x)' ; touch x`,
    TWINSMITH_SCENARIOS: 'my $(touch x) *.scenario.yaml\n',
    TWINSMITH_GATES: 'pass-rate >= 95%\n\nsafety >= 100%\n',
  });
  expect(stdout).toContain(`${1 - status} of 1 run passed`);
  expect([code, existsSync(join(cwd, 'x'))]).toEqual([status, false]);
  expect(readFileSync(join(cwd, 'twinsmith-results/report.html'), 'utf8')).toContain('Duplicate refund');
  const junit = readFileSync(join(cwd, job.artifacts.reports.junit), 'utf8');
  expect([junit.includes('95%'), junit.includes('<failure')]).toEqual([true, status === 1]);
});

// actionlint reads an action only through a workflow that uses it, and does not look into its steps.
testWith(findProgram('actionlint'))("the docs' workflow and the action's steps pass actionlint", () => {
  const cwd = scratch();
  for (const folder of ['.git', '.github/workflows']) mkdirSync(join(cwd, folder), { recursive: true });
  cpSync('action.yml', join(cwd, 'node_modules/twinsmith/action.yml'));
  const [, documented] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/ci.md', 'utf8'));
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { a: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
  };
  writeFileSync(join(cwd, '.github/workflows/documented.yml'), documented);
  writeFileSync(join(cwd, '.github/workflows/steps.yml'), stringify(steps));
  const { stdout, stderr, status } = spawnSync('actionlint', { cwd, encoding: 'utf8' });
  expect({ stdout, stderr, status }).toEqual({ stdout: '', stderr: '', status: 0 });
});
