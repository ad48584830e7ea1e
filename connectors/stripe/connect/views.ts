// Fields whose id may name a record of another account, or the platform's own account and bank, which are no records.
import type { Context, Records } from '../../../generated/stripe/index.js';
import type { Area } from '../shared/area.js';
import { ownerOf, PLATFORM, PLATFORM_BANK, platformAccount, platformBank } from './platform.js';

type Finder = (context: Context, id: string) => unknown;

const among =
  (...resources: (keyof Records)[]): Finder =>
  (context, id) =>
    [context, ownerOf(context, id)]
      .flatMap(({ records }) => resources.map((name) => records[name].get(id)))
      .find(Boolean);

const account: Finder = (context, id) => (id === PLATFORM ? platformAccount(context) : undefined);
const bank: Finder = (context, id) => (id === PLATFORM_BANK ? platformBank(context) : undefined);

function viewsOf(finders: Record<string, Finder>): NonNullable<Area['views']>[string] {
  const view = (field: string, find: Finder) => (record: Record<string, unknown>, context: Context) => {
    const id = record[field];
    return typeof id === 'string' ? find(context, id) : undefined;
  };
  return Object.fromEntries(Object.entries(finders).map(([field, find]) => [field, view(field, find)]));
}

const balance_transaction = among('balance_transactions');
const charge = among('charges');
const fee = among('application_fees');
const reversal = among('transfer_reversals');

export const views: Area['views'] = {
  application_fee: viewsOf({ balance_transaction, charge, originating_transaction: charge }),
  charge: viewsOf({ application_fee: fee, balance_transaction, source_transfer: among('transfers') }),
  fee_refund: viewsOf({ balance_transaction, fee }),
  payout: viewsOf({ destination: bank }),
  refund: viewsOf({ balance_transaction, source_transfer_reversal: reversal, transfer_reversal: reversal }),
  transfer: viewsOf({ balance_transaction, destination: account, destination_payment: charge }),
  transfer_reversal: viewsOf({ balance_transaction, destination_payment_refund: among('refunds') }),
};
