import type {
  Context,
  GetCustomersSearchQuery,
  GetCustomersSearchResponse,
  Handlers,
  Records,
} from '../../../generated/stripe/index.js';
import type { Area } from '../shared/area.js';
import { pageOf } from '../shared/lists.js';
import { invalid } from '../shared/params.js';
import { FIELDS, type Field, type Searchable } from './fields.js';
import { type Clause, parseQuery } from './query.js';

type Subject = Records[Searchable];
type Result<T> = Omit<GetCustomersSearchResponse, 'data'> & { data: T[] };

const SHORTEST_SUBSTRING = 3;

/** A clause as a test of a record, or what is wrong with it. */
function testOf(clause: Clause, fields: Record<string, Field<Subject>>): ((record: Subject) => boolean) | string {
  const { field: name, key, operator, value: wanted, negated } = clause;
  const field: Field<Subject> | undefined =
    key === undefined
      ? new Map(Object.entries(fields)).get(name)
      : name === 'metadata'
        ? { kind: 'token', read: ({ metadata }) => new Map(Object.entries(metadata ?? {})).get(key) }
        : undefined;
  if (!field) return `the field ${name} cannot be searched on this resource`;
  if (operator === '~' && (field.kind !== 'text' || String(wanted ?? '').length < SHORTEST_SUBSTRING)) {
    return `~ needs a string field and at least ${SHORTEST_SUBSTRING} characters`;
  }
  const compares = operator !== ':' && operator !== '~';
  if (compares && field.kind !== 'number') return `${operator} needs a numeric field`;
  if (field.kind === 'number' && (wanted === null ? compares : Number.isNaN(Number(wanted))))
    return `${name} needs a number`;

  const holds = (value: unknown): boolean => {
    if (wanted === null || value === null || value === undefined) return wanted === null && (value ?? '') === '';
    const [have, want] = [String(value).toLowerCase(), String(wanted).toLowerCase()];
    if (field.kind !== 'number') return operator === '~' ? have.includes(want) : have === want;
    const order = Number(value) - Number(wanted);
    return order === 0 ? !['<', '>'].includes(operator) : operator.startsWith(order < 0 ? '<' : '>');
  };
  return (record) => holds(field.read ? field.read(record) : record[name as keyof Subject]) !== negated;
}

function search<Name extends Searchable>(
  context: Context,
  name: Name,
  params: GetCustomersSearchQuery,
): Result<Records[Name]> {
  const refuse = (reason: string): unknown => invalid(context, `The search query is not valid: ${reason}.`, 'query');
  const query = parseQuery(params.query);
  if (typeof query === 'string') throw refuse(query);
  const tests = query.clauses.map((clause) => {
    const test = testOf(clause, FIELDS[name] as Record<string, Field<Subject>>);
    if (typeof test === 'string') throw refuse(test);
    return test;
  });

  const all: Subject[] = context.records[name].list().reverse();
  const matches = (record: Subject): boolean =>
    query.any ? tests.some((test) => test(record)) : tests.every((test) => test(record));
  // A page token is the id of the last record seen, which may no longer match.
  const start = params.page ? all.findIndex(({ id }) => id === params.page) + 1 : 0;
  if (params.page && start === 0)
    throw invalid(context, 'This page token is not from a search of this resource.', 'page');

  const { data, has_more, url } = pageOf(context, all.slice(start).filter(matches), `/v1/${name}/search`, {
    limit: params.limit,
  });
  return {
    object: 'search_result',
    data: data as Records[Name][],
    has_more,
    next_page: (has_more && data.at(-1)?.id) || null,
    url,
    ...(params.expand?.includes('total_count') && { total_count: all.filter(matches).length }),
  };
}

const searches: Handlers = {
  GetChargesSearch: (call) => search(call, 'charges', call.query),
  GetCustomersSearch: (call) => search(call, 'customers', call.query),
  GetInvoicesSearch: (call) => search(call, 'invoices', call.query),
  GetPaymentIntentsSearch: (call) => search(call, 'payment_intents', call.query),
  GetPricesSearch: (call) => search(call, 'prices', call.query),
  GetProductsSearch: (call) => search(call, 'products', call.query),
  GetSubscriptionsSearch: (call) => search(call, 'subscriptions', call.query),
};

export const searching: Area = { handlers: [searches] };
