import type { LoadedSource } from '../../source/source.js';

/** The root element, after the declaration and any comments or DOCTYPE. */
const EDMX = /<(?:[\w.-]+:)?Edmx[\s>]/;

export function isEdmxFile({ bytes }: LoadedSource['files'][number]): boolean {
  const start = bytes.toString('utf8', 0, 16_384);
  return start.trimStart().startsWith('<') && EDMX.test(start);
}

/** Whether a source is an OData `$metadata` document, or a folder with some. */
export function isEdmx({ files, isPackage }: LoadedSource): boolean {
  return !isPackage && files.some(isEdmxFile);
}
