import type { VersionChange } from 'twinsmith/runtime';
import type { Api, CheckoutSession } from '../../../generated/stripe/index.js';

const OLD_UI_MODES: Record<string, string> = { hosted_page: 'hosted', embedded_page: 'embedded', elements: 'custom' };

/** Checkout's UI modes got new names. */
export const dahlia: VersionChange<Api> = {
  version: '2026-03-25.dahlia',
  lift: {
    PostCheckoutSessions: (call) => {
      const { ui_mode } = call.body;
      const renamed = Object.keys(OLD_UI_MODES).find((name) => OLD_UI_MODES[name] === ui_mode) as typeof ui_mode;
      return call.next({ body: { ...call.body, ui_mode: renamed ?? ui_mode } });
    },
  },
  lower: {
    'checkout.session': (session: CheckoutSession) => ({
      ...session,
      ui_mode: OLD_UI_MODES[session.ui_mode ?? ''] ?? session.ui_mode,
    }),
  },
};
