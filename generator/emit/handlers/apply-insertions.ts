import { createRequire } from 'node:module';
import type { SourceFile } from 'typescript';
import type { Insertion } from './insertions.js';
import { parse } from './syntax.js';

const BOM = '\uFEFF';

/** The new text of each file. ts-morph parses a file again after every change, so each gets one batch. */
export function applyInsertions(insertions: readonly Insertion[]): Map<SourceFile, string> {
  const edited = new Map<SourceFile, string>();
  if (insertions.length === 0) return edited;
  const { Project } = createRequire(import.meta.url)('ts-morph') as typeof import('ts-morph');
  const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });

  for (const file of new Set(insertions.map((insertion) => insertion.file))) {
    // ts-morph drops a byte-order mark, and counts positions without it.
    const mark = file.text.startsWith(BOM) ? BOM : '';
    const newline = file.text.includes('\r\n') ? '\r\n' : '\n';
    const texts = new Map<number, string>();
    for (const { position, text } of insertions.filter((insertion) => insertion.file === file)) {
      texts.set(position, (texts.get(position) ?? '') + text.replaceAll('\n', newline));
    }
    const source = project.createSourceFile(`${edited.size}.ts`, file.text.slice(mark.length));
    source.applyTextChanges(
      [...texts].map(([position, newText]) => ({ span: { start: position - mark.length, length: 0 }, newText })),
    );
    edited.set(file, parse(file.fileName, mark + source.getFullText()).text);
  }
  return edited;
}
