// A copy of a connector as a sync would leave it, to compile and run before the real one is touched.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { FilePlan } from '../changes.js';
import { type Layout, layoutOf } from '../layout.js';

/** The copy is inside the project, so that it resolves the same packages. */
export async function withTrial<T>(name: string, plan: FilePlan, use: (trial: Layout) => Promise<T>): Promise<T> {
  const { root } = plan.layout;
  const trial = layoutOf(name, mkdtempSync(join(root, '.twinsmith-sync-')));
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  try {
    const connectors = join(root, 'connectors');
    if (existsSync(connectors))
      cpSync(connectors, join(trial.root, 'connectors'), { recursive: true, dereference: true });
    for (const [file, text] of plan.generated) write(join(trial.generatedDir, file), text);
    for (const [path, text] of plan.handWritten) write(join(trial.root, relative(root, path)), text);
    return await use(trial);
  } finally {
    rmSync(trial.root, { recursive: true, force: true });
  }
}
