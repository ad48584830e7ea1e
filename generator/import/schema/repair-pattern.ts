/** What other dialects write, where JavaScript has the same thing under another spelling. */
const SPELLINGS = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
  ['(?P<', '(?<'],
  ['{', '\\{'],
  ['}', '\\}'],
  [']', '\\]'],
]);
const TOKEN = /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\.|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]/gsu;

/** Gives a pattern that compiles with the `u` flag, or none: a wrong guess would refuse valid requests. */
export function repairPattern(pattern: string, warn: (message: string) => void): string | undefined {
  // As it stands, a literal such as `/^a$/` compiles and matches nothing.
  const literal = /^\/(\^.*)\/([a-z]*)$/s.exec(pattern);
  if (!literal && compiles(pattern)) return pattern;

  const repaired = (literal?.[1] ?? pattern).replace(TOKEN, repairToken);
  if (compiles(repaired) && !/[ixs]/.test(literal?.[2] ?? '')) {
    warn(
      `the pattern ${JSON.stringify(pattern)} is not in JavaScript's syntax; read it as ${JSON.stringify(repaired)}`,
    );
    return repaired;
  }
  warn(`the pattern ${JSON.stringify(pattern)} is not in JavaScript's syntax; it is not checked`);
  return undefined;
}

function repairToken(token: string): string {
  if (!token.startsWith('['))
    return SPELLINGS.get(token) ?? token.replace(/^\\([^a-zA-Z0-9^$\\.*+?()[\]{}|/])$/su, '$1');
  return token
    .replace(/\\(.)/gsu, (escaped, character) =>
      /[a-zA-Z0-9^$\\.*+?()[\]{}|/-]/.test(character) ? escaped : character,
    )
    .replace(/(\\[dsw])-|-(\\[dsw])|\\./gi, (match, before, after) =>
      before || after ? `${before ?? ''}\\-${after ?? ''}` : match,
    );
}

function compiles(pattern: string): boolean {
  try {
    new RegExp(pattern, 'u');
    return true;
  } catch {
    return false;
  }
}
