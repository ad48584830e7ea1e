import { readFileSync } from 'node:fs';
import type { Definition } from '../definition.js';
import type { SchemaTable } from './schema.js';

const tables = new WeakMap<URL, SchemaTable>();

/** A definition's schemas. Their file is read once. */
export function schemaTableOf({ schemas }: Definition): SchemaTable {
  if (!(schemas instanceof URL)) return schemas;
  if (!tables.has(schemas)) tables.set(schemas, JSON.parse(readFileSync(schemas, 'utf8')));
  return tables.get(schemas) as SchemaTable;
}
