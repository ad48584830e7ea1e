import type { BatchResultErrorEntry, Context } from '../../generated/sqs/index.js';

const MOST_ENTRIES = 10;

export function checkEntries(context: Context, entries: readonly { Id: string }[]): void {
  const ids = entries.map(({ Id }) => Id);
  if (ids.length === 0) {
    throw context.error('EmptyBatchRequest', { message: 'There should be at least one entry in the request.' });
  }
  if (ids.length > MOST_ENTRIES) {
    const message = `Maximum number of entries per request are ${MOST_ENTRIES}. You have sent ${ids.length}.`;
    throw context.error('TooManyEntriesInBatchRequest', { message });
  }
  if (!ids.every((id) => /^[\w-]{1,80}$/.test(id))) {
    const message =
      'A batch entry id can only contain alphanumeric characters, hyphens and underscores. It can be at most 80 letters long.';
    throw context.error('InvalidBatchEntryId', { message });
  }
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated !== undefined) throw context.error('BatchEntryIdsNotDistinct', { message: `Id ${repeated} repeated.` });
}

/** Runs each entry by itself. One that is refused is listed, and the call still succeeds. */
export function batch<Entry extends { Id: string }, Result>(
  context: Context,
  entries: readonly Entry[],
  run: (entry: Entry) => Result,
): { Successful: (Result & { Id: string })[]; Failed: BatchResultErrorEntry[] } {
  checkEntries(context, entries);
  const Successful: (Result & { Id: string })[] = [];
  const Failed: BatchResultErrorEntry[] = [];
  for (const entry of entries) {
    const refusal = context.attempt(() => Successful.push({ ...run(entry), Id: entry.Id }));
    if (!refusal) continue;
    const [Code = ''] = String(refusal.headers['x-amzn-query-error']).split(';');
    Failed.push({ Id: entry.Id, SenderFault: true, Code, Message: refusal.problem?.message });
    context.note(`The entry ${entry.Id} failed: ${refusal.problem?.message}`);
  }
  return { Successful, Failed };
}
