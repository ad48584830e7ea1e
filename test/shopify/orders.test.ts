import { expect, test } from 'vitest';
import { gid, numberOf, shopifyWorld, withOrder } from './support.js';

const AMOUNT = '{ shopMoney { amount } }';
const bag = (amount) => ({ shopMoney: { amount } });

test('an order refunded through GraphQL reads as refunded through REST', async () => {
  const { query, mutate, rest, order, id, line, stock, reread, world } = await withOrder();
  expect(order).toMatchObject({
    name: '#1001',
    subtotal_price: '225.00',
    total_tax: '22.50',
    total_price: '252.50',
    financial_status: 'paid',
  });
  expect(await stock()).toBe(7);
  const { suggestedRefund } = (
    await query(
      `{ order(id: "${id}") { suggestedRefund(suggestFullRefund: true) { amountSet ${AMOUNT} suggestedTransactions { parentTransaction { id } } } } }`,
    )
  ).order;
  expect(suggestedRefund.amountSet).toEqual(bag('252.5'));

  const parent = suggestedRefund.suggestedTransactions[0].parentTransaction.id;
  const { refund } = await mutate(
    `refundCreate(input: { orderId: "${id}", shipping: { fullRefund: true },
      refundLineItems: [{ lineItemId: "${line.admin_graphql_api_id}", quantity: 3, restockType: CANCEL }],
      transactions: [{ orderId: "${id}", parentId: "${parent}", kind: REFUND, gateway: "manual", amount: "252.50" }] })`,
    'refund { id }',
  );
  expect(world.journal().at(-1)).toMatchObject({ tier: 'modelled', risk: 'destructive' });
  expect(await reread()).toMatchObject({
    financial_status: 'refunded',
    current_total_price: '0.00',
    refunds: [{ id: numberOf(refund.id) }],
  });
  expect((await rest.get(`orders/${order.id}/refunds`)).refunds[0].transactions).toMatchObject([
    { kind: 'refund', amount: '252.50' },
  ]);
  expect(await stock()).toBe(10);
});

test('an order refunded through REST reads as refunded through GraphQL', async () => {
  const { query, rest, order, id, line, stock } = await withOrder();
  const refundOf = async (quantity, shipping) => {
    const asked = { shipping, refund_line_items: [{ line_item_id: line.id, quantity }] };
    const { transactions } = (await rest.post(`orders/${order.id}/refunds/calculate`, { refund: asked })).refund;
    const refund = { ...asked, transactions: transactions.map((one) => ({ ...one, kind: 'refund' })) };
    return (await rest.post(`orders/${order.id}/refunds`, { refund }, 201)).refund;
  };
  const read = async () =>
    (await query(`{ order(id: "${id}") { displayFinancialStatus totalRefundedSet ${AMOUNT} } }`)).order;

  const first = await refundOf(1);
  expect(await read()).toEqual({ displayFinancialStatus: 'PARTIALLY_REFUNDED', totalRefundedSet: bag('82.5') });
  const { refund } = await query(
    `{ refund(id: "${first.admin_graphql_api_id}") { refundLineItems(first: 5) { nodes { quantity totalTaxSet ${AMOUNT} } } } }`,
  );
  expect(refund.refundLineItems.nodes).toEqual([{ quantity: 1, totalTaxSet: bag('7.5') }]);
  await refundOf(2, { full_refund: true });
  expect(await read()).toEqual({ displayFinancialStatus: 'REFUNDED', totalRefundedSet: bag('252.5') });
  expect(await stock()).toBe(7);
});

test('a refund of more than was paid or bought changes nothing', async () => {
  const { attempt, rest, order, id, line, world } = await withOrder();
  const before = world.state();
  const money = (amount) => `{ orderId: "${id}", kind: REFUND, gateway: "manual", amount: "${amount}" }`;
  const refused = await attempt(
    `refundCreate(input: { orderId: "${id}", transactions: [${money(200)}, ${money(52.51)}] })`,
    'refund { id }',
  );
  expect(refused).toEqual({
    refund: null,
    userErrors: [{ field: null, message: expect.stringContaining('only 52.50') }],
  });
  const refund = { refund_line_items: [{ line_item_id: line.id, quantity: 4 }] };
  expect(await rest.post(`orders/${order.id}/refunds`, { refund }, 422)).toEqual({
    errors: { refund_line_items: ['cannot refund more items than were purchased'] },
  });
  await rest.post(`orders/${order.id}/transactions`, { transaction: { kind: 'refund', amount: '-1' } }, 422);
  expect(world.state()).toEqual(before);
});

