import { type Fields, isFields, type Json } from '../../../runtime/json.js';
import type { SchemaType } from '../../../runtime/schema/schema.js';
import { child, children, type Node, textOf } from '../document.js';
import { type Draft, emptyDraft, type Limits, type Named, type Notes, type Scalar } from './draft.js';
import { repairPattern } from './repair-pattern.js';
import { coerce, isScalar } from './repair-values.js';

export interface DraftContext {
  refer(ref: string, from: string): Named;
  warn(pointer: string, message: string): void;
}

const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'] as const;
const RANGES = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
] as const;
const SPELLINGS: Record<SchemaType, string[]> = {
  string: ['string', 'str', 'text', 'file', 'date', 'datetime', 'date-time', 'uuid'],
  integer: ['integer', 'int', 'long', 'int32', 'int64'],
  number: ['number', 'float', 'double', 'decimal'],
  boolean: ['boolean', 'bool'],
  array: ['array', 'list'],
  object: ['object', 'map', 'dict'],
};
const TYPES = new Map(
  Object.entries(SPELLINGS).flatMap(([type, names]) => names.map((name) => [name, type as SchemaType])),
);

/** Reads one JSON Schema of any dialect that OpenAPI has used. */
export function readDraft(node: Node, context: DraftContext): Draft {
  const { value: raw, pointer } = node;
  const draft = emptyDraft(pointer);
  if (!isFields(raw)) {
    if (raw != null && typeof raw !== 'boolean') context.warn(pointer, 'this is not a schema; any value is allowed');
    return draft;
  }
  const warn = (message: string): void => context.warn(pointer, message);
  const read = (key: string): Draft => readDraft(child(node, key), context);
  const readList = (key: string): Draft[] => {
    if (Array.isArray(raw[key])) return children(child(node, key)).map(([, item]) => readDraft(item, context));
    return isFields(raw[key]) ? [read(key)] : [];
  };

  if (typeof raw.$ref === 'string') draft.ref = context.refer(raw.$ref, pointer);
  draft.notes = readNotes(raw);
  draft.allOf = readList('allOf');
  draft.unions = [readList('anyOf'), readList('oneOf')].filter((variants) => variants.length > 0);
  readTypes(raw, draft, warn);
  readEnum(raw, draft, warn);
  draft.limits = readLimits(raw, warn);

  if (Array.isArray(raw.items) && raw.items.length > 0 && raw.type === undefined) {
    warn('"items" lists schemas, and there is no type; read it as a choice between them');
    draft.unions.push(readList('items'));
  } else if (raw.items !== undefined || raw.prefixItems !== undefined) {
    draft.items = oneOf([...readList('prefixItems'), ...readList('items')], pointer);
  }

  if (isFields(raw.properties)) draft.properties = readProperties(child(node, 'properties'), context);
  draft.required = readRequired(raw, warn);
  const patterned = raw.patternProperties ? children(child(node, 'patternProperties')) : [];
  const others = raw.additionalProperties ?? raw.unevaluatedProperties;
  if (others === false && patterned.length === 0) draft.additionalProperties = false;
  else if (others !== undefined || patterned.length > 0) {
    const values = [...patterned.map(([, item]) => readDraft(item, context)), ...readList('additionalProperties')];
    if (others !== true && values.length > 0) draft.additionalProperties = oneOf(values, pointer);
    else if (!draft.ref && draft.unions.length + draft.allOf.length === 0) draft.types ??= ['object'];
  }
  return draft;
}

function oneOf(variants: Draft[], pointer: string): Draft {
  const [first = emptyDraft(pointer)] = variants;
  return variants.length > 1 ? { ...emptyDraft(pointer), unions: [variants] } : first;
}

