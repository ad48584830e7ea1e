import type { VersionChange } from 'twinsmith/runtime';
import type { Api, CheckoutSession, PostCheckoutSessionsBody } from '../../../generated/stripe/index.js';

const OLD_UI_MODES: Record<string, string> = { hosted_page: 'hosted', embedded_page: 'embedded', elements: 'custom' };

type UiMode = PostCheckoutSessionsBody['ui_mode'];

export function newUiMode(mode: UiMode): UiMode {
  return (Object.keys(OLD_UI_MODES).find((name) => OLD_UI_MODES[name] === mode) as UiMode) ?? mode;
}

/** Checkout's UI modes got new names. */
export const dahlia: VersionChange<Api> = {
  version: '2026-03-25.dahlia',
  lift: {
    PostCheckoutSessions: (call) => call.next({ body: { ...call.body, ui_mode: newUiMode(call.body.ui_mode) } }),
  },
  lower: {
    'checkout.session': (session: CheckoutSession) => ({
      ...session,
      ui_mode: OLD_UI_MODES[session.ui_mode ?? ''] ?? session.ui_mode,
    }),
  },
};
