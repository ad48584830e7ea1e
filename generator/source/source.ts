import { createHash } from 'node:crypto';

export interface Source {
  /** A file, a folder, a URL or `npm:package@version/path`. */
  from: string;
  /** Of the uncompressed content. */
  sha256?: string;
}

export interface SourceFile {
  /** What messages call the file. */
  name: string;
  /** Set only for a file on this machine, the one kind that may refer to its neighbours. */
  path?: string;
  /** Uncompressed. */
  bytes: Buffer;
}

export interface LoadedSource {
  from: string;
  /** A whole package: its files are code and typings, named from its root. */
  isPackage?: true;
  /** A folder may hold files that are not specs. */
  isFolder: boolean;
  files: SourceFile[];
  sha256: string;
}

export type Progress = (text: string) => void;

export const SPEC_EXTENSION = /\.(json|ya?ml|edmx)(\.gz)?$/i;

export function sha256Of(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}
