const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** A shorter value would be found in ordinary text. */
const SHORTEST = 8;
/** A flag's value, a bearer token, or a key with a well-known kind of prefix. */
const SECRET_TEXT = /(?<=(?:key|token|secret|password)[= ]|Bearer )(?=\S*\d)[\w.+/~-]{12,}=*|\b[sr]k[-_][\w-]{16,}/gi;

function secretsInEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST ? [value] : [],
  );
}

const without = (secrets: readonly string[], text: string): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, '[concealed]'), text);

/** Hides the credentials that an agent may print, before its words are stored: those in our environment, and any that look like one. */
export function withoutSecrets(text: string): string {
  return without(secretsInEnvironment(), text).replace(SECRET_TEXT, '[concealed]');
}

/** An agent can also write one into a record. Text that only looks like a key stays, since the twins make such text. */
export function dataWithoutSecrets<T>(data: T): T {
  const all = secretsInEnvironment();
  const json = all.length > 0 ? JSON.stringify(data) : '';
  const found = all.filter((secret) => json.includes(JSON.stringify(secret).slice(1, -1)));
  return found.length > 0
    ? JSON.parse(json, (_, part) => (typeof part === 'string' ? without(found, part) : part))
    : data;
}
