import { describe, expect, test } from 'vitest';
import { Comparer, replay } from '../../conformance/replay/index.js';
import { settingsOf } from '../../conformance/settings.js';
import { library } from '../support/library.js';
import { cassette, exchange, record, recordOrders, till, withHandlers } from './replay-support.js';

const ID = 'ord_Recorded0000000001';
const create = (answer = {}, rest = {}) =>
  exchange('POST /orders', { amount: 5 }, 200, { id: ID, amount: 5, ...answer }, rest);
const refusal = (code, rest = {}) => ({ error: { type: 'request', code, ...rest } });
const causes = (report) => report.causes.map(({ operation, cause, cassettes }) => [cassettes.length, operation, cause]);

function compare(recorded, twin, replaySettings = {}, statuses = [200, 200]) {
  const comparer = new Comparer(till.definition, settingsOf({ replay: replaySettings }));
  const [a, b] = [recorded, twin].map((body, index) => ({ status: statuses[index], body: JSON.stringify(body) }));
  return comparer.compare(a, b, comparer.newIdMap());
}
const differing = (...args) => compare(...args).differences.map(({ path }) => path);

describe('the scorer', () => {
  test('passes a twin on its own traffic, recorded with other ids', async () => {
    const report = await replay(till, await recordOrders(3));
    expect(report).toMatchObject({ replayed: 3, passed: 3, fieldPercent: 100, specGaps: [] });
    expect(report.exchanges).toMatchObject({ total: 15, agreed: 15 });
    expect(report.verified).toEqual(['createOrder', 'getOrder', 'listOrders']);
    expect(report.cassettes[0].operations).toEqual(['createOrder', 'getOrder', 'listOrders']);
  });

  test('gives canned answers nothing', async () => {
    const canned = { id: 'ord_Canned000000000001', amount: 100, currency: 'usd', status: 'open', paid: false };
    const twin = withHandlers({
      createOrder: () => canned,
      getOrder: () => canned,
      listOrders: () => ({ data: [canned] }),
    });
    const report = await replay(twin, await recordOrders(10));
    expect(report).toMatchObject({ passed: 0, verified: [], exchanges: { agreed: 0 } });
    expect(report.fieldPercent).toBeLessThan(25);
  });

  test('fails a twin with one amount off by a cent, and denies that operation its tier', async () => {
    const getOrder = (call) => {
      const order = call.next();
      return order.amount === 1002 ? { ...order, amount: 1003 } : order;
    };
    const report = await replay(withHandlers({ getOrder }), await recordOrders(5));
    expect(report.passed).toBe(4);
    expect(causes(report)).toEqual([[1, 'GET /orders/{id}', 'order.amount: recorded N, twin more']]);
    expect(report.cassettes[2].miss).toMatchObject({ entry: 3, differences: [{ recorded: 1002, twin: 1003 }] });
    expect(report.verified).toEqual(['createOrder', 'listOrders']);
  });

  test('verifies nothing by refusals, by a stub, by two successes, or after a miss', async () => {
    const thrice = (one) => [one, one, one];
    const report = await replay(till, [
      cassette('refused', ...thrice(exchange('GET /orders/x', undefined, 404, refusal('not_found', { param: 'id' })))),
      cassette('stub', ...thrice(exchange('GET /ping', undefined, 200, {}))),
      cassette('two', create(), create()),
      cassette('late', exchange('GET /nowhere', undefined, 200, {}), ...thrice(create())),
    ]);
    expect(report).toMatchObject({ passed: 3, verified: [], operations: { createOrder: { reached: 2 } } });
  });

  test('groups by cause, largest first, and a known difference still counts', async () => {
    const known = [{ operation: 'createOrder', cause: 'status', reason: 'It pays at once.' }];
    const cassettes = [create({ status: 'paid' }), create({ amount: 6 }), create({ amount: 70 })];
    const report = await replay(
      till,
      cassettes.map((one, index) => cassette(`c${index}`, one)),
      settingsOf({ replay: { known } }),
    );
    expect(report.passed).toBe(0);
    expect(report.causes).toMatchObject([
      { cause: 'order.amount: recorded N, twin less', known: undefined, cassettes: [{ name: 'c1' }, { name: 'c2' }] },
      { cause: 'order.status: recorded paid, twin open', known: 'It pays at once.' },
    ]);
  });

  test('flags what the spec lacks', async () => {
    const report = await replay(till, [
      cassette(
        'drift',
        exchange('POST /orders?fast=1', { amount: 5, gift: true }, 200, { amount: '5', status: 'held', tip: 1 }),
        exchange('GET /carts/42', undefined, 200, {}),
        exchange('GET /nothing', undefined, 404, {}),
      ),
    ]);
    expect(report.specGaps.map(({ kind, where, what }) => [kind, where, what])).toEqual([
      ['parameter', 'POST /orders', 'fast'],
      ['parameter', 'POST /orders', 'gift'],
      ['type', 'Order.amount', 'string'],
      ['enum', 'Order.status', 'held'],
      ['field', 'Order.tip', undefined],
      ['route', 'GET /carts/{id}', undefined],
    ]);
  });
});

