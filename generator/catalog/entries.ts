// The catalog: public APIs whose specs can be fetched by name. `scripts/catalog/sweep.mjs` writes its index.
import { readFileSync } from 'node:fs';
import type { Source } from '../source/source.js';

export interface CatalogEntry {
  readonly name: string;
  readonly hosts: readonly string[];
  readonly source: Required<Pick<Source, 'from' | 'sha256'>>;
  readonly tiers: { readonly inferred: number; readonly stub: number };
  /** What the sweep measured. One that `fails` gave an answer outside its schema. */
  readonly result: 'stateful' | 'boots' | 'fails';
}

type Row = [
  name: string,
  file: string,
  sha256: string,
  hosts: string[],
  inferred: number,
  stub: number,
  result: CatalogEntry['result'],
];

let entries: readonly CatalogEntry[] | undefined;

export function catalog(): readonly CatalogEntry[] {
  if (entries) return entries;
  const { release, services } = JSON.parse(readFileSync(new URL('./index.json', import.meta.url), 'utf8')) as {
    release: string;
    services: Row[];
  };
  entries = services.map(([name, file, sha256, hosts, inferred, stub, result]) => ({
    name,
    hosts,
    source: { from: `npm:${release}/api/${file}`, sha256 },
    tiers: { inferred, stub },
    result,
  }));
  return entries;
}

export const catalogEntry = (name: string): CatalogEntry | undefined => catalog().find((entry) => entry.name === name);

/** The entries whose name or hosts hold every word. */
export function searchCatalog(words: readonly string[]): CatalogEntry[] {
  return catalog().filter(({ name, hosts }) =>
    words.every((word) => [name, ...hosts].some((text) => text.includes(word.toLowerCase()))),
  );
}
