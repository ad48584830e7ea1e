import { addressOf, behave, singleAddressOf } from './behaviours.js';
import { type Draft, recordFields } from './draft.js';
import { bringsMany } from './envelopes.js';
import type { Endpoint, Family } from './families.js';
import { isSingle } from './groups.js';
import { type Owners, ownerAt, parentsOf } from './parents.js';
import type { Place } from './resources.js';
import { literalsOf, shapeOf } from './routes.js';
import { isPlural, snake, wordsOf } from './words.js';

const PLAIN_VERBS = new Map<string, 'update' | 'delete'>([
  ['update', 'update'],
  ['edit', 'update'],
  ['delete', 'delete'],
  ['destroy', 'delete'],
]);

/** Finds the record that each remaining write acts on. It is only touched until its verb is understood. */
export function inferActions(
  draft: Draft,
  families: readonly Family[],
  places: readonly Place[],
  owners: Owners,
): void {
  const placed = new Map(places.flatMap((place) => place.families.map((family) => [family.shape, { place, family }])));
  for (const family of families) {
    if (placed.has(family.shape)) continue;
    const before = placed.get(shapeOf(family.segments.slice(0, -1)));
    for (const endpoint of family.own) {
      if (!['POST', 'PUT', 'PATCH', 'DELETE'].includes(endpoint.operation.method)) continue;
      const component = endpoint.payload?.many ? undefined : endpoint.payload?.component;
      const answered = places.find(
        ({ home, singleton }) => component && !singleton && home.record?.component === component,
      );
      if (before && isSingle(before.family)) actOnSingle(draft, endpoint, before.place, owners);
      else if (family.computed || !answered || !createsByVerb(draft, endpoint, family.noun, answered, owners)) {
        actOnItem(draft, endpoint, owners);
      }
    }
  }
}

/** `/orders/create_from_quote`, and `/quotes/{id}/order` when it answers with an order that points at the quote. */
function createsByVerb(draft: Draft, endpoint: Endpoint, verb: string, place: Place, owners: Owners): boolean {
  const { operation, segments } = endpoint;
  if (operation.method !== 'POST') return false;
  if (bringsMany(operation.body, recordFields(draft, place.name), place.home.noun, draft.components)) return false;
  const owner = ownerAt(segments.slice(0, segments.findLastIndex(({ param }) => param) + 1), owners);
  if (owner === place) return false;
  const parents = parentsOf(draft, place, segments, owners);
  const words = wordsOf(verb);
  const saysCreate = ['create', 'new', 'add'].includes(words[0] ?? '') && !words.includes('or');
  const creates = parents.length === 0 ? saysCreate : parents.at(-1)?.field !== undefined;
  if (creates) behave(draft, endpoint, place, { kind: 'create', parents }, `"${verb}" answers with a new record`);
  return creates;
}

function actOnSingle(draft: Draft, endpoint: Endpoint, place: Place, owners: Owners): void {
  const address = singleAddressOf(draft, place, endpoint.segments, owners);
  if (!address) return;
  behave(draft, endpoint, place, { kind: 'touch', ...address }, 'a verb follows the path of one record');
  draft.verbs.set(endpoint.operation.id, snake(endpoint.segments.at(-1)?.text ?? ''));
}

function actOnItem(draft: Draft, endpoint: Endpoint, owners: Owners): void {
  const end = endpoint.segments.findLastIndex(({ param }) => param) + 1;
  const item = endpoint.segments.slice(0, end);
  const place = ownerAt(item, owners);
  if (!place || end === endpoint.segments.length) return;
  const verb = snake(literalsOf(endpoint.segments.slice(end)).join('_'));
  const address = addressOf(draft, place, item, owners);
  const kind = PLAIN_VERBS.get(verb);
  if (kind) {
    behave(draft, endpoint, place, { kind, ...address }, `"${verb}" follows the path of one record`);
    return;
  }
  behave(draft, endpoint, place, { kind: 'touch', ...address }, 'a verb follows the path of one record');
  // `DELETE /issues/{id}/lock` undoes what a PUT there does.
  const undoes = endpoint.operation.method === 'DELETE' && !isPlural(verb) && !/^(un|cancel|revoke|delete)/.test(verb);
  draft.verbs.set(endpoint.operation.id, undoes ? `un${verb}` : verb);
}
