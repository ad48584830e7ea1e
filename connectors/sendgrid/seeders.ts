// What seed data may leave out, and the records that no operation of their own creates.
import type { Connector, Fields, Schema, Seeder } from 'twinsmith/runtime';
import type { Api, ContactRequest } from '../../generated/sendgrid/index.js';
import { register } from './api-keys.js';
import { setSigning } from './events.js';
import { checkContact, checkLists, upsert } from './marketing/contacts.js';
import { recountLists } from './marketing/jobs.js';
import { markVerified } from './senders.js';
import { checkEmail, invalid } from './shared/checks.js';
import { suppressGlobally, suppressInGroup } from './suppressions.js';
import { addVersion } from './templates.js';

const TEXT: Schema = { type: 'string' };
const texts = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, TEXT]));
const object = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});

function listed(
  name: 'blocks' | 'bounces' | 'invalid_emails' | 'spam_reports',
  defaults: Record<string, string>,
): Seeder<Api> {
  return {
    schema: object(texts(['email', ...Object.keys(defaults)]), 'email'),
    run: (context, fields: { email: string }) =>
      context.records[name].create({ ...defaults, ...fields, email: checkEmail(context, fields.email, 'email') }),
  };
}

const CONTACT_FIELDS =
  'email phone_number_id external_id anonymous_id first_name last_name address_line_1 address_line_2 city state_province_region postal_code country';

export const seeders: Connector<Api>['seeders'] = {
  verified_senders: {
    run(context, { verified = true, ...fields }: Fields, create) {
      const sender = create({ nickname: fields.from_email, reply_to: fields.from_email, ...fields });
      return verified ? markVerified(context, Number(sender.id)) : sender;
    },
  },

  templates: {
    // A subject or content makes the template's first version.
    run(context, { subject, html_content, plain_content, ...fields }: Fields, create) {
      const template = create({ name: 'Template', generation: 'dynamic', ...fields });
      const parts = Object.entries({ subject, html_content, plain_content }).filter(([, part]) => part !== undefined);
      const version = Object.fromEntries(parts.map(([name, part]) => [name, String(part)]));
      if (parts.length > 0) addVersion(context, String(template.id), { name: 'Version 1', subject: '', ...version });
      return template;
    },
  },

  api_keys: {
    // `key` is a secret of the seed's choice.
    run(context, { key, ...fields }: Fields, create) {
      const record = create({ name: 'Key', ...fields });
      if (key !== undefined) register(context, String(record.api_key_id), String(key));
      return record;
    },
  },

  event_webhooks: {
    run(context, { signed, ...fields }: Fields, create) {
      const id = String(create({ processed: true, delivered: true, dropped: true, ...fields }).id);
      if (signed) setSigning(context, id, true);
      return context.records.event_webhooks.require(id);
    },
  },

  contacts: {
    schema: object({
      ...texts(CONTACT_FIELDS.split(' ')),
      alternate_emails: { type: 'array', items: TEXT },
      list_ids: { type: 'array', items: TEXT },
      custom_fields: { type: 'object' },
    }),
    run(context, { list_ids = [], ...fields }: ContactRequest & { list_ids?: string[] }) {
      checkLists(context, list_ids);
      const outcome = upsert(context, checkContact(context, fields, ''), list_ids);
      if (!outcome?.isNew) throw invalid(context, 'another contact has one of these identifiers');
      recountLists(context);
      return outcome.contact;
    },
  },

  global_suppressions: {
    schema: object({ email: TEXT }, 'email'),
    run: (context, { email }: { email: string }) => suppressGlobally(context, checkEmail(context, email, 'email')),
  },

  group_suppressions: {
    schema: object({ email: TEXT, group_id: { type: 'integer' } }, 'email', 'group_id'),
    run: (context, { email, group_id }: { email: string; group_id: number }) =>
      suppressInGroup(
        context,
        context.records.groups.require(group_id, 'group_id').id,
        checkEmail(context, email, 'email'),
      ),
  },

  blocks: listed('blocks', { reason: '554 5.7.1 Message refused', status: '5.7.1' }),
  bounces: listed('bounces', { reason: '550 5.1.1 User unknown', status: '5.1.1' }),
  invalid_emails: listed('invalid_emails', { reason: 'Mail domain mentioned in email address is unknown' }),
  spam_reports: listed('spam_reports', { ip: '192.0.2.1' }),
};
