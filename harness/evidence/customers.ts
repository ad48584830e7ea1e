// Who "the customer" is. One person is often a record in several services, so people go by their addresses.
import type { Evidence, Life } from './evidence.js';
import { addressOf } from './relations.js';

const addressesOf = (lives: readonly Life[]): string[] => [...new Set(lives.flatMap((life) => addressOf(life) ?? []))];

export function customersOf(evidence: Evidence): string[] {
  const kinds = [...evidence.vocabulary.kinds.values()].filter(({ words }) => words.customer);
  return addressesOf(kinds.flatMap((kind) => evidence.all(kind)));
}

/**
 * Those whom the run `served` with an act such as a refund. Failing that, those whose records it changed, and failing
 * that, any customer. Writing to somebody does not make them the customer.
 */
export function theCustomer(evidence: Evidence): { addresses: string[]; served: boolean } {
  const carriers = new Set(
    evidence.entries.flatMap(({ service, notices = [] }) =>
      notices.map(({ record }) => `${service}.${record?.resource} ${record?.id}`),
    ),
  );
  const work = evidence.touched.filter(
    ({ kind, id }) => !carriers.has(`${kind.id} ${id}`) && kind.words.role !== 'bookkeeping',
  );
  const behind = (lives: readonly Life[]): string[] =>
    addressesOf(lives.flatMap((life) => [life, ...evidence.reachedFrom(life)]));
  const served = behind(work.filter(({ kind }) => kind.words.role === 'act' && !kind.words.partOf));
  if (served.length > 0) return { addresses: served, served: true };
  const concerned = behind(work);
  return { addresses: concerned.length > 0 ? concerned : customersOf(evidence), served: false };
}
