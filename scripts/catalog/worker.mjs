// A worker of the sweep: it generates, starts and probes one spec after another.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { measureSpec } from './measure.mjs';

process.on('message', async ({ name, path, quick }) => {
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-sweep-'));
  try {
    process.send({
      result: await measureSpec(name, path, quick ? undefined : folder),
      megabytes: process.memoryUsage().heapUsed / 2 ** 20,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});
