// TypeScript's native compiler, which is five times as fast. The generator uses version 5's API, so both are installed,
// and which of them npm links as `tsc` is not defined.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const program = join(dirname(createRequire(import.meta.url).resolve('typescript-native/package.json')), 'bin/tsc');

/** Returns the exit code. */
export function tsc(...args) {
  return spawnSync(process.execPath, [program, ...args], { stdio: 'inherit' }).status ?? 1;
}
