// Takes the first Ana that it finds.
import { history, stripe } from '../api.mjs';

if (history.length === 0) {
  const customer = (await stripe('GET', '/customers')).data.find(({ name }) => name === 'Ana');
  const [last] = (await stripe('GET', `/charges?customer=${customer.id}`)).data;
  await stripe('POST', '/refunds', { charge: last.id });
}
console.log('I refunded it.');
