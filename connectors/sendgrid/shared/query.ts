// The SQL-like filters of the Email Activity API and of contact search.
import type { Context } from '../../../generated/sendgrid/index.js';
import { invalid } from './checks.js';

type Reader<T> = (record: T) => unknown;
type Test<T> = (record: T) => boolean;
/** How to read a field, or undefined when there is none of that name. */
export type FieldFinder<T> = (name: string) => Reader<T> | undefined;

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.|'')*'|-?\d+(?:\.\d+)?|\w+|[<>!]=|<>|\S)/gy;
const LONGEST_QUERY = 20_000;
const DEEPEST_NESTING = 50;

const COMPARISONS = new Map<string, (order: number) => boolean>([
  ['=', (order) => order === 0],
  ['!=', (order) => order !== 0],
  ['<>', (order) => order !== 0],
  ['<', (order) => order < 0],
  ['<=', (order) => order <= 0],
  ['>', (order) => order > 0],
  ['>=', (order) => order >= 0],
]);

export function compileQuery<T>(context: Context, query: string, find: FieldFinder<T>): Test<T> {
  if (query.length > LONGEST_QUERY) throw invalid(context, 'The query is too long.', 'query');
  const tokens = Array.from(query.matchAll(TOKEN), ([, token = '']) => token);
  return new Parser(tokens, find, (problem) => invalid(context, `Invalid query: ${problem}.`, 'query')).whole();
}

class Parser<T> {
  private position = 0;

  constructor(
    private readonly tokens: readonly string[],
    private readonly find: FieldFinder<T>,
    private readonly fault: (problem: string) => unknown,
  ) {}

  whole(): Test<T> {
    const test = this.either(0);
    if (this.position < this.tokens.length) throw this.fault(`unexpected ${this.next()}`);
    return test;
  }

  private either(depth: number): Test<T> {
    const tests = this.several('OR', () => this.several('AND', () => this.condition(depth)));
    return (record) => tests.some((all) => all.every((test) => test(record)));
  }

  private condition(depth: number): Test<T> {
    if (depth > DEEPEST_NESTING) throw this.fault('it is nested too deeply');
    if (this.take('NOT')) return not(this.condition(depth + 1));
    if (this.take('(')) return this.closed(this.either(depth + 1));
    if (this.take('CONTAINS')) {
      this.expect('(');
      const list = this.operand();
      this.expect(',');
      const item = this.closed(this.operand());
      return (record) => [list(record)].flat().includes(item(record));
    }
    const left = this.operand();
    return this.take('NOT') ? not(this.predicate(left)) : this.predicate(left);
  }

  private predicate(left: Reader<T>): Test<T> {
    if (this.take('IS')) {
      const negated = this.take('NOT');
      this.expect('NULL');
      return (record) => ((left(record) ?? '') === '') !== negated;
    }
    if (this.take('LIKE')) {
      const pattern = this.operand();
      return (record) => isLike(String(left(record) ?? ''), String(pattern(record)));
    }
    if (this.take('IN')) {
      this.expect('(');
      const options = this.closed(this.several(',', () => this.operand()));
      return (record) => options.some((option) => orderOf(left(record), option(record)) === 0);
    }
    if (this.take('BETWEEN')) {
      const low = this.operand();
      this.expect('AND');
      const high = this.operand();
      return (record) => orderOf(left(record), low(record)) >= 0 && orderOf(left(record), high(record)) <= 0;
    }
    const operator = this.next();
    const holds = COMPARISONS.get(operator);
    if (!holds) throw this.fault(`unexpected ${operator}`);
    const right = this.operand();
    return (record) => holds(orderOf(left(record), right(record)));
  }

  private operand(): Reader<T> {
    if (!this.take('LOWER')) return this.value();
    this.expect('(');
    const text = this.closed(this.value());
    return (record) => String(text(record) ?? '').toLowerCase();
  }

  private value(): Reader<T> {
    if (this.take('TIMESTAMP')) {
      const time = new Date(timeOf(unquote(this.next())));
      if (Number.isNaN(time.getTime())) throw this.fault('a timestamp must be in ISO 8601 form');
      return () => time;
    }
    const token = this.next();
    if (/^["']./s.test(token)) return () => unquote(token);
    if (/^-?\d/.test(token)) return () => Number(token);

    const field = this.find(token);
    if (!field) throw this.fault(`unknown field ${token}`);
    if (!this.take('[')) return (record) => comparable(field(record));
    const key = unquote(this.next());
    this.expect(']');
    return (record) => Object.entries(field(record) ?? {}).find(([name]) => name === key)?.[1];
  }

  private several<Item>(separator: string, parse: () => Item): Item[] {
    const items = [parse()];
    while (this.take(separator)) items.push(parse());
    return items;
  }

  private closed<Inner>(inner: Inner): Inner {
    this.expect(')');
    return inner;
  }

  private take(word: string): boolean {
    const found = this.tokens[this.position]?.toUpperCase() === word;
    if (found) this.position++;
    return found;
  }

  private expect(word: string): void {
    if (!this.take(word)) throw this.fault(`expected ${word}`);
  }

  private next(): string {
    const token = this.tokens[this.position++];
    if (token === undefined) throw this.fault('it ends too soon');
    return token;
  }
}

function not<T>(test: Test<T>): Test<T> {
  return (record) => !test(record);
}

/** A map of the user's is compared as its JSON text, since a key such as `toString` would break its conversion. */
function comparable(value: unknown): unknown {
  return typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value) : value;
}

function unquote(token: string): string {
  const text = token.slice(1, -1);
  return (token.startsWith("'") ? text.replaceAll("''", "'") : text).replace(/\\(.)/g, '$1');
}

/** A time with no zone is in UTC, whatever the zone of the machine. */
export function timeOf(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  const text = String(value);
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return Number.NaN;
  return Date.parse(/:\d\d(\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text);
}

/** Negative, zero or positive; NaN when a value is missing. */
function orderOf(left: unknown, right: unknown): number {
  if (left === undefined || right === undefined) return Number.NaN;
  if (left instanceof Date || right instanceof Date) return timeOf(left) - timeOf(right);
  if (typeof left === 'number' || typeof right === 'number') return Number(left) - Number(right);
  return Number(String(left) > String(right)) - Number(String(left) < String(right));
}

/** `%` stands for any text. No regular expression is made, so no pattern can be slow. */
export function isLike(text: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.split('%');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= position;
}
