// The limits of Block Kit that a message most often breaks.
import type { Message } from './workspace.js';

type Block = Message['blocks'][number];

const MOST_BLOCKS = 50;
/** These belong inside a block. Other types pass, since Slack keeps adding blocks. */
const PARTS = new Set(['text', 'mrkdwn', 'plain_text', 'button', 'static_select', 'overflow', 'datepicker']);

function isText(value: unknown, longest: number, types = ['mrkdwn', 'plain_text']): boolean {
  const { type, text } = (value ?? {}) as { type?: string; text?: unknown };
  return types.includes(type ?? '') && typeof text === 'string' && text !== '' && [...text].length <= longest;
}

const isList = (value: unknown, most: number): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && value.length <= most;

function isValid({ type, text, fields, elements }: Block): boolean {
  switch (type) {
    case 'section':
      if (text && !isText(text, 3000)) return false;
      return fields ? isList(fields, 10) && fields.every((field) => isText(field, 2000)) : Boolean(text);
    case 'header':
      return isText(text, 150, ['plain_text']);
    case 'context':
      return isList(elements, 10);
    case 'actions':
      return isList(elements, 25);
    default:
      return typeof type === 'string' && !PARTS.has(type);
  }
}

export function areValidBlocks(blocks: readonly Block[]): boolean {
  const ids = blocks.flatMap(({ block_id }) => block_id ?? []);
  return blocks.length <= MOST_BLOCKS && new Set(ids).size === ids.length && blocks.every(isValid);
}
