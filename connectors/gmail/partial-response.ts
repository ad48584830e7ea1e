// The `fields` parameter, which every Google API takes: `messages(id,payload/headers),nextPageToken`.
import type { Context } from '../../generated/gmail/index.js';
import { invalid } from './checks.js';

const LONGEST = 2000;

/** The paths that a selection names. */
export function pathsIn(context: Context, selection: string): string[][] {
  const refusal = () => invalid(context, `Invalid field selection ${selection.slice(0, LONGEST)}`, 'fields');
  if (selection.length > LONGEST) throw refusal();
  const paths: string[][] = [];
  const open: string[][] = [];
  for (const [, written = '', mark] of selection.replace(/\s/g, '').matchAll(/([^,()]*)([,()]|$)/g)) {
    const path = [...(open.at(-1) ?? []), ...written.split(/[/.]/)];
    if (mark === '(') open.push(path);
    else if (written) paths.push(path);
    if (mark === ')' && !open.pop()) throw refusal();
  }
  if (open.length > 0) throw refusal();
  return paths;
}

export function select(value: unknown, paths: readonly string[][]): unknown {
  if (typeof value !== 'object' || value === null || paths.some((path) => path.length === 0)) return value;
  if (Array.isArray(value)) return value.map((item) => select(item, paths));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => {
      const rest = paths.filter(([first]) => first === key || first === '*').map((path) => path.slice(1));
      return rest.length > 0 ? [[key, select(inner, rest)]] : [];
    }),
  );
}
