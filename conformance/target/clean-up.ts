import type { Client } from '../properties/client.js';
import type { Known } from '../properties/known.js';
import { Planner, Unavailable } from '../properties/planner.js';
import { RESTRAINT } from './bounds.js';
import { Stop } from './link.js';

/** A record that a run created and could not remove. */
export interface Leftover {
  readonly resource: string;
  readonly id: string;
  readonly reason: string;
}

/** The number of requests that cleaning up would take now. */
export function cleanUpCost({ known, catalog }: Client): number {
  return known.all.filter(({ life, resource }) => life === 'live' && catalog.of(resource, 'delete').length > 0).length;
}

/** Deletes a sequence's records, newest first, so that each goes before those that it depends on. */
export async function cleanUp(client: Client): Promise<Leftover[]> {
  const leftovers: Leftover[] = [];
  for (const record of client.known.all.filter(({ life }) => life === 'live').reverse()) {
    const reason = await remove(client, record);
    if (reason) leftovers.push({ resource: record.resource, id: String(record.id), reason });
  }
  return leftovers;
}

/** Why the record is still there, or undefined when it is gone. */
async function remove(client: Client, record: Known): Promise<string | undefined> {
  const deleters = client.catalog.of(record.resource, 'delete');
  const deleter = deleters.find(({ behaviour }) => client.known.lineage(record, behaviour.parents));
  if (!deleter) return deleters.length > 0 ? 'its parent is gone' : 'no operation deletes it';
  try {
    const plan = await new Planner(client, RESTRAINT).plan(deleter, { extra: 'none', seed: 1 }, record);
    const { ok, response } = (await client.send(plan)).exchange;
    return ok || response.status === 404 ? undefined : `the delete answered ${response.status}`;
  } catch (thrown) {
    if (thrown instanceof Unavailable) return 'its delete needs input that cannot be made up safely';
    if (thrown instanceof Stop) return thrown.reason;
    throw thrown;
  }
}
