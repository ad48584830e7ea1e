// Custom fields, statuses, forms and addresses. Inference stores them; these rules add what follows from the input.
import type { Collection, Fields } from 'twinsmith/runtime';
import type { Context, Handlers } from '../../generated/zendesk/index.js';
import { BRAND_ID } from './shared/account.js';
import { invalid, present } from './shared/values.js';

type Kind = 'ticket_fields' | 'user_fields' | 'organization_fields' | 'custom_statuses' | 'ticket_forms';

/** Each has a `raw_` twin, which would differ only where it names dynamic content. */
const RAW = ['title', 'description', 'title_in_portal', 'name', 'display_name', 'agent_label', 'end_user_label'];

function completed<T extends object>(context: Context, kind: Kind, stored: T | undefined): T {
  const records = context.records[kind] as unknown as Collection<Fields>;
  const record: Fields = { ...stored };
  const id = Number(record.id);
  if (kind.endsWith('_fields')) present(context, 'title', record.title);
  if (kind === 'ticket_fields') {
    record.description ??= record.title;
    record.title_in_portal ??= record.title;
  } else if (kind.endsWith('_fields') && records.list({ key: present(context, 'key', record.key) }).length > 1) {
    throw invalid(context, 'key', 'has already been taken', 'DuplicateValue');
  }
  for (const field of RAW) if (field in record) record[`raw_${field}`] = record[field];
  if (Array.isArray(record.custom_field_options)) {
    record.custom_field_options = record.custom_field_options.map((option: Fields, index) => ({
      id: id * 1000 + index,
      ...option,
      raw_name: option.name,
    }));
  }
  return records.update(id, record) as T;
}

export const fields: Handlers = {
  CreateTicketField: (call) => ({ ticket_field: completed(call, 'ticket_fields', call.next().ticket_field) }),
  UpdateTicketField: (call) => ({ ticket_field: completed(call, 'ticket_fields', call.next().ticket_field) }),
  CreateUserField: (call) => ({ user_field: completed(call, 'user_fields', call.next().user_field) }),
  UpdateUserField: (call) => ({ user_field: completed(call, 'user_fields', call.next().user_field) }),
  CreateOrganizationField: (call) => ({
    organization_field: completed(call, 'organization_fields', call.next().organization_field),
  }),
  UpdateOrganizationField: (call) => ({
    organization_field: completed(call, 'organization_fields', call.next().organization_field),
  }),
  CreateCustomStatus: (call) => ({ custom_status: completed(call, 'custom_statuses', call.next().custom_status) }),
  UpdateCustomStatus: (call) => ({ custom_status: completed(call, 'custom_statuses', call.next().custom_status) }),
  CreateTicketForm: (call) => ({ ticket_form: completed(call, 'ticket_forms', call.next().ticket_form) }),
  CreateSupportAddress: (call) => {
    const { id = 0, brand_id = BRAND_ID } = call.next().recipient_address ?? {};
    return { recipient_address: call.records.recipient_addresses.update(id, { brand_id }) };
  },
};
