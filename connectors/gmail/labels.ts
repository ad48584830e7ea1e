// The user's labels are records. Gmail's own are the same in every mailbox.
import type { Call, Context, Handlers, Label, Message } from '../../generated/gmail/index.js';
import { invalid } from './checks.js';
import { labelsOf, SYSTEM_LABELS } from './mailbox/label-ids.js';
import { relabel } from './mailbox/store.js';

const LONGEST_NAME = 225;
const NEW_LABEL: Label = { type: 'user', messageListVisibility: 'show', labelListVisibility: 'labelShow' };

const systemLabel = (id: string): Label => ({ id, name: id, type: 'system' });
const bearersOf = ({ records }: Context, id: string): Message[] =>
  records.messages.list().filter((message) => labelsOf(message).includes(id));

/** The fields that a client may write, once they are checked. */
function settingsOf(context: Context, label: Label, id?: string): Label {
  const { name = '', color, labelListVisibility, messageListVisibility } = label;
  if (name.trim() === '' || name.length > LONGEST_NAME || SYSTEM_LABELS.includes(name.toUpperCase())) {
    throw invalid(context, 'Invalid label name', 'name');
  }
  if (
    context.records.labels.list().some((other) => other.id !== id && other.name?.toLowerCase() === name.toLowerCase())
  ) {
    throw context.error('aborted', { message: 'Label name exists or conflicts', param: 'name' });
  }
  const given = Object.entries({ name, color, labelListVisibility, messageListVisibility });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

function userLabel(call: Context & { path: { id: string } }, verb: string): Label {
  if (SYSTEM_LABELS.includes(call.path.id)) throw invalid(call, `Invalid ${verb} request`, 'id');
  return call.records.labels.require(call.path.id);
}

function update(call: Call<'usersLabelsUpdate'>): Label {
  const { id, name } = userLabel(call, 'update');
  return call.next({ body: settingsOf(call, { name, ...call.body }, id) });
}

export const labels: Handlers = {
  usersLabelsList: ({ records }) => ({ labels: [...SYSTEM_LABELS.map(systemLabel), ...records.labels.list()] }),

  usersLabelsGet: (call) => {
    const { id } = call.path;
    const label = SYSTEM_LABELS.includes(id) ? systemLabel(id) : call.records.labels.require(id);
    const all = bearersOf(call, id).filter(({ folder }) => id === 'TRASH' || folder !== 'trash');
    const unread = all.filter((message) => labelsOf(message).includes('UNREAD'));
    const threadsOf = (messages: Message[]): number => new Set(messages.map(({ threadId }) => threadId)).size;
    return {
      ...label,
      messagesTotal: all.length,
      messagesUnread: unread.length,
      threadsTotal: threadsOf(all),
      threadsUnread: threadsOf(unread),
    };
  },

  usersLabelsCreate: (call) => call.next({ body: { ...NEW_LABEL, ...settingsOf(call, call.body) } }),
  usersLabelsUpdate: update,
  usersLabelsPatch: update,

  usersLabelsDelete: (call) => {
    const { id = '' } = userLabel(call, 'delete');
    for (const message of bearersOf(call, id)) relabel(call, message, { removeLabelIds: [id] });
    return call.next();
  },
};
