import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { changesOf } from '../../generator/changes.js';
import { planConnector } from '../../generator/generate.js';
import { readPin } from '../../generator/source/pin.js';
import { sha256Of } from '../../generator/source/source.js';
import { syncConnectors } from '../../generator/sync/index.js';
import { writePlan } from '../../generator/write-plan.js';
import { collection, folderWith, json, openApi, RECORD, ref, snapshot, writeFiles } from './generate-support.js';
import { cassette, gen, HANDLERS, shop, TEXT, writeRule } from './sync-support.js';

const PIN = 'specs/shop/source.yaml';
const RULE = "(call) => ({ ...call.next(), name: call.next().note ?? 'mine' })";

type Served = object | string | ((response: ServerResponse) => void);

let cache: string;
beforeEach(() => {
  cache = folderWith();
  vi.stubEnv('TWINSMITH_CACHE', cache);
});
afterEach(() => vi.unstubAllEnvs());

/** A vendor whose spec can be swapped. It notes the status of each answer. */
async function vendorOf(spec: Served, validator: 'etag' | 'last-modified' = 'etag') {
  const vendor = { spec, url: '', statuses: [] as number[] };
  const server = createServer((request, response) => {
    if (typeof vendor.spec === 'function') return vendor.spec(response);
    const body = typeof vendor.spec === 'string' ? vendor.spec : JSON.stringify(vendor.spec);
    const mark = validator === 'etag' ? `"${sha256Of(body)}"` : new Date(body.length * 1000).toUTCString();
    const status = request.headers[validator === 'etag' ? 'if-none-match' : 'if-modified-since'] === mark ? 304 : 200;
    vendor.statuses.push(status);
    response.writeHead(status, { [validator]: mark }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  vendor.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/openapi.json`;
  return vendor;
}

function pinOf(url: string, spec: object): string {
  const sha256 = sha256Of(JSON.stringify(spec));
  return `# Ours.\nversion: 1\napiVersion: '1'\nsources:\n  - from: ${url} # The vendor's.\n    sha256: ${sha256}\ntrack: ${url}\n`;
}

async function setUp(spec = shop(), files = {}) {
  const vendor = await vendorOf(spec);
  const cwd = folderWith({ [PIN]: pinOf(vendor.url, spec), ...files });
  writePlan(await planConnector('shop', { cwd }));
  writeRule(cwd, 'GetOrder', RULE);
  return { vendor, cwd, read: (path: string) => readFileSync(join(cwd, path), 'utf8') };
}

test('a new spec is regenerated and reported, rules are kept, and a second run does nothing', async () => {
  const paths = { '/legacy': { get: { operationId: 'Legacy', responses: { 200: json(TEXT) } } } };
  const { vendor, cwd, read } = await setUp(shop({ paths }), {
    'recordings/shop/one.har': cassette(200, { id: '1', name: 'Ada' }),
  });
  const rules = read(HANDLERS);
  vendor.spec = shop({ version: '2', fields: { size: undefined, colour: TEXT } });

  expect(await gen(cwd, ['sync', '--report', 'report.md'])).toMatchObject({ status: 0 });
  expect(read('generated/shop/types.ts')).toContain('colour');
  expect(read(HANDLERS)).toBe(rules);
  expect(read('connectors/shop/other.ts')).not.toMatch(/legacy/i);
  for (const fact of [
    '2 breaking, 1 additive',
    '`Order.size`: field removed',
    `${HANDLERS}:`,
    '1 of 1 cassette pass',
  ]) {
    expect(read('report.md')).toContain(fact);
  }
  expect(read('report.md')).not.toContain('type error');
  expect(read(PIN)).toMatch(/^# Ours\.\n.*apiVersion: '2'.*# The vendor's\./s);

  const before = snapshot(cwd);
  expect(await gen(cwd, ['sync'])).toMatchObject({ status: 0, stdout: expect.stringContaining('shop: up to date') });
  expect(vendor.statuses.at(-1)).toBe(304);
  expect(snapshot(cwd)).toEqual(before);

  // The pin holds with no cache, after the vendor has moved on again.
  vendor.spec = shop({ version: '3' });
  rmSync(cache, { recursive: true });
  expect(changesOf(await planConnector('shop', { cwd }))).toEqual([]);
  expect(await syncConnectors([], { cwd })).toMatchObject([{ status: 'updated' }]);
  expect(Object.keys(snapshot(join(cwd, 'specs/shop/pinned')))).toHaveLength(1);
});

const cutShort = (response: ServerResponse): void =>
  void response.writeHead(200, { 'content-length': 999 }).write('{', () => response.destroy());
const PROFILE = { 'specs/shop/twin.yaml': 'version: 1\nresources:\n  orders:\n    defaults: { size: small }\n' };
const OVERLAY = {
  'specs/shop/overlay.yaml':
    'overlay: 1.0.0\nactions:\n  - target: $.components.schemas.Order.properties.size\n    update: { nullable: true }\n',
};

test.each<[string, Served, object, string, RegExp, number?]>([
  ['an HTML page', '<!doctype html><p>Down', {}, 'fetch', /openapi\.json: the server sent an HTML page/],
  ['a cut-short download', cutShort, {}, 'fetch', /openapi\.json: the download was cut short, after 3 attempts/],
  ['half a file', JSON.stringify(shop()).slice(0, 200), {}, 'import', /openapi\.json.*ends too early/],
  ['an orphaned overlay action', shop({ fields: { size: undefined } }), OVERLAY, 'import', /overlay\.yaml/, 1],
  ['an orphaned profile line', shop({ fields: { size: undefined } }), PROFILE, 'generate', /twin\.yaml:4: .*"size"/, 1],
  [
    'a type error',
    shop({ fields: { note: undefined } }),
    {},
    'type-check',
    /connectors\/shop\/orders\.ts:\d+: .*'note'/,
    1,
  ],
])('%s fails the sync and changes nothing', async (_, spec, files, step, cause, breaking) => {
  const { vendor, cwd } = await setUp(shop(), files);
  const before = snapshot(cwd);
  vendor.spec = spec;
  const [result] = await syncConnectors([], { cwd });
  expect(result).toMatchObject({ status: 'failed', failure: { step, cause: expect.stringMatching(cause) } });
  expect(result?.drift?.summary.breaking).toBe(breaking);
  expect(snapshot(cwd)).toEqual(before);
  // "Not modified" must not turn a failure into "up to date".
  if (step === 'generate') expect(await syncConnectors([], { cwd })).toMatchObject([{ failure: { step } }]);
});

test('a replay regression fails one vendor, and the next is still synced', async () => {
  const { vendor, cwd } = await setUp(shop(), { 'recordings/shop/one.har': cassette(200, { id: '1', name: 'Ada' }) });
  const other = await vendorOf(shop());
  writeFiles(cwd, {
    'specs/zoo/source.yaml': `version: 1\nsources: [{ from: '${other.url}', track: '${other.url}' }]`,
  });
  const ofShop = () => Object.entries(snapshot(cwd)).filter(([path]) => !path.includes('zoo'));
  const before = ofShop();
  const post = { operationId: 'CreateOrder', responses: { 201: json(ref('Order')) } };
  vendor.spec = shop({ paths: { '/orders': { ...collection('orders', 'Order')['/orders'], post } } });

  const { status, stdout } = await gen(cwd, ['sync', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).connectors).toMatchObject([
    {
      name: 'shop',
      failure: { step: 'replay', cause: expect.stringContaining('one.har') },
      replay: { before: 1, after: 0 },
    },
    { name: 'zoo', status: 'updated' },
  ]);
  expect(ofShop()).toEqual(before);
});

test('each source is tracked by itself, with Last-Modified where there is no ETag', async () => {
  const pets = (more = {}) =>
    openApi(collection('pets', 'Pet'), { Pet: { ...RECORD, properties: { ...RECORD.properties, ...more } } });
  const vendor = await vendorOf(pets(), 'last-modified');
  const second = `{ from: '${vendor.url}', sha256: '${sha256Of(JSON.stringify(pets()))}', track: '${vendor.url}' }`;
  const cwd = folderWith({
    'specs/shop/a.json': shop(),
    [PIN]: `version: 1\nsources:\n  - from: a.json\n  - ${second}\n`,
  });
  await syncConnectors([], { cwd });
  expect(await syncConnectors([], { cwd })).toMatchObject([{ status: 'unchanged' }]);
  expect(vendor.statuses).toEqual([200, 304]);

  vendor.spec = pets({ age: TEXT });
  expect(await syncConnectors([], { cwd })).toMatchObject([
    { status: 'updated', drift: { changes: [{ field: 'age' }] } },
  ]);
  expect(readPin(join(cwd, PIN)).sources).toEqual([
    { from: 'a.json' },
    { from: expect.stringMatching(/^pinned\//), sha256: sha256Of(JSON.stringify(vendor.spec)), track: vendor.url },
  ]);
});

test('when the pinned content is gone, the drift is measured from the generated code', async () => {
  const { vendor, cwd } = await setUp();
  rmSync(cache, { recursive: true });
  vendor.spec = shop({ fields: { size: undefined } });
  expect(await syncConnectors([], { cwd })).toMatchObject([
    { status: 'updated', drift: { changes: [{ field: 'size' }] } },
  ]);
});

test('a type error that was there before is noted, and stops nothing', async () => {
  const { vendor, cwd } = await setUp();
  writeRule(cwd, 'CreateOrder', '(call) => call.next().nothing');
  vendor.spec = shop({ fields: { colour: TEXT } });
  expect(await syncConnectors([], { cwd })).toMatchObject([
    { status: 'updated', notes: [expect.stringContaining('1 type error already')] },
  ]);
});

test('an unknown name, and a top-level track beside several sources, are refused', async () => {
  const cwd = folderWith({ [PIN]: 'version: 1\nsources: [{ from: a.json }, { from: b.json }]\ntrack: npm:a@latest' });
  await expect(syncConnectors(['shpo'], { cwd })).rejects.toThrow(/pins no spec for "shpo".*shop/s);
  expect(() => readPin(join(cwd, PIN))).toThrow(/source\.yaml:3: it is not clear which source/);
});
