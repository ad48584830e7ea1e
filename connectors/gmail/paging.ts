import type { Context, Message } from '../../generated/gmail/index.js';
import { invalid } from './checks.js';

type Paged = Context & { query: { maxResults?: number; pageToken?: string } };

const USUAL_SIZE = 100;
const LARGEST_SIZE = 500;
const DATE_DIGITS = 16;

export function pageSize(call: Paged): number {
  const { maxResults = 0 } = call.query;
  if (maxResults < 0) throw invalid(call, 'Invalid maxResults', 'maxResults');
  return Math.min(maxResults || USUAL_SIZE, LARGEST_SIZE);
}

const placeOf = ({ internalDate = '', id }: Message): string => `${internalDate.padStart(DATE_DIGITS, '0')}${id}`;

export function newestFirst(messages: readonly Message[]): Message[] {
  return messages
    .map((message) => ({ message, place: placeOf(message) }))
    .sort((a, b) => (a.place < b.place ? 1 : -1))
    .map(({ message }) => message);
}

/** A page of messages that are sorted newest first. A token is a place in time, so it outlives changes to the list. */
export function pageOf(call: Paged, messages: readonly Message[]) {
  const { pageToken } = call.query;
  if (pageToken && !/^\d{16}./.test(pageToken)) throw invalid(call, 'Invalid pageToken', 'pageToken');
  const rest = pageToken ? messages.filter((message) => placeOf(message) < pageToken) : messages;
  const page = rest.slice(0, pageSize(call));
  const last = page.length < rest.length ? page.at(-1) : undefined;
  return { page, nextPageToken: last && placeOf(last), resultSizeEstimate: messages.length };
}
