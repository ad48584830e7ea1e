// The SELECT list, and the results that it makes of records.
import type { Fields } from 'twinsmith/runtime';
import type { SObject } from '../org/metadata.js';
import { parentOf, type Request, type Row, show } from '../org/show.js';
import { malformed, type Query, unsupported } from './syntax.js';
import { functionTerm, pathTerm, type Scope, type Term } from './terms.js';

interface Column {
  term: Term;
  alias?: string;
}
interface Selection {
  columns: Column[];
  subqueries: Query[];
  onlyCounts: boolean;
}

const MOST_WITH_ALL_FIELDS = 200;

export function selectionOf(scope: Scope, query: Query, depth: number): Selection {
  const { call, object } = scope;
  const columns: Column[] = [];
  const subqueries: Query[] = [];
  let onlyCounts = false;
  for (const item of query.fields) {
    if (item.type === 'FieldTypeof') throw unsupported(call, 'TYPEOF');
    if (item.type === 'FieldSubquery') subqueries.push(item.subquery);
    else if (item.type !== 'FieldFunctionExpression')
      columns.push({ term: pathTerm(scope, item.rawValue ?? item.field), alias: item.alias });
    else if (/^count$/i.test(item.functionName) && item.parameters.length === 0) onlyCounts = true;
    else if (!/^fields$/i.test(item.functionName)) columns.push({ term: functionTerm(scope, item), alias: item.alias });
    else
      for (const name of namesIn(call, object, String(item.parameters[0]), query))
        columns.push({ term: pathTerm(scope, name) });
  }
  if (onlyCounts && (query.fields.length > 1 || depth > 1))
    throw malformed(call, 'COUNT() must be all that a root query selects');
  const repeat = columns.find(
    ({ term, alias }, at) => !alias && !term.isAggregate && columns.findIndex((one) => one.term.key === term.key) < at,
  );
  if (repeat) throw call.error('INVALID_FIELD', { message: `duplicate field selected: ${repeat.term.key}` });
  return { columns, subqueries, onlyCounts };
}

function namesIn(call: Request, object: SObject, set: string, { limit }: Query): string[] {
  const wanted = set.toUpperCase();
  if (wanted !== 'STANDARD' && (limit === undefined || limit > MOST_WITH_ALL_FIELDS))
    throw malformed(call, `The SOQL FIELDS function must have a LIMIT of at most ${MOST_WITH_ALL_FIELDS}`);
  return object.facts.fields
    .map(({ name }) => name)
    .filter((name) => wanted === 'ALL' || name.endsWith('__c') === (wanted === 'CUSTOM'));
}

export function aggregateResult(columns: readonly Column[], group: readonly Fields[]): Fields {
  let unnamed = 0;
  const entries = columns.map(({ term, alias }) => [
    alias ?? (term.key.includes('(') ? `expr${unnamed++}` : term.field.name),
    term.read(group),
  ]);
  return { attributes: { type: 'AggregateResult' }, ...Object.fromEntries(entries) };
}

/** Puts a term's value in a result, inside a record for each parent on the way. */
export function place(call: Request, result: Fields, from: Row, term: Term): void {
  let [holder, row] = [result, from];
  for (const reference of term.via) {
    const name = String(reference.relationshipName);
    const parent = parentOf(call, row.record, reference);
    holder[name] ??= parent ? show(call, parent, []) : null;
    if (!parent) return;
    [holder, row] = [holder[name] as Fields, parent];
  }
  holder[term.field.name] = term.read([from.record]);
}
