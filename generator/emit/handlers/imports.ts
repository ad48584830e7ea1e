import { dirname, resolve } from 'node:path';
import type { SourceFile } from 'typescript';
import { ts } from '../typescript.js';

/** `./a.js`, `./a.ts`, `./a` and `./a/index.js` can all name one module. */
export function moduleOf(path: string): string {
  return resolve(path).replace(/([\\/]index)?(\.[cm]?[jt]s)?$/, '');
}

/** The modules that a file imports or re-exports by a relative path. */
export function importsIn(file: SourceFile): string[] {
  return ts
    .preProcessFile(file.text, true, true)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => moduleOf(resolve(dirname(file.fileName), fileName)));
}

/** The files that `entry` loads, directly or through others. */
export function reachedFrom(entry: SourceFile, files: readonly SourceFile[]): Set<SourceFile> {
  const reached = new Set([entry]);
  for (const file of reached) {
    const modules = importsIn(file);
    for (const other of files) if (modules.includes(moduleOf(other.fileName))) reached.add(other);
  }
  return reached;
}
