// Records as answers show them.
import type { Fields } from 'twinsmith/runtime';
import type { Context } from '../../../generated/salesforce/index.js';
import { type Field, orgOf, recordsOf, type SObject } from './metadata.js';

export interface Row {
  object: SObject;
  record: Fields;
}

/** A context with the request's URL, whose API version every link in the answer keeps. */
export type Request = Context & { readonly url: string };

export const NEWEST = '62.0';
const ADDRESS = ['City', 'Country', 'GeocodeAccuracy', 'Latitude', 'Longitude', 'PostalCode', 'State', 'Street'];

export const versionOf = ({ url }: Request): string => /^\/services\/data\/v(\d+\.\d)\b/.exec(url)?.[1] ?? NEWEST;
export const rootOf = (call: Request): string => `/services/data/v${versionOf(call)}`;
export const urlOf = (call: Request, object: SObject, id: unknown): string =>
  `${rootOf(call)}/sobjects/${object.name}/${id}`;

export const storedTime = (milliseconds: number): string => `${new Date(milliseconds).toISOString().slice(0, -5)}Z`;
export const shownTime = (time: unknown): string => new Date(String(time)).toISOString().replace('Z', '+0000');

export function readField(context: Context, record: Fields, { name, type, calculatedFormula }: Field): unknown {
  if (calculatedFormula) context.note(`${name} is a formula, which the twin does not work out.`);
  if (name === 'IsDeleted') return record.IsDeleted === true;
  if (type === 'address' || type === 'location') {
    const keys = type === 'address' ? ADDRESS : ['Latitude', 'Longitude'];
    const partOf = (key: string): string =>
      type === 'address' ? name.replace(/Address$/, key) : name.replace(/__c$/, `__${key}__s`);
    const parts = keys.map((key) => [key.charAt(0).toLowerCase() + key.slice(1), record[partOf(key)] ?? null]);
    return parts.some(([, value]) => value !== null) ? Object.fromEntries(parts) : null;
  }
  const value = record[name === 'SystemModstamp' ? 'LastModifiedDate' : name] ?? null;
  return type === 'datetime' && value !== null ? shownTime(value) : value;
}

export function show(call: Request, { object, record }: Row, fields: readonly Field[]): Fields {
  return {
    attributes: { type: object.name, url: urlOf(call, object, record.Id) },
    ...Object.fromEntries(fields.map((field) => [field.name, readField(call, record, field)])),
  };
}

export function requireField(context: Context, object: SObject, name: string): Field {
  const field = object.field(name);
  if (field) return field;
  throw context.error('INVALID_FIELD', { message: `No such column '${name}' on entity '${object.name}'.` });
}

/** The record that a reference points to. */
export function parentOf(context: Context, record: Fields, reference: Field): Row | undefined {
  const id = record[reference.name];
  const object = typeof id === 'string' ? orgOf(context).ownerOf(id) : undefined;
  const found = object && recordsOf(context, object).get(String(id));
  return found && { object, record: found };
}
