// The tokens of one expression, and the parts that all kinds of expression share: paths, values and calls.
import { Invalid } from '../errors.js';
import { typeOf, type Value } from '../values.js';
import type { Path } from './paths.js';
import { RESERVED } from './reserved.js';

export type Operand =
  | { readonly kind: 'path'; readonly path: Path }
  | { readonly kind: 'value'; readonly value: Value }
  | { readonly kind: 'call'; readonly name: string; readonly operands: readonly Operand[] };

export interface Placeholders {
  name(token: string): string | undefined;
  value(token: string): Value | undefined;
}

const LONGEST = 4096;
/** DynamoDB allows this many operators, so no valid expression nests deeper. */
const MOST_OPERATORS = 300;
const LONGEST_PATH = 32;
const TOKEN = /[#:]?\w+|<>|<=|>=|\S/g;
const KEYWORD = /^(and|or|not|between|in|set|add|delete)$/i;
const ARITY = new Map([
  ...['attribute_exists', 'attribute_not_exists', 'size'].map((name) => [name, 1] as const),
  ...['attribute_type', 'begins_with', 'contains', 'if_not_exists', 'list_append'].map((name) => [name, 2] as const),
]);

export class Reader {
  private readonly tokens: RegExpMatchArray[];
  private at = 0;
  private depth = 0;

  /** @param param The request's name for the expression, such as `FilterExpression`. */
  constructor(
    private readonly param: string,
    private readonly text: string,
    private readonly placeholders: Placeholders,
  ) {
    const size = Buffer.byteLength(text);
    if (size > LONGEST)
      throw this.fault(`Expression size has exceeded the maximum allowed size; expression size: ${size}`);
    this.tokens = [...text.matchAll(TOKEN)];
    if (this.tokens.length === 0) throw this.fault('The expression can not be empty;');
  }

  fault(reason: string): Invalid {
    return new Invalid(`Invalid ${this.param}: ${reason}`);
  }

  syntaxFault(): Invalid {
    const after = this.tokens[this.at + 2]?.index;
    const near = this.text.slice(this.tokens[this.at - 1]?.index, after).trim();
    return this.fault(`Syntax error; token: "${this.peek() || '<EOF>'}", near: "${near}"`);
  }

  /** Empty at the end. */
  peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.[0] ?? '';
  }

  /** Takes the next token if it is one of these, in any case. */
  take<Token extends string>(...choices: Token[]): Token | undefined {
    const found = choices.find((choice) => choice === this.peek().toUpperCase());
    if (found) this.at++;
    return found;
  }

  expect<Token extends string>(...choices: Token[]): Token {
    const found = this.take(...choices);
    if (!found) throw this.syntaxFault();
    return found;
  }

  /** Gives back what was read, if it was the whole expression. */
  whole<T>(result: T): T {
    if (this.peek()) throw this.syntaxFault();
    return result;
  }

  list<T>(read: () => T): T[] {
    const items = [read()];
    while (this.take(',')) items.push(read());
    return items;
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MOST_OPERATORS) throw this.fault('The expression has too many nesting levels');
    const result = read();
    this.depth--;
    return result;
  }

  path(): Path {
    const path: [string, ...(string | number)[]] = [this.name()];
    for (let mark = this.take('.', '['); mark; mark = this.take('.', '[')) {
      if (mark === '.') path.push(this.name());
      else if (!/^\d{1,10}$/.test(this.peek())) throw this.syntaxFault();
      else path.push(Number(this.tokens[this.at++]?.[0]));
      if (mark === '[') this.expect(']');
    }
    if (path.length > LONGEST_PATH)
      throw this.fault(`The document path has too many nesting levels; nesting levels: ${path.length}`);
    return path;
  }

  value(): Value {
    const token = this.peek();
    if (!/^:\w/.test(token)) throw this.syntaxFault();
    const value = this.placeholders.value(token);
    if (!value)
      throw this.fault(`An expression attribute value used in expression is not defined; attribute value: ${token}`);
    this.at++;
    return value;
  }

  /** @param allowed The functions that may stand here. */
  operand(allowed: readonly string[], allowedInside = allowed): Operand {
    const name = this.peek();
    if (name.startsWith(':')) return { kind: 'value', value: this.value() };
    if (this.peek(1) !== '(' || !/^[a-z]/i.test(name) || KEYWORD.test(name)) return { kind: 'path', path: this.path() };

    if (!ARITY.has(name)) throw this.fault(`Invalid function name; function: ${name}`);
    if (!allowed.includes(name)) throw this.misplaced(name);
    this.at += 2;
    const operands = this.nested(() => this.list(() => this.operand(allowedInside)));
    this.expect(')');
    if (operands.length !== ARITY.get(name)) {
      throw this.fault(
        `Incorrect number of operands for operator or function; operator or function: ${name}, number of operands: ${operands.length}`,
      );
    }
    if (/exists$/.test(name) && operands[0]?.kind !== 'path') {
      throw this.fault(`Operator or function requires a document path; operator or function: ${name}`);
    }
    return { kind: 'call', name, operands };
  }

  misplaced(name: string): Invalid {
    return this.fault(`The function is not allowed to be used this way in an expression; function: ${name}`);
  }

  /** Refuses a value of a type that an operator never takes. What a path holds is known only later. */
  checkTypes(operator: string, operands: readonly Operand[], ...types: string[]): void {
    for (const operand of operands) {
      if (operand.kind !== 'value' || types.includes(typeOf(operand.value))) continue;
      throw this.fault(
        `Incorrect operand type for operator or function; operator or function: ${operator}, operand type: ${typeOf(operand.value)}`,
      );
    }
  }

  private name(): string {
    const token = this.peek();
    if (!/^([a-z]|#\w)/i.test(token) || KEYWORD.test(token)) throw this.syntaxFault();
    if (RESERVED.has(token.toUpperCase()))
      throw this.fault(`Attribute name is a reserved keyword; reserved keyword: ${token}`);
    const name = token.startsWith('#') ? this.placeholders.name(token) : token;
    if (name === undefined) {
      throw this.fault(
        `An expression attribute name used in the document path is not defined; attribute name: ${token}`,
      );
    }
    this.at++;
    return name;
  }
}
