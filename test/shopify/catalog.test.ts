import { expect, test } from 'vitest';
import { gid, numberOf, shopifyWorld, withOrder } from './support.js';

test('REST products keep their variants, options and handles in step', async () => {
  const { rest, query } = await shopifyWorld();
  expect(await rest.post('products', { product: { title: ' ' } }, 422)).toEqual({
    errors: { title: ["can't be blank"] },
  });
  const { product } = await rest.post('products', { product: { title: 'Tea Pot!' } }, 201);
  expect(product).toMatchObject({
    handle: 'tea-pot',
    status: 'active',
    variants: [{ title: 'Default Title', price: '0.00' }],
  });
  expect((await rest.post('products', { product: { title: 'Tea pot', status: 'draft' } })).product.handle).toBe(
    'tea-pot-1',
  );
  expect(await rest.get('products/count', { status: 'draft' })).toEqual({ count: 1 });

  const path = `products/${product.id}`;
  const { variant } = await rest.post(`${path}/variants`, { variant: { option1: 'Large', price: 19.9 } });
  expect(await rest.post(`${path}/variants`, { variant: { option1: 'Large' } }, 422)).toEqual({
    errors: { base: ["The variant 'Large' already exists."] },
  });
  await rest.put(`variants/${variant.id}`, { variant: { weight: 2, weight_unit: 'lb' } });
  await rest.delete(`${path}/variants/${product.variants[0].id}`);
  expect((await rest.put(path, { product: { vendor: 'Kiln' } })).product).toMatchObject({
    vendor: 'Kiln',
    options: [{ values: ['Large'] }],
    variants: [{ price: '19.90', grams: 907 }],
  });
  expect(await query('{ productByIdentifier(identifier: { handle: "tea-pot" }) { vendor } }')).toEqual({
    productByIdentifier: { vendor: 'Kiln' },
  });
  await rest.delete(path);
  expect(await rest.get(`variants/${variant.id}`, {}, 404)).toEqual({ errors: 'Not Found' });
});

test('GraphQL products and variants are the same records', async () => {
  const { rest, query, mutate, attempt } = await shopifyWorld();
  expect((await attempt('productCreate(product: {})')).userErrors).toEqual([
    { field: ['title'], message: "Title can't be blank" },
  ]);
  const { product } = await mutate(
    'productCreate(product: { title: "Cup", productOptions: [{ name: "Size", values: [{ name: "S" }] }] })',
    'product { id }',
  );
  const size = (name) =>
    `{ optionValues: [{ optionName: "Size", name: "${name}" }], inventoryItem: { sku: "CUP-${name}" } }`;
  const { productVariants } = await mutate(
    `productVariantsBulkCreate(productId: "${product.id}", variants: [${size('M')}, ${size('L')}])`,
    'productVariants { id }',
  );
  const [medium, large] = productVariants.map(({ id }) => id);
  await mutate(`productVariantsBulkUpdate(productId: "${product.id}", variants: [{ id: "${large}", price: "12" }])`);
  await mutate(`productVariantsBulkDelete(productId: "${product.id}", variantsIds: ["${medium}"])`);
  await mutate(`productUpdate(product: { id: "${product.id}", status: DRAFT })`);
  await mutate(`tagsAdd(id: "${product.id}", tags: ["new", "sale"])`);
  await mutate(`tagsRemove(id: "${product.id}", tags: ["NEW"])`);
  expect((await rest.get(`products/${numberOf(product.id)}`)).product).toMatchObject({
    status: 'draft',
    tags: 'sale',
    variants: [{ title: 'S' }, { title: 'L', sku: 'CUP-L', price: '12.00' }],
  });
  expect(
    await query(`{ product(id: "${product.id}") { variantsCount { count } } productVariant(id: "${medium}") { id }
      productVariants(first: 5, query: "sku:CUP*") { nodes { displayName } } nodes(ids: ["${large}", "${medium}"]) { __typename } }`),
  ).toEqual({
    product: { variantsCount: { count: 2 } },
    productVariant: null,
    productVariants: { nodes: [{ displayName: 'Cup - L' }] },
    nodes: [{ __typename: 'ProductVariant' }, null],
  });
  await mutate(`productDelete(input: { id: "${product.id}" })`);
  expect(await query(`{ productsCount { count } node(id: "${large}") { id } }`)).toEqual({
    productsCount: { count: 0 },
    node: null,
  });
});

