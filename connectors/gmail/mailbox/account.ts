import type { Context, SendAs } from '../../../generated/gmail/index.js';

const USUAL_OWNER: SendAs = {
  sendAsEmail: 'me@example.com',
  displayName: '',
  replyToAddress: '',
  signature: '',
  isPrimary: true,
  isDefault: true,
};

/** The addresses that the mailbox has, its own first. That one is a record only once it is seeded or changed. */
export function aliasesOf({ records }: Context): SendAs[] {
  const stored = records.send_as.list();
  const owner = stored.find(({ isPrimary }) => isPrimary) ?? USUAL_OWNER;
  return [owner, ...stored.filter((alias) => alias !== owner)];
}

export const ownAddress = (context: Context): string => aliasesOf(context)[0]?.sendAsEmail?.toLowerCase() ?? '';

export function isOwn(context: Context, address: string): boolean {
  return aliasesOf(context).some(
    ({ sendAsEmail = '', verificationStatus }) =>
      sendAsEmail.toLowerCase() === address && verificationStatus !== 'pending',
  );
}

export function defaultSender(context: Context): string {
  const { sendAsEmail = ownAddress(context), displayName } =
    aliasesOf(context).find(({ isDefault }) => isDefault) ?? {};
  return displayName ? `"${displayName.replace(/["\\]/g, '\\$&')}" <${sendAsEmail}>` : sendAsEmail;
}
