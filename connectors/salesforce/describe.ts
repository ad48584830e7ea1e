import type { Fields } from 'twinsmith/runtime';
import type { Handlers } from '../../generated/salesforce/index.js';
import { type Field, labelOf, orgOf, type SObject } from './org/metadata.js';
import { type Request, rootOf } from './org/show.js';

const each = (names: string, value: unknown): Fields =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));

/** The importer leaves out what is false or empty. */
const EMPTY_FIELD = {
  ...each(
    `aggregatable aiPredictionField autoNumber calculated cascadeDelete caseSensitive createable custom defaultedOnCreate
    dependentPicklist deprecatedAndHidden displayLocationInDecimal encrypted externalId filterable
    formulaTreatNullNumberAsZero groupable highScaleNumber htmlFormatted idLookup nameField namePointing nillable
    permissionable polymorphicForeignKey queryByDistance restrictedDelete restrictedPicklist searchPrefilterable sortable
    unique updateable writeRequiresMasterRead`,
    false,
  ),
  ...each(
    `calculatedFormula compoundFieldName controllerName defaultValue defaultValueFormula extraTypeInfo filteredLookupInfo
    inlineHelpText mask maskType referenceTargetField relationshipName relationshipOrder`,
    null,
  ),
  ...each('byteLength digits length precision scale', 0),
  referenceTo: [],
};
const EMPTY_OBJECT = each(
  'activateable custom customSetting deprecatedAndHidden feedEnabled layoutable mergeable replicateable triggerable undeletable',
  false,
);

function describeField(field: Field): Fields {
  const picklistValues = (field.picklistValues ?? []).map((option) => ({
    active: true,
    defaultValue: false,
    label: option.value,
    validFor: null,
    ...option,
  }));
  return { ...EMPTY_FIELD, ...field, label: labelOf(field), picklistValues };
}

export function summaryOf(call: Request, { name, resource, facts }: SObject): Fields {
  const sobject = `${rootOf(call)}/sobjects/${name}`;
  return {
    ...EMPTY_OBJECT,
    label: labelOf(facts),
    labelPlural: resource.replaceAll('_', ' ').replace(/\b./g, (first) => first.toUpperCase()),
    ...Object.fromEntries(Object.entries(facts).filter(([, value]) => !Array.isArray(value))),
    urls: { sobject, describe: `${sobject}/describe`, rowTemplate: `${sobject}/{ID}` },
  };
}

export function describeObject(call: Request, object: SObject): Fields {
  const { facts } = object;
  return { recordTypeInfos: [], ...facts, ...summaryOf(call, object), fields: facts.fields.map(describeField) };
}

export const describe: Handlers = {
  describeGlobal: (call) => ({
    encoding: 'UTF-8',
    maxBatchSize: 200,
    sobjects: orgOf(call)
      .objects.toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((object) => summaryOf(call, object)),
  }),
};
