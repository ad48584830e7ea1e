import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

/** The path of the first of these programs that is on the PATH. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function hasPythonModule(name) {
  return spawnSync('python3', ['-c', `import ${name}`]).status === 0;
}

/** A test that is skipped where its tool is missing. In CI nothing is skipped, so there it fails instead. */
export const testWith = (tool) => test.skipIf(!tool && process.env.CI !== 'true');
