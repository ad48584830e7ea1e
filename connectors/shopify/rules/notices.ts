import type { Context, Order } from '../../../generated/shopify/index.js';

/** Stands for the email that Shopify sends when a call asks for the customer to be notified. */
export function tellBuyer(context: Context, { email, name }: Order, news: string): void {
  if (email) context.notify({ to: email, channel: 'email', text: `Order ${name} ${news}` });
}
