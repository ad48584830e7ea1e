// The only ways in which text from a spec reaches generated files. Whatever it holds, it stays text.
import { atom, block, type Doc, list, union } from './doc.js';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** Control and format characters, line separators and halves of surrogate pairs. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;

function visible(text: string): string {
  return text.replace(INVISIBLE, (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

export function quote(text: string): string {
  return `'${visible(text.replace(/['\\]/g, '\\$&'))}'`;
}

/** The name of a property in a type. */
export function typeKey(name: string): string {
  return IDENTIFIER.test(name) ? name : quote(name);
}

/** The name of a property in an object literal, where a plain or quoted `__proto__` would set the prototype. */
export function valueKey(name: string): string {
  return name === '__proto__' ? `[${quote(name)}]` : typeKey(name);
}

/** Text for a one-line block comment. */
export function commentText(text: string): string {
  return visible(text).replaceAll('*/', '*\\/');
}

/** Text for a heading or a table cell. An underscore inside a word has no meaning there, so it stays bare. */
export function markdownText(text: string): string {
  return visible(text).replace(/[\\`*[\]<>|&~#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g, '\\$&');
}

/** Plain data as an expression. */
export function literal(value: unknown): Doc {
  if (typeof value === 'string') return atom(quote(value));
  if (Array.isArray(value)) return list(value.map(literal));
  if (typeof value !== 'object' || value === null) return atom(String(value ?? null));
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return block(
    entries.map(([name, child]) => [`${valueKey(name)}: `, literal(child)]),
    ',',
  );
}

/** The type that allows exactly these strings. */
export function stringUnion(values: readonly string[]): Doc {
  return union([...new Set(values)].map((value) => atom(quote(value))));
}
