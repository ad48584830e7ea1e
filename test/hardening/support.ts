import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { scratch } from '../support/scratch.js';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const sample = (name) => pathOf(`samples/${name}`);
export const builtPath = (module) => pathOf(`../../dist/${module}.js`);

/** A module of the build. These tests use most of the connectors, which load many times faster this way. */
export const built = (module) => createRequire(import.meta.url)(builtPath(module));

/** An unpacked copy, in a folder of its own. */
export function copyOfSample(name) {
  const path = join(scratch(), basename(name, '.gz'));
  if (name.endsWith('.gz')) writeFileSync(path, gunzipSync(readFileSync(sample(name))));
  else cpSync(sample(name), path, { recursive: true });
  return path;
}
