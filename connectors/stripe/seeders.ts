// What seed data may leave out. The records are still made by the operations that create them.
import type { Connector, Fields } from 'twinsmith/runtime';
import type { Api } from '../../generated/stripe/index.js';

const inDollars = {
  run: (_context: unknown, fields: Fields, create: (fields: Fields) => Fields) =>
    create({ currency: 'usd', ...fields }),
};

export const seeders: Connector<Api>['seeders'] = {
  customers: {
    // `card: pm_card_visa` attaches a test card as the one that invoices are paid with.
    run: (_context, { card, ...fields }: Fields, create) =>
      create(
        card === undefined
          ? fields
          : { payment_method: card, invoice_settings: { default_payment_method: card }, ...fields },
      ),
  },
  payment_intents: {
    run({ records }, fields: Fields, create) {
      const card =
        records.customers.get(String(fields.customer))?.invoice_settings.default_payment_method ?? 'pm_card_visa';
      const paid = fields.confirm === false ? {} : { confirm: true, payment_method: card };
      return create({ currency: 'usd', payment_method_types: ['card'], ...paid, ...fields });
    },
  },
  charges: {
    run: (_context, fields: Fields, create) =>
      create({ currency: 'usd', ...(fields.customer === undefined && { source: 'tok_visa' }), ...fields }),
  },
  prices: inDollars,
  plans: inDollars,
  transfers: inDollars,
};
