import { createRequire } from 'node:module';
import { type Fields, isFields, own, put } from '../json.js';
import { HEX, type RandomText, uuid } from '../random.js';
import { fill } from '../template.js';
import { isoTime } from '../time.js';
import { allowsNull, type Components, resolve, type Schema, variantsOf } from './schema.js';
import { scalarProblem } from './validate.js';
import { itemSchema, objectVariant } from './variant.js';

/** Where the values of a new record come from. */
export interface Origin {
  readonly components: Components;
  readonly now: number;
  readonly random: RandomText;
  /** The id of the record being made. */
  readonly id?: unknown;
}

/** Past this many references, a required field is part of a cycle that no finite value satisfies. */
const MAX_DEPTH = 16;

const FORMAT_SAMPLES: Readonly<Record<string, string>> = {
  email: 'user@example.com',
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  time: '00:00:00Z',
  duration: 'PT0S',
};

/** The least that fits a schema: nulls, empty lists and zeros, or the defaults that the spec and profile give. */
export function blank(declared: Schema, origin: Origin, depth = 0): unknown {
  const { components } = origin;
  const schema = resolve(declared, components);
  const initial = declared.initial !== undefined ? declared.initial : schema.initial;
  if (initial !== undefined) return complete(fillInitial(initial, declared, origin), declared, origin, depth);
  const fallback = declared.default ?? schema.default;
  if (fallback !== undefined && fallback !== null) return complete(fallback, declared, origin, depth);
  if (allowsNull(declared, components)) return null;
  return blankShape(schema, origin, depth);
}

/** As `blank`, but never null. */
export function blankShape(declared: Schema, origin: Origin, depth = 0): unknown {
  const variants = variantsOf(declared, origin.components);
  const schema =
    (depth > MAX_DEPTH / 2 ? variants.find(({ type }) => type !== 'object') : undefined) ?? variants[0] ?? {};
  if (schema.enum) return schema.enum[0];
  switch (schema.type) {
    case 'string':
      return blankString(schema, origin);
    case 'integer':
    case 'number':
      return schema.format === 'unix-time' ? origin.now : blankNumber(schema);
    case 'boolean':
      return false;
    case 'array':
      if (depth > MAX_DEPTH) return [];
      return Array.from({ length: schema.minItems ?? 0 }, () => blankShape(schema.items ?? {}, origin, depth + 1));
    default:
      return depth > MAX_DEPTH ? {} : completeObject({}, schema, origin, depth);
  }
}

/** Adds what `given` lacks, at every depth. It trusts what is there, and returns `given` itself when it is whole. */
export function complete(given: unknown, schema: Schema, origin: Origin, depth = 0): unknown {
  if (Array.isArray(given)) {
    const items = given.length > 0 ? itemSchema(schema, origin.components) : undefined;
    const completed = given.map((item) => (items ? complete(item, items, origin, depth) : item));
    return Object.isFrozen(given) && completed.every((item, index) => item === given[index]) ? given : completed;
  }
  if (!isFields(given)) return given;
  const variant = objectVariant(given, schema, origin.components);
  return variant ? completeObject(given, variant, origin, depth) : given;
}

function completeObject(given: Fields, schema: Schema, origin: Origin, depth: number): Fields {
  const whole: Fields = {};
  let unchanged = Object.isFrozen(given);
  for (const { key, property, present } of fieldsOf(schema, origin.components)) {
    const value = own(given, key);
    if (value === undefined && !present) continue;
    const filled = value === undefined ? blank(property, origin, depth + 1) : complete(value, property, origin, depth);
    unchanged &&= filled === value;
    put(whole, key, filled);
  }
  if (unchanged) return given;
  for (const key of Object.keys(given)) {
    if (!Object.hasOwn(whole, key) && given[key] !== undefined) put(whole, key, given[key]);
  }
  return whole;
}

interface Field {
  readonly key: string;
  readonly property: Schema;
  /** Whether a new record has it without being given it. */
  readonly present: boolean;
}

const fieldLists = new WeakMap<Schema, Field[]>();

function fieldsOf(schema: Schema, components: Components): Field[] {
  let fields = fieldLists.get(schema);
  if (!fields) {
    const { properties = {}, required = [], additionalProperties } = schema;
    fields = [...new Set([...Object.keys(properties), ...required])].map((key) => {
      const property = own(properties, key) ?? (additionalProperties || {});
      const resolved = resolve(property, components);
      const hasValue = [property, resolved].some((part) => part.initial !== undefined || part.default !== undefined);
      const isEmptyList = resolved.type === 'array' && !resolved.minItems;
      const usual = !property.writeOnly && (isEmptyList || allowsNull(property, components));
      return {
        key,
        property,
        present: !property.retired && !property.includable && (required.includes(key) || hasValue || usual),
      };
    });
    fieldLists.set(schema, fields);
  }
  return fields;
}

/** Fills the placeholders of a profile's value for a field. */
export function fillInitial(template: unknown, field: Schema, origin: Origin): unknown {
  return fill(template, (placeholder) => {
    const [name, length] = placeholder.split(':');
    if (name === 'now') return timeValue(field, origin);
    if (name === 'random' || name === 'hex') return origin.random(Number(length), name === 'hex' ? HEX : undefined);
    return name === 'id' ? (origin.id ?? '') : undefined;
  });
}

/** The world's time as a field of this schema spells it. */
export function timeValue(field: Schema, { components, now }: Origin): string | number {
  const [schema = {}] = variantsOf(field, components);
  if (schema.type !== 'string' && schema.type !== undefined) return now;
  const iso = isoTime(now);
  if (schema.format === 'date') return iso.slice(0, 10);
  const spellings = [
    iso,
    iso.replace('Z', '.000Z'),
    iso.slice(0, 19),
    iso.slice(0, 19).replace('T', ' '),
    iso.slice(0, 10),
  ];
  return spellings.find((text) => !scalarProblem(text, schema)) ?? iso;
}

function blankString(schema: Schema, origin: Origin): string {
  const { format = '', minLength = 0 } = schema;
  if (format === 'date' || format === 'date-time') return String(timeValue(schema, origin));
  if (format === 'uuid') return uuid(origin.random);
  if (schema.pattern !== undefined) return matchOf(schema, schema.pattern);
  return own(FORMAT_SAMPLES, format) ?? (format === 'decimal' ? '0' : '0'.repeat(minLength));
}

/** The shortest text that matches, or else one whose repeats are long enough for `minLength`. */
function matchOf(schema: Schema, pattern: string): string {
  const RandExp: typeof import('randexp') = createRequire(import.meta.url)('randexp');
  try {
    const matches = [Math.min, Math.max].map((randInt) =>
      Object.assign(new RandExp(pattern), { randInt, max: schema.minLength ?? 0 }).gen(),
    );
    return matches.find((text) => !scalarProblem(text, schema)) ?? '';
  } catch {
    // It does not know lookbehinds and a few other newer forms.
    return '';
  }
}

function blankNumber({ minimum, maximum, exclusiveMinimum, exclusiveMaximum, type }: Schema): number {
  const low = Math.max(minimum ?? -Infinity, Math.floor(exclusiveMinimum ?? -Infinity) + 1);
  const high = Math.min(maximum ?? Infinity, Math.ceil(exclusiveMaximum ?? Infinity) - 1);
  // No whole number lies in the range, as between 0 and 1.
  if (low > high) return ((minimum ?? exclusiveMinimum ?? 0) + (maximum ?? exclusiveMaximum ?? 0)) / 2;
  const nearestZero = Math.min(Math.max(0, low), high);
  return type === 'integer' ? Math.ceil(nearestZero) : nearestZero;
}
