// The mailbox's log of changes. It is private state, so history ids appear in no diff.
import type { Context, Handlers, History, Message } from '../../../generated/gmail/index.js';
import { invalid, unlessEmpty } from '../checks.js';
import { pageSize } from '../paging.js';
import { labelsOf } from './label-ids.js';

const LISTS = {
  messageAdded: 'messagesAdded',
  messageDeleted: 'messagesDeleted',
  labelAdded: 'labelsAdded',
  labelRemoved: 'labelsRemoved',
} as const;
const FIRST_ID = 1000;
/** Ids rise with gaps, so that a client cannot count on the next one. */
const STEP = 7;
const KEPT_SECONDS = 7 * 24 * 3600;

type Entry = { at: number; type: keyof typeof LISTS; message: Message; labelIds?: string[] };

const entries = (context: Context) => context.table<Entry>('history');
/** The position of the latest entry for each message and thread, and under the empty key for the mailbox. */
const positions = (context: Context) => context.table<number>('history-positions');
const idAt = (position = 0): string => String(FIRST_ID + STEP * position);

export const historyIdOf = (context: Context, kind?: 'message' | 'thread', id = ''): string =>
  idAt(positions(context).get(kind ? `${kind}/${id}` : ''));

export function log(context: Context, type: Entry['type'], message: Message, labelIds?: string[]): void {
  const { id, threadId } = message;
  const position = (positions(context).get('') ?? 0) + 1;
  const shown = { id, threadId, labelIds: labelsOf(message) };
  entries(context).set(String(position), { at: context.now, type, message: shown, ...(labelIds && { labelIds }) });
  for (const key of ['', `message/${id}`, `thread/${threadId}`]) positions(context).set(key, position);
}

export const history: Handlers = {
  usersHistoryList: (call) => {
    const { startHistoryId = '', pageToken = startHistoryId, labelId, historyTypes } = call.query;
    if (!/^\d+$/.test(startHistoryId)) throw invalid(call, 'Missing or invalid startHistoryId', 'startHistoryId');
    if (!/^\d*$/.test(pageToken)) throw invalid(call, 'Invalid pageToken', 'pageToken');
    const after = Math.floor((Number(pageToken || startHistoryId) - FIRST_ID) / STEP);
    const last = positions(call).get('') ?? 0;
    const oldest = entries(call).get(String(after + 1));
    if (after < 0 || after > last || (oldest && call.now - oldest.at > KEPT_SECONDS)) throw call.refuse('not_found');

    const size = pageSize(call);
    const found: History[] = [];
    for (let position = after + 1; position <= last && found.length <= size; position++) {
      const { type, message, labelIds } = entries(call).get(String(position)) as Entry;
      if (historyTypes && !historyTypes.includes(type)) continue;
      if (labelId && ![...(message.labelIds ?? []), ...(labelIds ?? [])].includes(labelId)) continue;
      const messages = [{ id: message.id, threadId: message.threadId }];
      found.push({ id: idAt(position), messages, [LISTS[type]]: [{ message, labelIds }] });
    }
    return {
      history: unlessEmpty(found.slice(0, size)),
      nextPageToken: found.length > size ? found[size - 1]?.id : undefined,
      historyId: idAt(last),
    };
  },
};
