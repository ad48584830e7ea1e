// A whole package as a source: the files in which an SDK describes its API.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Parser } from 'tar';
import type { SourceFile } from './source.js';

const CODE = /\.(js|d\.ts)$/;
const byName = (a: SourceFile, b: SourceFile): number => (a.name < b.name ? -1 : 1);

/** Reads an npm archive in memory, so that no name in it reaches the file system. */
export function filesInArchive(
  archive: Buffer,
  wanted: (path: string) => boolean = (path) => CODE.test(path),
): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  return new Promise((resolve, reject) => {
    const parser = new Parser({
      onReadEntry(entry) {
        const name = entry.path.slice(entry.path.indexOf('/') + 1);
        const chunks: Buffer[] = [];
        if (entry.type !== 'File' || !wanted(name)) entry.resume();
        else
          entry
            .on('data', (chunk) => chunks.push(chunk))
            .on('end', () => files.push({ name, bytes: Buffer.concat(chunks) }));
      },
    });
    parser.on('error', reject).on('end', () => resolve(files.sort(byName)));
    parser.end(archive);
  });
}

export function filesInPackageFolder(folder: string): SourceFile[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && CODE.test(entry.name))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .filter((name) => !name.startsWith('node_modules/'))
    .map((name) => ({ name, bytes: readFileSync(join(folder, name)) }))
    .sort(byName);
}
