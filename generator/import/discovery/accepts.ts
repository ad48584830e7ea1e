import type { LoadedSource } from '../../source/source.js';

/** The key must start a line or follow `{` or `,`, so that an OpenAPI file which quotes it in prose is not taken. */
const KIND = /(?:^|[{,]\s*|\n)"?kind"?\s*:\s*["']?discovery#restDescription/;
const OPENAPI = /(?:^|[{,]\s*|\n)"?(?:openapi|swagger)"?\s*:\s*["']?\d/;

export function isDiscoveryFile({ bytes }: LoadedSource['files'][number]): boolean {
  if (!bytes.includes('discovery#restDescription')) return false;
  const text = bytes.toString();
  return KIND.test(text) && !OPENAPI.test(text);
}

/** Whether a source is a Google Discovery document, or a folder with some. */
export function isDiscovery({ files, isPackage }: LoadedSource): boolean {
  return !isPackage && files.some(isDiscoveryFile);
}