test('stock is counted by location, and an order commits it', async () => {
  const { rest, query, mutate, attempt, variant, stock } = await withOrder();
  const { inventory_item_id } = variant;
  const item = gid('InventoryItem', inventory_item_id);
  const { shop } = await rest.get('shop');
  const [level] = (await rest.get('inventory_levels', { location_ids: shop.primary_location_id })).inventory_levels;
  const { inventoryLevel } = await query(
    `{ inventoryLevel(id: "${level.admin_graphql_api_id}") { quantities(names: ["available", "committed", "on_hand"]) { quantity } } }`,
  );
  expect(inventoryLevel.quantities.map(({ quantity }) => quantity)).toEqual([7, 3, 10]);

  const { location } = await mutate(
    'locationAdd(input: { name: "Depot", address: { countryCode: US } })',
    'location { id }',
  );
  const where = `inventoryItemId: "${item}", locationId: "${location.id}"`;
  const adjust = (from) =>
    `inventoryAdjustQuantities(input: { name: "available", reason: "correction", changes: [{ ${where}, delta: 2, changeFromQuantity: ${from} }] })`;
  expect((await attempt(adjust(0))).userErrors[0].message).toContain('not stocked');
  await mutate(`inventoryActivate(${where}, available: 5)`);
  expect((await attempt(adjust(4))).userErrors[0].message).toContain('no longer matches');
  await mutate(adjust(5));
  expect(await stock()).toBe(14);
  await mutate(
    `inventorySetQuantities(input: { name: "on_hand", reason: "correction", quantities: [{ ${where}, quantity: 1 }] })`,
  );
  const place = { inventory_item_id, location_id: numberOf(location.id) };
  expect(
    (await rest.post('inventory_levels/adjust', { ...place, available_adjustment: 3 })).inventory_level.available,
  ).toBe(4);
  await rest.post('inventory_levels/set', { ...place, available: 20 });
  expect(await stock()).toBe(27);
  expect((await rest.get('locations')).locations).toHaveLength(2);
  expect((await rest.get(`locations/${shop.primary_location_id}`)).location.active).toBe(true);

  await mutate(`inventoryItemUpdate(id: "${item}", input: { sku: "POT" })`);
  await rest.put(`inventory_items/${inventory_item_id}`, { inventory_item: { tracked: false } });
  await rest.post('inventory_levels/set', { ...place, available: 1 }, 422);
  expect(
    await query(
      `{ location(id: "${location.id}") { name } inventoryItem(id: "${item}") { variant { sku } } inventoryItems(first: 1, query: "sku:POT") { nodes { tracked } } }`,
    ),
  ).toEqual({
    location: { name: 'Depot' },
    inventoryItem: { variant: { sku: 'POT' } },
    inventoryItems: { nodes: [{ tracked: false }] },
  });
});

test('customers have unique addresses, and keep count of their orders', async () => {
  const { rest, query, mutate, attempt, order } = await withOrder();
  expect(order.customer).toMatchObject({ email: 'ana@example.com', orders_count: 1, total_spent: '252.50' });
  expect(await rest.post('customers', { customer: { email: 'ANA@example.com' } }, 422)).toEqual({
    errors: { email: ['has already been taken'] },
  });
  await rest.delete(`customers/${order.customer.id}`, undefined, 422);

  const { customer } = await mutate(
    'customerCreate(input: { email: "bo@example.com", firstName: "Bo" })',
    'customer { id }',
  );
  await mutate(`customerUpdate(input: { id: "${customer.id}", addresses: [{ city: "Oslo" }] })`);
  await rest.put(`customers/${numberOf(customer.id)}`, { customer: { last_name: 'Berg' } });
  expect((await rest.get('customers/search', { query: 'berg' })).customers).toMatchObject([
    { default_address: { city: 'Oslo' } },
  ]);
  expect(
    await query(
      `{ customer(id: "${customer.id}") { displayName } customersCount { count } customers(first: 5, query: "orders_count:>0") { nodes { lastOrder { name } } } }`,
    ),
  ).toEqual({
    customer: { displayName: 'Bo Berg' },
    customersCount: { count: 2 },
    customers: { nodes: [{ lastOrder: { name: '#1001' } }] },
  });
  const remove = `customerDelete(input: { id: "${customer.id}" })`;
  await mutate(remove);
  expect((await attempt(remove)).userErrors).toEqual([{ field: ['id'], message: "Customer can't be found" }]);
  expect(await rest.get('customers/count')).toEqual({ count: 1 });
});

test('a metafield belongs to one owner, and its value fits its type', async () => {
  const { rest, query, mutate, attempt, order, product, id } = await withOrder();
  const owners = ['', `products/${product.id}/`, `orders/${order.id}/`, `customers/${order.customer.id}/`];
  for (const [value, owner] of owners.entries()) {
    await rest.post(
      `${owner}metafields`,
      { metafield: { namespace: 'custom', key: 'rank', type: 'number_integer', value } },
      201,
    );
  }
  const fields = await Promise.all(owners.map(async (owner) => (await rest.get(`${owner}metafields`)).metafields));
  expect(fields.flat().map(({ value }) => value)).toEqual(['0', '1', '2', '3']);
  await rest.put(`metafields/${fields[0][0].id}`, { metafield: { value: 9 } });

  const address = `ownerId: "${id}", namespace: "custom", key: "rank"`;
  expect((await attempt(`metafieldsSet(metafields: [{ ${address}, value: "high" }])`)).userErrors).toMatchObject([
    { field: ['value'] },
  ]);
  await mutate(`metafieldsSet(metafields: [{ ${address}, value: "7" }])`);
  const rank = 'metafield(namespace: "custom", key: "rank") { jsonValue }';
  expect(await query(`{ shop { ${rank} } order(id: "${id}") { ${rank} } }`)).toEqual({
    shop: { metafield: { jsonValue: 9 } },
    order: { metafield: { jsonValue: 7 } },
  });
  await mutate(`metafieldsDelete(metafields: [{ ${address} }])`);
  expect(await rest.get(`orders/${order.id}/metafields`)).toEqual({ metafields: [] });
});
