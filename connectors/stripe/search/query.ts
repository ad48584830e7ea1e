// Stripe's search language: clauses such as `-email~"ana"` or `metadata["k"]:"v"`, joined by AND or by OR.

export type Operator = ':' | '~' | '<' | '<=' | '>' | '>=';

export interface Clause {
  negated: boolean;
  field: string;
  /** For `metadata["key"]`. */
  key?: string;
  operator: Operator;
  value: string | number | null;
}

export interface Query {
  clauses: Clause[];
  /** The clauses are joined by OR. */
  any: boolean;
}

const MOST_CLAUSES = 10;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const CLAUSE = new RegExp(
  String.raw`(-?)([\w.]+)(?:\[(${QUOTED})\])?\s*(<=|>=|[:~<>=])\s*(${QUOTED}|-?\d+(?:\.\d+)?|null)(?=\s|$)`,
  'isy',
);
const JOINT = /\s+(?:(AND|OR)\s+)?/iy;

const unquote = (text: string): string => text.slice(1, -1).replace(/\\(.)/gs, '$1');

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The query, or what is wrong with it. */
export function parseQuery(source: string): Query | string {
  const text = source.trim();
  const clauses: Clause[] = [];
  const joints = new Set<string>();
  for (let position = 0; ; ) {
    const match = matchAt(CLAUSE, text, position);
    if (!match)
      return `the clause at character ${position + 1} is not a field, an operator and a quoted string, a number or null`;
    const [whole, minus, field = '', key, operator, value = ''] = match;
    clauses.push({
      negated: minus === '-',
      field,
      key: key && unquote(key),
      operator: operator === '=' ? ':' : (operator as Operator),
      value: /^["']/.test(value) ? unquote(value) : value.toLowerCase() === 'null' ? null : Number(value),
    });
    if (clauses.length > MOST_CLAUSES) return `it has more than ${MOST_CLAUSES} clauses`;

    position += whole.length;
    const joint = matchAt(JOINT, text, position);
    if (!joint) break;
    joints.add(joint[1]?.toUpperCase() ?? 'AND');
    position += joint[0].length;
  }
  return joints.size > 1 ? 'AND and OR cannot be mixed' : { clauses, any: joints.has('OR') };
}