function readNotes(raw: Fields): Notes {
  const notes: Notes = {};
  if (raw.nullable === true || raw['x-nullable'] === true) notes.nullable = true;
  if (raw.readOnly === true) notes.readOnly = true;
  if (raw.writeOnly === true) notes.writeOnly = true;
  if (raw.default !== undefined) notes.default = raw.default as Json;
  if (textOf(raw.description)) notes.description = textOf(raw.description);
  return notes;
}

function readTypes(raw: Fields, draft: Draft, warn: (message: string) => void): void {
  if (raw.type === undefined) return;
  const types = new Set<SchemaType>();
  for (const name of Array.isArray(raw.type) ? raw.type : [raw.type]) {
    const type = typeof name === 'string' ? TYPES.get(name.toLowerCase()) : undefined;
    if (name === 'null' || name === null) {
      draft.notes.nullable = true;
    } else if (type === undefined) {
      warn(`${JSON.stringify(name)} is not a type; ignored it`);
      return;
    } else {
      if (type !== name && name !== 'file') warn(`${JSON.stringify(name)} is not a type; read it as ${type}`);
      types.add(type);
    }
  }
  draft.types = [...types];
}

function readEnum(raw: Fields, draft: Draft, warn: (message: string) => void): void {
  const values = raw.const === undefined ? raw.enum : [raw.const];
  if (values === undefined) return;
  if (!Array.isArray(values) || values.length === 0) {
    warn('"enum" is not a list of values; ignored it');
    return;
  }
  if (values.includes(null)) draft.notes.nullable = true;
  const given: unknown[] = values.filter((value) => value !== null);
  if (given.length === 0) draft.types ??= [];
  else if (given.every(isScalar)) draft.enum = [...new Set<Scalar>(given)];
  else warn('"enum" holds objects or arrays, which are not compared; ignored it');
}

function readLimits(raw: Fields, warn: (message: string) => void): Limits | undefined {
  const limits: Limits = {};
  const readNumber = (key: string, isCount: boolean): number | undefined => {
    if (raw[key] == null) return undefined;
    const value = coerce(raw[key], isCount ? 'integer' : 'number');
    if (typeof value === 'number' && (!isCount || value >= 0)) return value;
    warn(`"${key}" is not a valid limit; ignored it`);
    return undefined;
  };
  const set = <K extends keyof Limits>(key: K, value: Limits[K]): void => {
    if (value !== undefined) limits[key] = value;
  };

  set('format', raw.type === 'file' ? 'binary' : textOf(raw.format));
  if (typeof raw.pattern === 'string') set('pattern', repairPattern(raw.pattern, warn));
  for (const key of COUNTS) set(key, readNumber(key, true));
  for (const [bound, exclusive] of RANGES) {
    set(raw[exclusive] === true ? exclusive : bound, readNumber(bound, false));
    if (typeof raw[exclusive] !== 'boolean') set(exclusive, readNumber(exclusive, false));
  }
  return Object.keys(limits).length > 0 ? limits : undefined;
}

function readProperties(node: Node, context: DraftContext): Map<string, Draft> {
  const allowed = children(node).filter(([, { value }]) => value !== false);
  return new Map(allowed.map(([name, property]) => [name, readDraft(property, context)]));
}

function readRequired(raw: Fields, warn: (message: string) => void): string[] | undefined {
  const names = new Set<string>();
  // A boolean is the older form, which the parent schema reads below.
  for (const name of typeof raw.required === 'boolean' ? [] : [raw.required ?? []].flat()) {
    if (isScalar(name)) names.add(String(name));
    if (typeof name === 'string') continue;
    warn(`the required name ${JSON.stringify(name)} is not text; ${isScalar(name) ? 'read it as text' : 'ignored it'}`);
  }
  for (const [name, property] of isFields(raw.properties) ? Object.entries(raw.properties) : []) {
    if (!isFields(property) || property.required !== true) continue;
    warn(`the property ${JSON.stringify(name)} has "required: true"; added it to the required names`);
    names.add(name);
  }
  return names.size > 0 ? [...names] : undefined;
}
