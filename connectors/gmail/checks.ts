import type { Reply } from 'twinsmith/runtime';
import type { Context } from '../../generated/gmail/index.js';

export const isAddress = (text: string): boolean => /^[^\s@<>(),;:"]+@[^\s@<>(),;:"]+$/.test(text);

export function invalid(context: Context, message: string, param?: string): Reply {
  return context.error('invalidArgument', { message, param });
}

/** Google's JSON leaves out a list that is empty. */
export const unlessEmpty = <T>(items: readonly T[]): T[] | undefined => (items.length > 0 ? [...items] : undefined);
