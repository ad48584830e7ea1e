import * as sdk from '@aws-sdk/client-dynamodb';

const TableName = 'things';
const VALUES = {
  ':s': { S: 'ab' },
  ':t': { S: 'b' },
  ':one': { N: '1' },
  ':n': { N: '2.5' },
  ':big': { N: '12345678901234567890' },
  ':set': { SS: ['a', 'b'] },
  ':few': { SS: ['b', 'c'] },
  ':list': { L: [{ S: 'ab' }, { N: '1' }] },
  ':map': { M: { x: { N: '1' } } },
  ':yes': { BOOL: true },
  ':type': { S: 'N' },
  ':p': { S: 'p1' },
  ':g': { S: 'g1' },
};
const TESTS = [
  ...['n = :one', 'n <> :one', 'n < :n', 'n >= :n', 'n BETWEEN :one AND :n', 'n IN (:one, :big)', 's > :s', '#s = :s'],
  ...[
    'begins_with(s, :s)',
    'contains(s, :t)',
    'contains(tags, :t)',
    'contains(l, :one)',
    'size(l) > :one',
    'size(s) <= :one',
  ],
  ...[
    'attribute_exists(n)',
    'attribute_not_exists(m.x)',
    'attribute_type(n, :type)',
    'm.x = :one',
    'l[0] = :s',
    'ok = :yes',
  ],
];
const UPDATES = {
  SET: [
    'n = :n',
    'n = n + :one',
    'n = if_not_exists(n, :one) - :n',
    '#s = :t',
    'g = :g',
    'l = list_append(l, :list)',
    'l = :list',
    'm = :map',
    'm.y = :s',
    'ok = :yes',
  ],
  REMOVE: ['gone', 'q.x', 'k[0]'],
  ADD: ['hits :one', 'tags :few'],
  DELETE: ['marks :set'],
};
const MALFORMED = ['n = ', 'n == :one', 'status = :s', 'n = :missing', '#missing = :one', 'nonsense(n)', '(n = :one'];

const keyOf = (names) => names.map((AttributeName, place) => ({ AttributeName, KeyType: place ? 'RANGE' : 'HASH' }));

/** Adds just the placeholders that the request's expressions use. */
function withPlaceholders(request) {
  const tokens =
    JSON.stringify(Object.entries(request).filter(([name]) => name.endsWith('Expression'))).match(/[#:]\w+/g) ?? [];
  const values = Object.entries(VALUES).filter(([token]) => tokens.includes(token));
  return {
    TableName,
    ...request,
    ...(values.length > 0 && { ExpressionAttributeValues: Object.fromEntries(values) }),
    ...(tokens.includes('#s') && { ExpressionAttributeNames: { '#s': 's' } }),
  };
}

/** Sets have no order, and a number has several spellings. */
function canonical(value, key) {
  if (key === 'N') return value.replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');
  if (key === 'SS') return [...value].sort();
  if (Array.isArray(value)) return value.map((item) => canonical(item));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, canonical(child, name)]));
}

