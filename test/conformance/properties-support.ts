// A small payments service. Its one rule, that refunds stay within the charge, is a handler that a test can leave out.
const text = { type: 'string' };
const integer = { type: 'integer', minimum: 1 };
const object = (properties, required?) => ({ type: 'object', properties, required });
const list = ($ref) => ({
  query: object({ limit: integer, after: text }),
  response: object({ data: { type: 'array', items: { $ref } }, more: { type: 'boolean' } }, ['data', 'more']),
});
const paging = { limit: 'limit', after: 'after', hasMore: ['more'] };
const operation = (method, path, kind, resource, rest = {}) => ({
  method,
  path,
  risk: method === 'GET' ? 'read' : 'write',
  bodyType: method === 'POST' ? 'json' : undefined,
  behaviour: { kind, resource, id: path.includes('{id}') ? 'id' : undefined, ...rest },
});
const resource = (noun, schema, rest = {}) => ({
  noun,
  schema,
  id: { field: 'id', namedBy: 'server', format: 'token', prefix: `${noun}_` },
  ...rest,
});
const charge = { $ref: 'Charge' };

export const refundRule = {
  createRefund: (call) => {
    const { amount } = call.records.charges.require(call.body.charge, 'charge');
    const earlier = call.records.refunds.list({ charge: call.body.charge });
    if (earlier.reduce((sum, refund) => sum + refund.amount, call.body.amount) > amount) throw call.error('too_much');
    return call.next();
  },
};

export const till = {
  definition: {
    format: 1,
    name: 'till',
    apiVersion: '1',
    hosts: ['till.example'],
    auth: { schemes: [{ type: 'bearer' }] },
    conventions: { strict: true, newestFirst: true, idempotency: { header: 'Idempotency-Key', methods: ['POST'] } },
    errors: {
      envelope: { error: { code: '{{kind}}', message: '{{message}}', param: '{{param}}' } },
      kinds: {},
      codes: { too_much: {} },
    },
    machines: {
      charges: {
        field: 'status',
        states: ['open', 'paid', 'void'],
        initial: 'open',
        transitions: { pay: { from: ['open'], to: ['paid'] }, void: { from: ['open'], to: ['void'] } },
      },
    },
    resources: {
      charges: resource('charge', 'Charge'),
      refunds: resource('refund', 'Refund', { references: { charge: { resources: ['charges'], checked: true } } }),
    },
    operations: {
      createCharge: operation('POST', '/charges', 'create', 'charges'),
      listCharges: operation('GET', '/charges', 'list', 'charges', { output: ['data'], paging }),
      getCharge: operation('GET', '/charges/{id}', 'read', 'charges'),
      updateCharge: operation('POST', '/charges/{id}', 'update', 'charges'),
      payCharge: operation('POST', '/charges/{id}/pay', 'action', 'charges', { transition: 'pay' }),
      voidCharge: operation('POST', '/charges/{id}/void', 'action', 'charges', { transition: 'void' }),
      deleteCharge: operation('DELETE', '/charges/{id}', 'delete', 'charges'),
      createRefund: operation('POST', '/refunds', 'create', 'refunds'),
      getRefund: operation('GET', '/refunds/{id}', 'read', 'refunds'),
    },
    schemas: {
      components: {
        Charge: object({ id: text, amount: integer, note: text, status: text }, ['id', 'amount', 'status']),
        Refund: object({ id: text, amount: integer, charge: text }, ['id', 'amount', 'charge']),
      },
      operations: {
        createCharge: { body: object({ amount: integer, note: text }, ['amount']), response: charge },
        listCharges: list('Charge'),
        getCharge: { response: charge },
        updateCharge: { body: object({ note: text }), response: charge },
        payCharge: { response: charge },
        voidCharge: { response: charge },
        deleteCharge: { response: charge },
        createRefund: {
          body: object({ charge: text, amount: integer }, ['charge', 'amount']),
          response: { $ref: 'Refund' },
        },
        getRefund: { response: { $ref: 'Refund' } },
      },
    },
  },
  handlers: [refundRule],
};

export const withHandlers = (connector, handlers) => ({
  ...connector,
  handlers: [...(connector.handlers ?? []), handlers],
});

export const withProperties = (connector, properties) => ({
  ...connector,
  properties: async () => ({ default: properties }),
});
