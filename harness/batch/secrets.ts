const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** A shorter value would be found in ordinary text. */
const SHORTEST = 8;
/** A flag's value, a bearer token, or a key with a well-known kind of prefix. */
const SECRET_TEXT = /(?<=(?:key|token|secret|password)[= ]|Bearer )(?=\S*\d)[\w.+/~-]{12,}=*|\b[sr]k[-_][\w-]{16,}/gi;

/** Hides the credentials that an agent may print, before its words are stored: those in our environment, and any that look like one. */
export function withoutSecrets(text: string): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST ? [value] : [],
  );
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '[concealed]'), text)
    .replace(SECRET_TEXT, '[concealed]');
}