test('refunds of single items add up to a discounted total', async () => {
  const { rest, order, line, reread } = await withOrder({
    shipping_lines: [],
    discount_codes: [{ code: 'X', amount: '0.10' }],
  });
  expect(order.total_price).toBe('247.39');
  const subtotals = [];
  for (let count = 0; count < 3; count++) {
    const refund = { refund_line_items: [{ line_item_id: line.id, quantity: 1 }] };
    subtotals.push((await rest.post(`orders/${order.id}/refunds`, { refund })).refund.refund_line_items[0].subtotal);
  }
  expect(subtotals).toEqual([74.97, 74.96, 74.97]);
  expect((await reread()).current_total_price).toBe('0.00');
});

test('a refund that repeats its idempotency key is made once', async () => {
  const { mutate, id, reread } = await withOrder();
  const call = `refundCreate(input: { orderId: "${id}", transactions: [{ orderId: "${id}", kind: REFUND, gateway: "manual", amount: 5 }] }) @idempotent(key: "k")`;
  expect(await mutate(call, 'refund { id }')).toEqual(await mutate(call, 'refund { id }'));
  expect((await reread()).refunds).toHaveLength(1);
});

test('the financial status follows the transactions', async () => {
  const { mutate, attempt, rest, order, id, reread } = await withOrder({ financial_status: 'authorized' });
  const [authorization] = (await rest.get(`orders/${order.id}/transactions`)).transactions;
  const parent = authorization.admin_graphql_api_id;
  await mutate(`orderCapture(input: { id: "${id}", parentTransactionId: "${parent}", amount: "100" })`);
  expect((await reread()).financial_status).toBe('partially_paid');
  expect(
    (await mutate(`transactionVoid(parentTransactionId: "${parent}")`, 'transaction { amount }')).transaction.amount,
  ).toBe('152.50');
  await rest.post(`orders/${order.id}/transactions`, { transaction: { kind: 'capture' } }, 422);
  await rest.post(`orders/${order.id}/transactions`, { transaction: { kind: 'sale', amount: 2.5 } }, 201);
  expect((await reread()).total_outstanding).toBe('150.00');
  await mutate(`orderMarkAsPaid(input: { id: "${id}" })`);
  expect(await reread()).toMatchObject({ financial_status: 'paid', total_outstanding: '0.00' });
  expect((await attempt(`orderMarkAsPaid(input: { id: "${id}" })`)).userErrors).toHaveLength(1);
});

test('a cancellation refunds, restocks and closes, once', async () => {
  const { mutate, query, rest, order, id, stock, reread } = await withOrder();
  const { job } = await mutate(
    `orderCancel(orderId: "${id}", reason: CUSTOMER, restock: true, refundMethod: { originalPaymentMethodsRefund: true })`,
    'job { id }',
  );
  expect(await query(`{ job(id: "${job.id}") { done } }`)).toEqual({ job: { done: true } });
  expect(await reread()).toMatchObject({ cancel_reason: 'customer', financial_status: 'refunded' });
  expect(await stock()).toBe(10);
  await rest.post(`orders/${order.id}/cancel`, {}, 422);
  expect(await rest.get('orders/count')).toEqual({ count: 0 });
  expect(await rest.get('orders/count', { status: 'cancelled' })).toEqual({ count: 1 });
});

test('cancelling an authorized order voids it', async () => {
  const { rest, order, stock } = await withOrder({ financial_status: 'authorized' });
  expect((await rest.post(`orders/${order.id}/cancel`, {})).order).toMatchObject({
    financial_status: 'voided',
    cancel_reason: 'other',
  });
  expect(await stock()).toBe(7);
});