describe('agreement', () => {
  test('outcome fields are those of the answered record and of listed items', () => {
    const record = (n, flag) => ({
      id: 1,
      status: `s${n}`,
      totalPrice: `${n}.00`,
      fee: n,
      ok: flag,
      total_count: n,
      inner: { amount: n },
    });
    const paths = ['status', 'totalPrice', 'fee', 'ok'];
    expect(differing(record(1, true), record(2, false))).toEqual(paths);
    expect(differing({ ticket: record(1, true) }, { ticket: record(2, false) })).toEqual(
      paths.map((path) => `ticket.${path}`),
    );
    expect(differing({ data: [record(1, true)] }, { data: [record(1, false)] })).toEqual(['data[].ok']);
    expect(differing({ data: [] }, { data: [record(1, true)] })).toEqual(['data.length']);
    expect(differing({ id: 1, fee: null, ok: false }, { id: 1, fee: 0 })).toEqual(['fee', 'ok']);
    const outcome = { add: ['total_*'], remove: paths };
    expect(differing(record(1, true), record(2, false), { outcome })).toEqual(['total_count']);
  });

  test('an error agrees by type, code and parameter, whatever its message', () => {
    const errors = (a, b) => differing(a, b, {}, [400, 400]);
    expect(errors(refusal('a', { message: 'x', param: null }), refusal('a', { message: 'y' }))).toEqual([]);
    expect(errors(refusal('a'), refusal('b', { param: 'p' }))).toEqual(['error.code', 'error.param']);
    expect(differing(refusal('a'), refusal('a'), {}, [400, 402])).toEqual(['status']);
  });

  test('an error under status 200 is found by its envelope', () => {
    const errors = { ...till.definition.errors, envelope: { ok: false, error: '{{kind}}' } };
    const comparer = new Comparer({ ...till.definition, errors }, settingsOf());
    const answer = (error) => ({ status: 200, body: JSON.stringify({ ok: false, error }) });
    const { differences } = comparer.compare(answer('gone'), answer('busy'), comparer.newIdMap());
    expect(differences).toMatchObject([{ path: 'error.code' }]);
  });

  test('field agreement counts what the twin lacks, and leaves out times, URLs and secrets', () => {
    const unseen = { paid_at: null, end: 1700000000, day: '2024-01-02', link: 'https://a.example', client_secret: 's' };
    const { fields, fieldMisses } = compare(
      { id: ID, object: 'order', a: 'x', b: null, c: null, risk: { level: 'low', tags: ['t'] }, ...unseen },
      { id: 'ord_Twin00000000000001', object: 'order', a: 'y', b: null, extra: 1 },
    );
    expect(fields).toEqual({ total: 6, equal: 2, filled: 4, filledEqual: 1 });
    expect(fieldMisses.map(({ path, values }) => `${path} ${values}`)).toEqual([
      'order.a 1',
      'order.c 1',
      'order.risk 2',
    ]);
  });

  test('a mask stands for any text, and the text around it must match', () => {
    const recorded = { id: 1, a: '<ACCOUNT_NAME>', b: 'k_REDACTED_1', c: 'k_REDACTED', d: 'REDACTED' };
    const { fieldMisses } = compare(recorded, { id: 1, a: 'Tea', b: 'k_abc_1', c: 'other', d: null });
    expect(fieldMisses.map(({ path }) => path)).toEqual(['c', 'd']);
  });

  test('only an unreliable status may be another success', async () => {
    const created = (statusUnreliable) => cassette('c', create({}, { response: { status: 201, statusUnreliable } }));
    const { cassettes } = await replay(till, [created(true), created(false)]);
    expect(cassettes.map(({ result }) => result)).toEqual(['passed', 'missed']);
  });
});

