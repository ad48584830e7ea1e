import type { Document } from '../document.js';
import type { SchemaReader } from '../schema/schema-reader.js';

/** What every part of an operation is read with. */
export interface Reading {
  document: Document;
  schemas: SchemaReader;
}
