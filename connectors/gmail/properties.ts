import type { ConnectorProperties } from 'twinsmith/runtime';
import type { Api } from '../../generated/gmail/index.js';

const mail = (subject: string) => ({
  raw: Buffer.from(`To: ana@example.com\r\nSubject: ${subject}\r\n\r\nHello`).toString('base64url'),
});
const named = (...names: string[]) => names.map((name) => ({ body: { name } }));

const properties: ConnectorProperties<Api> = {
  invariants: [
    {
      name: 'each draft holds a message that is labelled as one',
      resources: ['drafts', 'messages'],
      check: ({ drafts, messages }) =>
        drafts.find(
          (draft) => !messages.some(({ id, labelIds }) => id === draft.message?.id && labelIds?.includes('DRAFT')),
        )?.id,
    },
    {
      name: 'each message is in a thread, and no thread is empty',
      resources: ['messages', 'threads'],
      check: ({ messages, threads }) =>
        messages.find(({ threadId }) => !threads.some(({ id }) => id === threadId))?.id ??
        threads.find(({ id }) => !messages.some(({ threadId }) => id === threadId))?.id,
    },
  ],

  examples: {
    usersMessagesInsert: [{ body: mail('First') }, { body: mail('Second') }],
    usersDraftsCreate: [{ body: { message: mail('First') } }, { body: { message: mail('Second') } }],
    usersDraftsUpdate: [{ body: { message: mail('Revised') } }],
    usersLabelsCreate: named('Work', 'Home'),
    usersLabelsPatch: named('Travel'),
    usersLabelsUpdate: named('Bills'),
    usersSettingsFiltersCreate: [
      { body: { criteria: { from: 'ana@example.com' }, action: { addLabelIds: ['STARRED'] } } },
    ],
    usersSettingsForwardingAddressesCreate: [{ body: { forwardingEmail: 'bo@example.com' } }],
    usersSettingsSendAsCreate: [{ body: { sendAsEmail: 'sales@example.com' } }],
    usersSettingsUpdateAutoForwarding: [{ body: { enabled: false } }],
  },

  missing: { attachments: 'invalidArgument' },

  // MIME reads back parsed, and a relay's credentials are not kept. The rest are Gmail's to set.
  normalised: {
    messages: ['raw', 'id', 'threadId', 'historyId', 'internalDate', 'payload', 'sizeEstimate', 'snippet'],
    drafts: ['id', 'message'],
    labels: ['type', 'messagesTotal', 'messagesUnread', 'threadsTotal', 'threadsUnread'],
    send_as: ['smtpMsa', 'sendAsEmail', 'verificationStatus', 'isPrimary', 'isDefault'],
    forwarding_addresses: ['verificationStatus'],
  },
};

export default properties;
