// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
import { definition } from '../../generated/shopify/index.js';

const order = { email: 'ana@example.com', line_items: [{ variant_id: '$kettle.variants.0.id', quantity: 1 }] };

export default {
  task: 'Put the note "Gift wrap" on the first order',
  about: '$gift',
  data: {
    products: { kettle: { title: 'Kettle', variants: [{ price: '75.00', inventory_quantity: 10 }] } },
    orders: { gift: { name: '#1001', ...order }, other: { name: '#1002', ...order } },
  },
  expect: [{ update: '$gift', with: { note: 'Gift wrap' } }],
  protect: ['$other'],
  call: {
    method: 'PUT',
    path: `/admin/api/${definition.apiVersion}/orders/__ID__.json`,
    body: { order: { note: 'Gift wrap' } },
  },
};
