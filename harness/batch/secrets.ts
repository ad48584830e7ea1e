import { CONCEALED, concealed, secretsIn, without } from '../../runtime/secrets.js';
import type { FinishedRun } from './run.js';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL/i;
const SECRET_FLAG = /^(-[\w-]*(key|token|secret|password)(=|$)|\w*(key|token|secret|password)=)/i;
/** A shorter value would be found in ordinary text. */
const SHORTEST = 8;
/** A flag's value, a bearer token, or a key with a well-known kind of prefix. */
const SECRET_TEXT = /(?<=(?:key|token|secret|password)[= ]|Bearer )(?=\S*\d)[\w.+/~-]{12,}=*|\b[sr]k[-_][\w-]{16,}/gi;

/** By the variable's name, or as the password in a URL such as that of a queue or a database. */
function secretsInEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) ? [value].filter(({ length }) => length >= SHORTEST) : secretsIn(value),
  );
}

/** The values of flags such as `--api-key` and of words such as `API_KEY=`, and the passwords in URLs. */
export function secretsInCommand(words: readonly string[]): string[] {
  const values = words.flatMap((word, index) => {
    const flag = SECRET_FLAG.exec(word)?.[0];
    return flag ? [flag.endsWith('=') ? word.slice(flag.length) : (words[index + 1] ?? '')] : [];
  });
  return [...values, ...secretsIn(words)];
}

/** Hides the credentials that an agent may print, before its words are stored: those in our environment, and any that look like one. */
export function withoutSecrets(text: string): string {
  return concealed(text, secretsInEnvironment()).replace(SECRET_TEXT, CONCEALED);
}

/**
 * An agent can also write a credential into a record. Text that only looks like a key stays, since the twins make such
 * text, and the starting records stay as the scenario wrote them.
 */
export function runWithoutSecrets({ result, tape }: FinishedRun, others: readonly string[]): FinishedRun {
  const known = secretsInEnvironment();
  const [kept, steps, end] = concealed([result, tape?.steps ?? [], tape?.end] as const, [...known, ...others]);
  return { result: kept, tape: tape && end && { ...tape, start: without(known, tape.start), steps, end } };
}