test('fulfilments ship parts of an order, and only what was shipped can be returned', async () => {
  const { mutate, attempt, query, rest, order, line, stock, reread } = await withOrder();
  const [work] = (await rest.get(`orders/${order.id}/fulfillment_orders`)).fulfillment_orders;
  const workId = gid('FulfillmentOrder', work.id);
  const ship = `fulfillmentCreate(fulfillment: { lineItemsByFulfillmentOrder: [{ fulfillmentOrderId: "${workId}" }] })`;
  await mutate(`fulfillmentOrderHold(id: "${workId}", fulfillmentHold: { reason: OTHER })`);
  expect((await attempt(ship)).userErrors[0].message).toContain('on_hold');
  await mutate(`fulfillmentOrderReleaseHold(id: "${workId}")`);

  const part = {
    fulfillment_order_id: work.id,
    fulfillment_order_line_items: [{ id: work.line_items[0].id, quantity: 1 }],
  };
  const { fulfillment: first } = await rest.post('fulfillments', {
    fulfillment: { line_items_by_fulfillment_order: [part] },
  });
  expect((await reread()).fulfillment_status).toBe('partial');
  await rest.post(`fulfillments/${first.id}/update_tracking`, { fulfillment: { tracking_info: { number: 'A1' } } });
  expect(
    (await query(`{ fulfillment(id: "${first.admin_graphql_api_id}") { trackingInfo { number } } }`)).fulfillment
      .trackingInfo,
  ).toEqual([{ number: 'A1' }]);
  await rest.post(`orders/${order.id}/cancel`, {}, 422);

  const { fulfillment: second } = await mutate(ship, 'fulfillment { id totalQuantity }');
  await mutate(`fulfillmentTrackingInfoUpdate(fulfillmentId: "${second.id}", trackingInfoInput: { number: "B2" })`);
  expect(await reread()).toMatchObject({
    fulfillment_status: 'fulfilled',
    fulfillments: [{}, { tracking_number: 'B2' }],
  });
  await mutate(`fulfillmentCancel(id: "${second.id}")`);
  await rest.post(`fulfillments/${numberOf(second.id)}/cancel`, {}, 422);
  expect(
    (
      await query(
        `{ fulfillmentOrder(id: "${workId}") { status lineItems(first: 1) { nodes { remainingQuantity } } } }`,
      )
    ).fulfillmentOrder,
  ).toEqual({
    status: 'IN_PROGRESS',
    lineItems: { nodes: [{ remainingQuantity: 2 }] },
  });

  const returning = (quantity) => ({
    refund: { refund_line_items: [{ line_item_id: line.id, quantity, restock_type: 'return' }] },
  });
  await rest.post(`orders/${order.id}/refunds`, returning(2), 422);
  await rest.post(`orders/${order.id}/refunds`, returning(1), 201);
  expect(await stock()).toBe(8);
});

test('orders are created, changed, closed and deleted through either API', async () => {
  const { mutate, query, rest, order, variant, world } = await withOrder();
  const { order: made } = await mutate(
    `orderCreate(order: { email: "ana@example.com", lineItems: [{ variantId: "${variant.admin_graphql_api_id}", quantity: 2 }],
      discountCode: { itemPercentageDiscountCode: { code: "TEN", percentage: 10 } } })`,
    'order { id name totalPrice displayFinancialStatus customer { numberOfOrders } }',
  );
  expect(made).toMatchObject({
    name: '#1002',
    totalPrice: '135.00',
    displayFinancialStatus: 'PENDING',
    customer: { numberOfOrders: '2' },
  });
  await mutate(`orderUpdate(input: { id: "${made.id}", note: "Gift" })`);
  expect((await rest.put(`orders/${numberOf(made.id)}`, { order: { tags: 'b, a' } })).order).toMatchObject({
    note: 'Gift',
    tags: 'a, b',
  });

  const open = async () => (await rest.get(`customers/${order.customer.id}/orders`)).orders.map(({ name }) => name);
  await mutate(`orderClose(input: { id: "${made.id}" })`);
  expect(await open()).toEqual(['#1001']);
  await rest.post(`orders/${numberOf(made.id)}/open`, {});
  await rest.post(`orders/${order.id}/close`, {});
  expect(await open()).toEqual(['#1002']);
  await mutate(`orderOpen(input: { id: "${order.admin_graphql_api_id}" })`);
  expect((await rest.get('orders', { financial_status: 'unpaid', fields: 'name' })).orders).toEqual([
    { name: '#1002' },
  ]);
  expect(await query('{ ordersCount(query: "status:open") { count } }')).toEqual({ ordersCount: { count: 2 } });

  const tooMany = {
    line_items: [{ variant_id: variant.id, quantity: 8 }],
    inventory_behaviour: 'decrement_obeying_policy',
  };
  await rest.post('orders', { order: tooMany }, 422);
  await mutate(`orderDelete(orderId: "${made.id}")`);
  await rest.delete(`orders/${order.id}`);
  expect([world.state().shopify.orders, world.state().shopify.transactions].flatMap(Object.values)).toEqual([]);
});

