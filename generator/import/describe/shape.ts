// The parts of a describe result that must be right. All other keys are kept as they are.
import { z } from 'zod';

const name = z.string().regex(/^[A-Za-z]\w*$/, 'expected an API name, of letters, digits and "_"');
const flag = z.boolean().nullish();
const size = z.int().nonnegative().nullish();

const field = z.looseObject({
  name,
  type: z.string().toLowerCase(),
  length: size,
  scale: size,
  nillable: flag,
  createable: flag,
  updateable: flag,
  cascadeDelete: flag,
  restrictedDelete: flag,
  referenceTo: z.array(name).nullish(),
  relationshipName: name.nullish(),
  picklistValues: z.array(z.looseObject({ value: z.string() })).nullish(),
});

const child = z.looseObject({ childSObject: name, field: name, relationshipName: name.nullish() });

export const describeShape = z.looseObject({
  name,
  keyPrefix: z
    .string()
    .regex(/^[A-Za-z0-9]{3}$/, 'expected three letters or digits')
    .nullish(),
  fields: z.array(field),
  childRelationships: z.array(child).default([]),
});

export type Described = z.infer<typeof describeShape>;
export type Field = z.infer<typeof field>;
