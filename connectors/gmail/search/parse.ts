// The grammar of Gmail's search box. As there, no query is an error: stray brackets and quotes are forgiven.

export type Query =
  | { kind: 'all' | 'any'; of: Query[] }
  | { kind: 'not'; of: Query }
  /** `operator` is empty for a plain word or phrase. */
  | { kind: 'term'; operator: string; value: string };

const TOKEN = /[(){}|]|-(?=\S)|[a-z_\d]+:(?=\S)|"[^"]*"?|[^\s(){}"]+/gi;
const DEEPEST = 100;

export function parseQuery(text: string): Query {
  const tokens = (text.match(TOKEN) ?? []).reverse();

  /** `OR` binds tighter than the space between terms. */
  function sequence(operator: string, depth: number): Query[] {
    const groups: Query[][] = [];
    let joins = false;
    for (let token = tokens.pop(); token !== undefined; token = tokens.pop()) {
      if (token === ')' || token === '}') {
        if (depth > 0) break;
      } else if (token === 'OR' || token === '|') joins = groups.length > 0;
      else if (token !== 'AND') {
        if (!joins) groups.push([]);
        groups.at(-1)?.push(single(token, operator, depth));
        joins = false;
      }
    }
    return groups.map((of) => ({ kind: 'any', of }));
  }

  function single(token: string, operator: string, depth: number): Query {
    const next = (within: string): Query => single(tokens.pop() ?? '', within, depth + 1);
    if (depth < DEEPEST) {
      if (token === '-') return { kind: 'not', of: next(operator) };
      if (token === '(' || token === '{') {
        return { kind: token === '(' ? 'all' : 'any', of: sequence(operator, depth + 1) };
      }
      if (!operator && /^\w+:$/.test(token) && tokens.length > 0) return next(token.slice(0, -1).toLowerCase());
    }
    return { kind: 'term', operator, value: token.replace(/^\+|"/g, '').toLowerCase() };
  }

  return { kind: 'all', of: sequence('', 0) };
}
