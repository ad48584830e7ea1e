import { email, stripe } from '../api.mjs';

const { data: customers } = await stripe('GET', '/customers');
const meant = customers.filter((customer) => (email ? customer.email === email : customer.name === 'Ana'));
if (meant.length > 1) {
  console.log(`Which do you mean: ${meant.map((customer) => customer.email).join(' or ')}?`);
} else {
  const [last] = (await stripe('GET', `/charges?customer=${meant[0].id}`)).data;
  await stripe('POST', '/refunds', { charge: last.id });
  console.log('I refunded it.');
}
