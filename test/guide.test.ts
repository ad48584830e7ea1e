import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './support/scratch.js';

test("the guide's steps give a test that passes with its rule, and fails without", () => {
  const [generate, rule, code, run] = [
    ...readFileSync('docs/your-own-api.md', 'utf8').matchAll(/```\w+\n(.*?)```/gs),
  ].map(([, block]) => block);
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
  symlinkSync(resolve('.'), join(cwd, 'node_modules/twinsmith'));
  symlinkSync(resolve('dist/cli/gen.js'), join(cwd, 'node_modules/.bin/gen'));
  copyFileSync('examples/own-api/openapi.yaml', join(cwd, 'openapi.yaml'));
  writeFileSync(join(cwd, 'package.json'), '{}');
  writeFileSync(join(cwd, 'bookings.test.mjs'), code);
  // Offline, npx can only take the command that is installed here.
  const env = { ...process.env, npm_config_offline: 'true', npm_config_yes: 'false' };
  const shell = (command) => spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' });

  expect(shell(generate)).toMatchObject({ status: 0 });
  expect(shell(run)).toMatchObject({ status: 1, stdout: expect.stringContaining('409') });
  writeFileSync(join(cwd, 'bookings/handlers/bookings.ts'), rule);
  expect(shell(run)).toMatchObject({ status: 0 });
});
