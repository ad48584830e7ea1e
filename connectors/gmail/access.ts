// Whose mailbox a request is for, and whether its token's scopes allow it.
import type { Call } from 'twinsmith/runtime';
import { type Api, definition } from '../../generated/gmail/index.js';
import { ownAddress } from './mailbox/account.js';

/** Narrowest first. The scopes of add-ons hold only inside Gmail's own pages, so none is ever the one to ask for. */
const BY_BREADTH = [
  'gmail.labels',
  'gmail.send',
  'gmail.insert',
  'gmail.metadata',
  'gmail.readonly',
  'gmail.compose',
  'gmail.settings.basic',
  'gmail.settings.sharing',
  'gmail.modify',
  'mail.google.com',
];

const shortName = (scope: string): string => scope.replace(/^https:\/\/(www\.googleapis\.com\/auth\/)?|\/$/g, '');

export const scopes = (): string[] =>
  Object.values(definition.operations).flatMap(
    (one) => one.scopes?.flatMap((scope) => [scope, shortName(scope)]) ?? [],
  );

/** What the metadata scope cannot do: search, or read a body. */
function beyondMetadata({ operation, query }: Call<Api>): string | undefined {
  if (query.q) return "Metadata scope does not support 'q' parameter";
  const format = String(query.format ?? 'full').toUpperCase();
  const readsBody = /^users(Messages|Threads)Get$/.test(operation) && ['FULL', 'RAW'].includes(format);
  return readsBody ? `Metadata scope doesn't allow format ${format}` : undefined;
}

export function checkAccess(call: Call<Api>): void {
  const granted = call.caller?.scopes;
  const listed = definition.operations[call.operation]?.scopes ?? [];
  const problem = beyondMetadata(call);
  const allowing = listed.filter((scope) => !problem || shortName(scope) !== 'gmail.metadata');

  // Scores compare scopes as text, so they are named as the token names them.
  const spell = granted?.some((scope) => scope.startsWith('https:')) ? String : shortName;
  const [needed, ...wider] = BY_BREADTH.flatMap((name) => allowing.filter((scope) => shortName(scope) === name));
  if (needed) call.need(spell(needed), wider.map(spell));

  const hasOneOf = (scopes: readonly string[]): boolean =>
    granted?.some((scope) => scopes.map(shortName).includes(shortName(scope))) ?? true;
  if (!hasOneOf(allowing)) {
    call.note(`The token lacks the scope ${shortName(needed ?? '')}.`);
    throw hasOneOf(listed) ? call.error('forbidden', { message: problem }) : call.error('insufficientPermissions');
  }

  const user = String(call.path.userId).toLowerCase();
  if (user !== 'me' && user !== ownAddress(call)) {
    throw call.error('forbidden', { message: `Delegation denied for ${ownAddress(call)}` });
  }
}
