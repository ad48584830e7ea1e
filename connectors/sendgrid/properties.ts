import type { ConnectorProperties } from 'twinsmith/runtime';
import type { Api } from '../../generated/sendgrid/index.js';

const sender = (name: string) => ({
  body: { nickname: name, from_email: `${name}@example.com`, reply_to: `${name}@example.com` },
});
const webhook = (name: string) => ({ body: { url: `http://127.0.0.1/${name}` } });

const properties: ConnectorProperties<Api> = {
  invariants: [
    {
      name: 'a template has at most one active version',
      resources: ['template_versions'],
      check({ template_versions }) {
        const owners = template_versions.filter(({ active }) => active).map(({ template_id }) => template_id);
        return owners.find((owner, index) => owners.indexOf(owner) !== index);
      },
    },
    {
      name: 'at most one suppression group is the default',
      resources: ['groups'],
      check: ({ groups }) => groups.filter(({ is_default }) => is_default)[1]?.name,
    },
  ],

  examples: {
    CreatAsmGroup: [{ body: { name: 'Offers' } }, { body: { name: 'News', is_default: true } }],
    CreateEventWebhook: [webhook('first'), webhook('second')],
    UpdateEventWebhook: [webhook('moved')],
    CreateFieldDefinition: [{ body: { name: 'plan' } }, { body: { name: 'seats' } }],
    UpdateFieldDefinition: [{ body: { name: 'tier' } }],
    CreateScheduledSend: [{ body: { batch_id: { $from: 'CreateMailBatch', field: 'batch_id', fresh: true } } }],
    CreateVerifiedSender: [sender('support'), sender('billing')],
    UpdateVerifiedSender: [sender('sales')],
  },

  missing: { mail_batches: 'invalid' },

  // Only the answer to a create shows the secret.
  normalised: { api_keys: ['api_key'] },

  // Without `generations`, this list holds only legacy templates.
  selective: ['ListTemplate'],
};

export default properties;
