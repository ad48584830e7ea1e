import type { Model, ModelOperation, Warning } from '../model.js';
import type { LoadedSource } from '../source/source.js';

export type Warn = (where: string, message: string) => void;

/** One self-contained description of an API. Parts are merged into the model. */
export interface Part extends Omit<Model, 'operations'> {
  /** The file that it came from. */
  name: string;
  operations: PartOperation[];
}

/** Its `id` is as the source spells it, and empty when the source gives none. */
export interface PartOperation extends ModelOperation {
  where: string;
}

export interface ImportContext {
  /** The path of an overlay file. */
  overlay?: string;
  warn: Warn;
}

/** Reads all the sources that are in one format. */
export type Importer = (sources: LoadedSource[], context: ImportContext) => Promise<Part[]>;

/** Collects warnings, each once: a shared schema or parameter is read wherever it is used. */
export function collectWarnings(): { warn: Warn; list: () => Warning[] } {
  const warnings = new Map<string, Warning>();
  return {
    warn: (where, message) => void warnings.set(`${where}\n${message}`, { where, message }),
    list: () => [...warnings.values()],
  };
}
