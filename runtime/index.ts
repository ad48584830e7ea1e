// The types that generated code and hand-written rules import, as `twinsmith/runtime`.
export type * from './connector.js';
export type * from './definition.js';
export type * from './graphql/hooks.js';
export type * from './hooks.js';
export type { Upload } from './http/multipart.js';
export type { Fields, Json } from './json.js';
export type * from './property.js';
export type { Reply } from './reply.js';
export type { OperationSchemas, Schema, SchemaTable } from './schema/schema.js';
export type * from './words.js';
export type { Change } from './world/changes.js';
export type { XmlElement } from './xml.js';
