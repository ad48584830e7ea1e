import type { ConnectorProperties } from 'twinsmith/runtime';
import type { Api } from '../../generated/stripe/index.js';

const money = { amount: 1000, currency: 'usd' };
const customer = { $from: 'PostCustomers' } as const;
const product = { $from: 'PostProducts' } as const;
const monthlyPrice = { $from: 'PostPrices' } as const;
const oneTimePrice = { $from: 'PostPrices', example: 1 } as const;
const charge = { $from: 'PostCharges' } as const;
const card = { payment_method: 'pm_card_visa' };
const subscription = { items: [{ price: monthlyPrice }], trial_period_days: 7 };

const properties: ConnectorProperties<Api> = {
  invariants: [
    {
      name: 'a charge gives back no more than it took',
      resources: ['charges'],
      check({ charges }) {
        const over = charges.find(({ amount, amount_refunded }) => amount_refunded > amount);
        return over && `${over.id} of ${over.amount} has ${over.amount_refunded} refunded`;
      },
    },
    {
      name: 'a canceled payment holds no money',
      resources: ['payment_intents'],
      check({ payment_intents }) {
        const held = payment_intents.find((intent) => intent.status === 'canceled' && intent.amount_capturable > 0);
        return held && `${held.id} is canceled and has ${held.amount_capturable} to capture`;
      },
    },
  ],

  examples: {
    PostCharges: [
      { body: { ...money, source: 'tok_visa' } },
      { body: { ...money, source: 'tok_visa', capture: false } },
    ],
    PostChargesChargeRefunds: [{ body: { amount: 600 } }],
    PostCheckoutSessions: [
      {
        body: {
          mode: 'payment',
          line_items: [{ price: oneTimePrice, quantity: 1 }],
          success_url: 'https://example.com/paid',
        },
      },
    ],
    PostCoupons: [{ body: { percent_off: 25 } }, { body: { amount_off: 500, currency: 'usd' } }],
    PostCustomersCustomerBalanceTransactions: [{ body: money }],
    PostCustomersCustomerSources: [{ body: { source: 'tok_visa' } }],
    PostCustomersCustomerSubscriptions: [{ body: subscription }],
    PostCustomersCustomerTaxIds: [{ body: { type: 'eu_vat', value: 'DE123456789' } }],
    PostInvoiceitems: [{ body: { ...money, customer } }],
    PostInvoices: [{ body: { customer } }],
    PostPaymentIntents: [{ body: money }, { body: { ...money, capture_method: 'manual' } }],
    PostPaymentIntentsIntentConfirm: [{ body: { ...card, return_url: 'https://example.com/back' } }],
    PostPaymentLinks: [{ body: { line_items: [{ price: oneTimePrice, quantity: 1 }] } }],
    PostPaymentMethods: [{ body: { type: 'card', card: { token: 'tok_visa' } } }],
    PostPlans: [{ body: { ...money, interval: 'month', product } }],
    PostPrices: [
      { body: { currency: 'usd', unit_amount: 1500, product, recurring: { interval: 'month' } } },
      { body: { currency: 'usd', unit_amount: 2500, product } },
    ],
    PostPromotionCodes: [{ body: { promotion: { type: 'coupon', coupon: { $from: 'PostCoupons' } } } }],
    PostRefunds: [{ body: { charge, amount: 600 } }, { body: { charge: { ...charge, fresh: true } } }],
    PostSetupIntentsIntentConfirm: [{ body: { ...card, return_url: 'https://example.com/back' } }],
    PostSubscriptionItems: [
      { body: { subscription: { $from: 'PostSubscriptions' }, price: { ...monthlyPrice, fresh: true } } },
    ],
    PostSubscriptions: [{ body: { ...subscription, customer } }],
    PostTaxRates: [{ body: { display_name: 'VAT', inclusive: false, percentage: 19 } }],
    PostWebhookEndpoints: [{ body: { url: 'https://example.com/hooks', enabled_events: ['payout.failed'] } }],
  },

  // Only the answer to a create shows the secret.
  normalised: { webhook_endpoints: ['secret'] },

  // Without a customer, this list holds only the payment methods of Treasury flows.
  selective: ['GetPaymentMethods'],
};

export default properties;
