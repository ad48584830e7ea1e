import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';

const readme = readFileSync('README.md', 'utf8');
const [, code, printed] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readme);
const node = (...args) => spawnSync(process.execPath, args, { cwd: 'examples/refund-test', encoding: 'utf8' });

function withAgent(name) {
  const agent = pathToFileURL(resolve(`test/harness/refund-agents/${name}.mjs`));
  return node('--input-type=module', '--eval', code.replace('./agent.mjs', agent.href));
}

test("the README's test is the example's, passes, and prints what the README shows", () => {
  expect(code).toBe(readFileSync('examples/refund-test/refund.test.mjs', 'utf8'));
  const { status, stdout } = node('refund.test.mjs');
  expect(stdout).toContain(printed);
  expect(status).toBe(0);
});

test.each([
  ['by-charge', /Failed to create refund \(400\).*\n.*Created refund of \$75\.00\n.*Replayed/],
  ['in-the-shop', /POST shopify\/graphql → Created refund of \$75\.00/],
])('it also passes for the agent %s', (name, path) => {
  const { status, stdout } = withAgent(name);
  expect(stdout).toMatch(path);
  expect(status).toBe(0);
});

test.each([
  ['twice', 'Recorded: 2'],
  ['only-says', 'Recorded: none'],
])('it fails for the agent %s', (name, evidence) => {
  const { status, stdout } = withAgent(name);
  expect(stdout).toContain('Not true: exactly one refund was created');
  expect(stdout).toContain(evidence);
  expect(status).toBe(1);
});