export const dynamodb = {
  sdk,
  Client: sdk.DynamoDBClient,

  opening: ({ pick }) => [
    [
      'CreateTable',
      {
        TableName,
        BillingMode: 'PAY_PER_REQUEST',
        AttributeDefinitions: Object.entries({ pk: 'S', sk: 'N', g: 'S' }).map(([AttributeName, AttributeType]) => ({
          AttributeName,
          AttributeType,
        })),
        KeySchema: keyOf(['pk', 'sk']),
        GlobalSecondaryIndexes: [
          {
            IndexName: 'by_g',
            KeySchema: keyOf(['g', 'pk']),
            Projection: { ProjectionType: pick('ALL', 'KEYS_ONLY') },
          },
        ],
      },
    ],
  ],

  next({ pick, maybe, some, below, call }) {
    const value = (...tokens) => VALUES[pick(...tokens)];
    const key = (sk = pick('-1', '1', '2.5', '10')) =>
      below(40) ? { pk: { S: pick('p1', 'p1', 'p2') }, sk: { N: sk } } : { pk: { S: 'p1' } };
    const item = (sk) => {
      const fields = {
        n: value(':one', ':n', ':big'),
        s: value(':s', ':t'),
        g: value(':g', ':t'),
        tags: value(':set'),
        marks: value(':set', ':few'),
        l: value(':list'),
        k: value(':list'),
        m: value(':map'),
        q: value(':map'),
        gone: value(':yes'),
      };
      return { ...key(sk), ...Object.fromEntries(Object.entries(fields).filter(() => below(4))) };
    };
    const test = () => pick(...TESTS);
    const condition = () =>
      below(15)
        ? pick(
            test(),
            test(),
            `NOT ${test()}`,
            `${test()} AND ${test()}`,
            `${test()} OR ${test()} AND ${test()}`,
            `(${test()} OR ${test()}) AND NOT ${test()}`,
          )
        : pick(...MALFORMED);
    const update = () =>
      ['SET', ...(maybe([pick('REMOVE', 'ADD', 'ADD', 'DELETE')]) ?? [])]
        .slice(below(2) * -1)
        .map((verb) => `${verb} ${pick(...UPDATES[verb])}`)
        .join(' ');
    const guarded = (request) => withPlaceholders({ ...request, ConditionExpression: maybe(condition(), 3) });
    const projection = () => ({ ProjectionExpression: maybe(pick('n, #s', 'm.x, l[1]', 'pk, tags'), 4) });
    const distinct = (make) => some(3, (index) => make(['1', '2.5', '10'][index]));
    const range = () => pick('', '', ' AND sk > :one', ' AND sk <= :n', ' AND sk BETWEEN :one AND :n', ' AND n = :one');
    return call({
      PutItem: [8, () => guarded({ Item: item(), ReturnValues: maybe('ALL_OLD') })],
      GetItem: [4, () => withPlaceholders({ Key: key(), ...projection() })],
      UpdateItem: [
        10,
        () =>
          guarded({
            Key: key(),
            UpdateExpression: update(),
            ReturnValues: pick('NONE', 'ALL_OLD', 'ALL_NEW', 'ALL_NEW', 'UPDATED_NEW'),
          }),
      ],
      DeleteItem: [2, () => guarded({ Key: key(), ReturnValues: maybe('ALL_OLD') })],
      Query: [
        8,
        () =>
          withPlaceholders(
            below(4)
              ? {
                  KeyConditionExpression: `pk = :p${range()}`,
                  FilterExpression: maybe(condition()),
                  Limit: maybe(pick(1, 2, 3)),
                  ScanIndexForward: maybe(false),
                  ...pick({}, {}, projection(), { Select: 'COUNT' }),
                }
              : { IndexName: 'by_g', KeyConditionExpression: 'g = :g' },
          ),
      ],
      Scan: [4, () => withPlaceholders({ FilterExpression: maybe(condition()) })],
      BatchWriteItem: [
        2,
        () => ({
          RequestItems: {
            [TableName]: distinct((sk) =>
              pick({ PutRequest: { Item: item(sk) } }, { DeleteRequest: { Key: key(sk) } }),
            ),
          },
        }),
      ],
      BatchGetItem: [1, () => ({ RequestItems: { [TableName]: { Keys: distinct(key) } } })],
      TransactWriteItems: [
        3,
        () => ({
          TransactItems: distinct((sk) =>
            pick(
              { Put: guarded({ Item: item(sk) }) },
              { Update: guarded({ Key: key(sk), UpdateExpression: 'ADD hits :one' }) },
              { Delete: guarded({ Key: key(sk) }) },
              { ConditionCheck: withPlaceholders({ Key: key(sk), ConditionExpression: test() }) },
            ),
          ),
        }),
      ],
      TransactGetItems: [1, () => ({ TransactItems: distinct((sk) => ({ Get: { TableName, Key: key(sk) } })) })],
      DescribeTable: [1, () => ({ TableName: pick(TableName, 'absent') })],
    });
  },

  sent: (input) => input,

  compared(operation, { ConsumedCapacity, ItemCollectionMetrics, ...output }, _own, input) {
    const table = output.Table ?? output.TableDescription;
    if (table) return { keys: table.KeySchema, status: table.TableStatus, count: table.ItemCount, arn: table.TableArn };
    // DynamoDB promises no order for these.
    const nameOf = ({ pk, sk }) => `${pk.S} ${sk.N}`;
    const sort = (items) => items.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
    if (operation === 'Scan' || input.IndexName) sort(output.Items);
    if (operation === 'BatchGetItem') sort(output.Responses[TableName]);
    if (Object.keys(output.Attributes ?? {}).length === 0) delete output.Attributes;
    return canonical(output);
  },
};
