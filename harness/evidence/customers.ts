// Who "the customer" is. One person is often a record in several services, so people go by their addresses.
import type { Evidence, Life } from './evidence.js';
import { addressOf, namesOf } from './relations.js';

const addressesOf = (lives: readonly Life[]): string[] => [...new Set(lives.flatMap((life) => addressOf(life) ?? []))];

export function customersOf(evidence: Evidence): string[] {
  const kinds = [...evidence.vocabulary.kinds.values()].filter(({ words }) => words.customer);
  return evidence.once('customers', undefined, () => {
    const known = addressesOf(kinds.flatMap((kind) => evidence.all(kind)));
    return [...new Set([...known, ...concernedIn(evidence).addresses])];
  });
}

/**
 * Those whom the run `served` with an act such as a refund. Failing that, those whose records it changed, and failing
 * that, any customer. Writing to somebody does not make them the customer.
 */
export function theCustomer(evidence: Evidence): { addresses: string[]; served: boolean } {
  const concerned = concernedIn(evidence);
  return concerned.addresses.length > 0 ? concerned : { addresses: customersOf(evidence), served: false };
}

/** A guest has no record of their own, only an address on an order or a payment. */
function buyersOf(evidence: Evidence, life: Life): string[] {
  const family = [life, ...evidence.reachedFrom(life)];
  const known = addressesOf(family);
  if (known.length > 0) return known;
  const purchases = family.filter(({ kind }) => kind.words.through && !kind.words.customer);
  return purchases.flatMap(namesOf).flatMap((name) => (name.includes('@') ? [name.toLowerCase()] : []));
}

function concernedIn(evidence: Evidence): { addresses: string[]; served: boolean } {
  const carriers = new Set(
    evidence.entries.flatMap(({ service, notices = [] }) =>
      notices.map(({ record }) => `${service}.${record?.resource} ${record?.id}`),
    ),
  );
  const work = evidence.touched.filter(
    ({ kind, id }) => !carriers.has(`${kind.id} ${id}`) && kind.words.role !== 'bookkeeping',
  );
  const behind = (lives: readonly Life[]): string[] => [...new Set(lives.flatMap((life) => buyersOf(evidence, life)))];
  const served = behind(work.filter(({ kind }) => kind.words.role === 'act' && !kind.words.partOf));
  if (served.length > 0) return { addresses: served, served: true };
  return { addresses: behind(work), served: false };
}
