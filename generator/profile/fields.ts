import { own, put } from '../../runtime/json.js';
import type { Schema } from '../../runtime/schema/schema.js';
import type { Draft } from '../infer/draft.js';
import { fieldsOf } from '../infer/shapes.js';
import type { Line } from './line.js';

/** The schema at a dotted path in a resource's record. */
export function fieldAt(draft: Draft, resource: string, path: string, line: Line): Schema {
  let schema: Schema = { $ref: draft.resources.get(resource)?.schema };
  let owner = resource;
  for (const key of path.split('.')) {
    const fields = fieldsOf(schema, draft.components);
    // A record without declared fields stores any.
    if (fields.size === 0 && owner === resource) return {};
    schema = line.find(key, fields, `a field of ${owner}`);
    owner = `${owner}.${key}`;
  }
  return schema;
}

/** Replaces the field at `path` in every variant that has it. What lies behind a reference changes in its component. */
export function changeField(
  draft: Draft,
  schema: Schema,
  path: readonly string[],
  change: (field: Schema) => Schema,
): Schema {
  const [key, ...rest] = path;
  if (key === undefined) return change(schema);
  if (schema.$ref !== undefined) {
    const component = own(draft.components, schema.$ref) ?? {};
    const changed = changeField(draft, component, path, change);
    if (changed !== component) put(draft.components, schema.$ref, changed);
    return schema;
  }
  if (schema.anyOf)
    return { ...schema, anyOf: schema.anyOf.map((variant) => changeField(draft, variant, path, change)) };
  const field = own(schema.properties, key);
  const changed = field && changeField(draft, field, rest, change);
  return changed && changed !== field ? { ...schema, properties: { ...schema.properties, [key]: changed } } : schema;
}
