import type { Context, TicketChange, TicketFieldObject, TicketObject } from '../../../generated/zendesk/index.js';
import { invalid, tagsOf, textOf } from '../shared/values.js';

const FORMATS = new Map([
  ['integer', /^-?\d+$/],
  ['decimal', /^-?\d+(\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d/],
  ['checkbox', /^(true|false)$/],
]);

export const valueIn = (ticket: TicketObject, id: number): unknown =>
  ticket.custom_fields.find((field) => field.id === id)?.value ?? null;

/** A ticket has a value for every field. Drop-downs and checkboxes also keep their tags on it. */
export function withCustomFields(
  context: Context,
  ticket: TicketObject,
  input: TicketChange['custom_fields'],
): TicketObject {
  const pairs = Array.isArray(input) ? input.map(({ id, value }) => [id, value]) : Object.entries(input ?? {});
  const wanted = new Map(pairs.map(([id, value]) => [Number(id), value]));
  const values = new Map(ticket.custom_fields.map(({ id, value }) => [id, value]));
  let { tags } = ticket;
  for (const field of context.records.ticket_fields.list()) {
    const before = values.get(field.id) ?? null;
    const value = wanted.has(field.id) ? checked(context, field, wanted.get(field.id)) : before;
    values.set(field.id, value);
    if (!wanted.delete(field.id)) continue;
    tags = tagsOf([tags.filter((tag) => !tagsFor(field, before).includes(tag)), tagsFor(field, value)]);
  }
  for (const id of wanted.keys()) context.note(`There is no ticket field ${id}, so its value had no effect.`);
  return { ...ticket, tags, custom_fields: [...values].map(([id, value]) => ({ id, value })) };
}

function checked(context: Context, field: TicketFieldObject, value: unknown): unknown {
  if (textOf(value) === '') return field.type === 'checkbox' ? false : null;
  const options = field.custom_field_options?.map((option) => option.value) ?? [];
  const fits = hasOptions(field)
    ? [value].flat().every((choice) => options.includes(textOf(choice)))
    : (FORMATS.get(field.type)?.test(textOf(value)) ?? true);
  if (!fits) throw invalid(context, 'base', `${field.title} is invalid`);
  return field.type === 'checkbox' ? textOf(value) === 'true' : value;
}

const hasOptions = ({ type }: TicketFieldObject): boolean => type === 'tagger' || type === 'multiselect';

function tagsFor(field: TicketFieldObject, value: unknown): string[] {
  return tagsOf(hasOptions(field) ? value : value === true ? field.tag : '');
}

export function checkSolvable(context: Context, ticket: TicketObject): void {
  const empty = context.records.ticket_fields
    .list({ required: true, active: true })
    .find(({ id }) => [null, false].includes(valueIn(ticket, id) as null));
  if (empty) throw invalid(context, 'base', `${empty.title} is required when solving a ticket`, 'BlankValue');
}
