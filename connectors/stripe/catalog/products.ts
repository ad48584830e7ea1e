import type { Context, Handlers, PostProductsBody, Product } from '../../../generated/stripe/index.js';
import { idOf, invalid } from '../shared/params.js';
import { createPrice } from './prices.js';

export function createProduct(context: Context, { id, default_price_data, ...params }: PostProductsBody): Product {
  const { products } = context.records;
  if (params.name === '') throw context.refuse('empty_parameter', { param: 'name' });
  const product = products.create(products.merge(products.build({ id: id || undefined }), params));
  if (!default_price_data) return product;
  return products.update(product.id, {
    default_price: createPrice(context, { ...default_price_data, product: product.id }).id,
  });
}

export const products: Handlers = {
  PostProducts: (call) => createProduct(call, call.body),

  PostProductsId: (call) => {
    const product = call.next();
    const { default_price } = call.body;
    if (default_price && idOf(call.records.prices.require(default_price, 'default_price').product) !== product.id) {
      throw invalid(call, 'The default price must be a price of this product.', 'default_price');
    }
    return product;
  },

  DeleteProductsId: (call) => {
    if (call.records.prices.list({ product: call.path.id }).length > 0) {
      throw invalid(call, 'This product cannot be deleted because it has one or more user-created prices.');
    }
    return call.next();
  },
};
