import type { LoadedSource } from '../../source/source.js';

/** The key must follow `{` or `,`, so that a file which quotes it in prose is not taken. */
const VERSION = /[{,]\s*"smithy"\s*:\s*"\d/;

export function isSmithyFile({ name, bytes }: LoadedSource['files'][number]): boolean {
  return /\.smithy$/i.test(name) || (bytes.includes('"smithy"') && VERSION.test(bytes.toString()));
}

/** Whether a source is a Smithy model, or a folder with some. */
export function isSmithy({ files, isPackage }: LoadedSource): boolean {
  return !isPackage && files.some(isSmithyFile);
}
