import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { hasPythonModule, testWith } from './support/tools.js';

testWith(hasPythonModule('twinsmith, pytest, langchain_core'))('the installed Python package passes its tests', () => {
  const { status, stdout, stderr } = spawnSync('python3', ['-m', 'pytest', '--quiet', '--tb=short'], {
    cwd: 'python',
    env: { ...process.env, TWINSMITH_BIN: resolve('dist/cli/launch.cjs') },
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
});