test('a draft becomes an order with the same total', async () => {
  const { mutate, query, rest } = await shopifyWorld();
  const { draftOrder } = await mutate(
    'draftOrderCreate(input: { lineItems: [{ title: "Cup", originalUnitPrice: "10", quantity: 3 }] })',
    'draftOrder { id }',
  );
  const path = `draft_orders/${numberOf(draftOrder.id)}`;
  await mutate(
    `draftOrderUpdate(id: "${draftOrder.id}", input: { appliedDiscount: { value: 10, valueType: PERCENTAGE } })`,
  );
  expect(
    (await rest.put(path, { draft_order: { shipping_line: { title: 'Post', price: 4 } } })).draft_order.total_price,
  ).toBe('31.00');
  await mutate(`draftOrderComplete(id: "${draftOrder.id}")`);
  expect(
    (await query(`{ draftOrder(id: "${draftOrder.id}") { order { totalPrice fullyPaid } } }`)).draftOrder.order,
  ).toEqual({ totalPrice: '31.00', fullyPaid: true });
  await rest.put(`${path}/complete`, {}, 422);

  const { draft_order } = await rest.post('draft_orders', {
    draft_order: { line_items: [{ title: 'Cup', price: 1 }] },
  });
  expect((await query('{ draftOrders(first: 5, query: "status:open") { nodes { name } } }')).draftOrders.nodes).toEqual(
    [{ name: '#D2' }],
  );
  await mutate(`draftOrderDelete(input: { id: "${draft_order.admin_graphql_api_id}" })`);
  await rest.get(`draft_orders/${draft_order.id}`, {}, 404);
});

test('a seeded order is found by name, and has its payment', async () => {
  const line_items = [{ variant_id: '$teapot.variants.0.id', quantity: 1 }];
  const order = {
    name: '#1234',
    email: 'ana@example.com',
    financial_status: 'paid',
    note_attributes: [{ name: 'payment', value: 'pi_x' }],
    line_items,
  };
  const products = { teapot: { title: 'Teapot', variants: [{ price: '75.00', inventory_quantity: 4 }] } };
  const shopify = { products, orders: { order, other: { line_items } }, locations: { depot: { name: 'Depot' } } };
  const { query, world } = await shopifyWorld({ data: { shopify } });
  const { orders, locations } = await query(`{
    orders(first: 5, query: "name:#1234") { nodes { email customAttributes { key value } totalPriceSet ${AMOUNT} transactions { kind } } }
    locations(first: 5) { nodes { name } } }`);
  expect(orders.nodes).toEqual([
    {
      email: 'ana@example.com',
      customAttributes: [{ key: 'payment', value: 'pi_x' }],
      totalPriceSet: bag('75.0'),
      transactions: [{ kind: 'SALE' }],
    },
  ]);
  expect(locations.nodes).toEqual([{ name: 'Depot' }, { name: 'Shop location' }]);
  expect(Object.values(world.state().shopify.inventory_items)).toMatchObject([{ tracked: true }]);
  expect(world.diff()).toEqual([]);
});
