// The types that generated code and hand-written rules import, as `twinsmith/runtime`.
export type * from './connector.js';
export type {
  Behaviour,
  Definition,
  ErrorKind,
  Errors,
  Machine,
  Method,
  Operation,
  Resource,
  Risk,
  Tier,
} from './definition.js';
export type * from './graphql/hooks.js';
export type * from './hooks.js';
export type { WireRequest } from './http/message.js';
export type { Upload } from './http/multipart.js';
export type { Fields, Json } from './json.js';
export type * from './property.js';
export type { Reply } from './reply.js';
export type { Components, Schema } from './schema/schema.js';
export type { Mime, Tools } from './tools.js';
export type { Notice } from './words.js';
export type { Change } from './world/changes.js';
export type { Xml, XmlElement } from './xml.js';