describe('ids', () => {
  const idMap = () => new Comparer(till.definition, settingsOf()).newIdMap();
  const TWIN = 'ord_Twin00000000000001';

  test('are mapped from an error body into the path, query, headers and form', () => {
    const ids = idMap();
    ids.learn({ error: { orders: [{ id: ID }] } }, { error: { orders: [TWIN] } });
    const request = (id) => ({
      method: 'POST',
      url: `/orders/${id}.json?q=parent%3A${id}&x=a+b`,
      headers: { 'on-behalf': id, 'content-type': 'application/x-www-form-urlencoded' },
      body: `items[0][order]=${id}&other=${ID}9`,
    });
    expect(ids.rewrite(request(ID))).toEqual(request(TWIN));
  });

  test('a small number is mapped by its kind, and only where an id stands', () => {
    const ids = idMap();
    ids.learn(
      { ticket: { id: 7 }, users: [{ id: 7 }, { id: 8 }] },
      { ticket: { id: 1 }, users: [{ id: 2 }, { id: 3 }] },
    );
    const body = JSON.stringify({ user_id: 7, ticket_ids: [7], author_id: 8, amount: 7 });
    const sent = ids.rewrite({ method: 'PUT', url: '/tickets/7/users/show_many?ids=7,8&limit=7', headers: {}, body });
    expect(sent.url).toBe('/tickets/1/users/show_many?ids=2%2C3&limit=7');
    expect(JSON.parse(sent.body)).toEqual({ user_id: 2, ticket_ids: [1], author_id: 3, amount: 7 });
  });

  test("a page's cursor is mapped from its link", () => {
    const ids = idMap();
    const page = (cursor) => ({ links: { next: `https://a.example/x?page%5Bafter%5D=${cursor}` } });
    ids.learn(page('recordedCursor1'), page('twin2'));
    expect(ids.rewrite({ method: 'GET', url: '/x?page[after]=recordedCursor1', headers: {} }).url).toBe(
      '/x?page[after]=twin2',
    );
  });

  test('the map excuses neither a changed client id nor one record standing for two', () => {
    const ids = idMap();
    ids.rewrite({ method: 'POST', url: '/x', headers: {}, body: '{"external_id":"my-own-name"}' });
    ids.learn({ external_id: 'my-own-name', a: ID, b: `${ID}2` }, { external_id: 'other', a: TWIN, b: TWIN });
    expect(ids.translate('my-own-name', 'external_id')).toBe('my-own-name');
    expect(ids.translate(`${ID}2`)).toBe(`${ID}2`);
  });

  test('a service with integer ids and envelopes replays from a used counter', async () => {
    const recorded = await record(library, 'books', 9, (call, world) => {
      world.seed({ library: { books: [{ title: 'a' }, { title: 'b' }] } });
      const { data } = call('POST', '/api/books', { data: { title: 'c', pages: 3 } });
      call('POST', `/api/books/${data.id}/lend`);
      call('POST', `/api/books/${data.id}/lend`);
      call('DELETE', `/api/books/${data.id}`);
    });
    expect(await replay(library, [recorded])).toMatchObject({ passed: 1, exchanges: { agreed: 4 } });
  });
});

describe('requests', () => {
  test('the twin gets the recorded time and headers, and the version from the response', async () => {
    const seen = [];
    const createOrder = (call) => {
      const order = call.next();
      seen.push([order.created, call.headers['till-version'], call.headers.tenant]);
      return order;
    };
    const response = { headers: { 'till-version': 'old' } };
    const recorded = cassette(
      'c',
      create({}, { time: 1600000000.7, response }),
      create({}, { time: 1600000090, response, headers: { 'till-version': 'new', tenant: 't' } }),
      create({}, { time: 1600000010 }),
    );
    await replay(
      withHandlers({ createOrder }),
      [recorded],
      settingsOf({ replay: { headersFromResponse: ['Till-Version'] } }),
    );
    expect(seen).toEqual([
      [1600000000, 'old', undefined],
      [1600000090, 'new', 't'],
      [1600000090, undefined, undefined],
    ]);
  });

  test('the recorded credential is replaced and never reported, and a 401 is reproduced', async () => {
    const headers = { authorization: 'Bearer live_SECRET', cookie: 'a=SECRET' };
    const refused = (code, rest) => exchange('GET /orders', undefined, 401, refusal(code), rest);
    const report = await replay(till, [
      cassette(
        'keys',
        create({}, { headers }),
        refused('invalid_credential', { headers }),
        refused('missing_credential'),
        refused('invalid_credential'),
      ),
      cassette('miss', exchange('GET /orders?key=live_SECRET', undefined, 500, {}, { headers })),
    ]);
    expect(report.cassettes).toMatchObject([{ result: 'passed' }, { miss: { twin: { status: 200 } } }]);
    expect(JSON.stringify(report)).not.toContain('SECRET');
  });

  test('what is skipped is counted', async () => {
    const ping = (origin) => exchange(`GET ${origin}/ping`, undefined, 200, {});
    const report = await replay(till, [
      cassette(
        'browser',
        ping('https://cdn.example'),
        exchange('OPTIONS /orders', undefined, 204),
        create({}, { response: { status: 0 } }),
        ping('https://files.till.example'),
      ),
      cassette('proxied', ping('http://localhost:8080')),
      cassette('foreign', exchange('GET https://other.example/x', undefined, 200, {})),
      { ...cassette('needs', create()), selfContained: false },
      { ...cassette('reads', create()), startsWithRead: true },
    ]);
    expect(report).toMatchObject({ replayed: 2, passed: 2, hosts: ['files.till.example', 'localhost:8080'] });
    expect(report.exchanges.skipped).toEqual({ 'other host': 1, preflight: 1, aborted: 1 });
    expect(report.skipped).toEqual({
      'nothing for this service': 1,
      'needs existing records': 1,
      'starts with a read': 1,
    });
  });

  test('having nothing to replay is an error', async () => {
    await expect(replay(till, [])).rejects.toThrow('no cassette can be replayed');
    await expect(replay(till, [{ ...cassette('c', create()), selfContained: false }])).rejects.toThrow(
      'needs existing',
    );
    await expect(replay(till, [cassette('c', create())], undefined, { only: 'zebra' })).rejects.toThrow(
      'no cassette matches',
    );
  });
});
