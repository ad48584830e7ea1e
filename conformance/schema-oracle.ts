import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { toJsonSchema } from '../runtime/schema/json-schema.js';
import type { Components, Schema } from '../runtime/schema/schema.js';

/** Judges values with Ajv, which shares no code with the runtime that made them. */
export class SchemaOracle {
  private readonly ajv = new Ajv2020({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    ownProperties: true,
    code: { optimize: false },
  });
  private readonly compiled = new WeakMap<Schema, ValidateFunction>();

  constructor(components: Components) {
    const $defs = Object.fromEntries(Object.entries(components).map(([name, schema]) => [name, toJsonSchema(schema)]));
    this.ajv.addSchema({ $defs }, 'components');
  }

  /** Why `value` does not fit, or undefined when it does. */
  misfit(value: unknown, schema: Schema): string | undefined {
    const validate = this.compiled.get(schema) ?? this.ajv.compile(toJsonSchema(schema, 'components#/$defs/'));
    this.compiled.set(schema, validate);
    if (validate(value)) return undefined;
    // A union reports each of its variants, and the one that got deepest is the one that was meant.
    const [deepest] = (validate.errors ?? []).toSorted((a, b) => b.instancePath.length - a.instancePath.length);
    return `${deepest?.instancePath || 'the value'} ${deepest?.message}`;
  }
}
