import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readCassettes, writeHar } from '../../conformance/har/index.js';
import { loadSettings } from '../../conformance/settings.js';
import { scratch } from '../support/scratch.js';

const entry = (request = {}, response = {}) => ({
  startedDateTime: '2024-05-06T09:00:00.500+02:00',
  request: { method: 'GET', url: 'https://a.example/x', headers: [], ...request },
  response: { status: 200, headers: [], content: { text: '{}' }, ...response },
});
const har = (entries = [entry()], log = {}, indent = 0) => JSON.stringify({ log: { ...log, entries } }, null, indent);

function folderWith(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
const read = (one) => readCassettes(folderWith({ 'a.har': har([one]) }))[0].exchanges[0];

test('a written cassette reads back, without its credentials', () => {
  const file = join(scratch(), 'deep', 'a.har');
  const request = { method: 'POST', url: 'https://a.example/x?q=1', headers: { a: 'é' }, body: Buffer.from([255, 0]) };
  const response = { status: 201, headers: { b: '2' }, body: '{"é":1}' };
  const sent = { ...request, headers: { a: 'é', authorization: 'Bearer SECRET' } };
  writeHar(file, { name: 'one', exchanges: [{ time: 1700000000, request: sent, response }] });
  expect(readCassettes(file)).toEqual([
    { name: 'one', file, selfContained: true, exchanges: [{ time: 1700000000, request, response }] },
  ]);
  expect(JSON.parse(readFileSync(file, 'utf8')).log).toMatchObject({ version: '1.2', _formatVersion: 1 });
});

test('a folder is read whole, whatever the spelling and packing', () => {
  const named = (path) => har(undefined, { _source: { repo: 'r', path } });
  const folder = folderWith({
    'A.HAR': `\uFEFF${named('1')}`,
    'b/c.JSONL.gz': gzipSync(`${named('2')}\r\n\r\n${named('3')}\r\n`),
    'b/d.json': Buffer.from(`\uFEFF[${named('4')}]`, 'utf16le'),
    'b/index.json': '{"files": 3}',
    'b/._d.json': 'resource fork',
    'README.md': 'notes',
  });
  symlinkSync(folder, join(folder, 'b/loop'));
  const others = [];
  const cassettes = readCassettes(folder, (file) => others.push(file));
  expect(cassettes.map(({ name }) => name)).toEqual(['r:1', 'r:2', 'r:3', 'r:4']);
  expect(cassettes[2].file).toBe(join(folder, 'b/c.JSONL.gz:3'));
  expect(others).toEqual([join(folder, 'b/index.json')]);
});

test("a browser's entry is understood", () => {
  const headers = [':authority', 'X-Tag', 'x-tag'].map((name, value) => ({ name, value: String(value) }));
  const { time, request, response } = read(
    entry({ headers }, { content: { text: btoa('{"a":1}'), encoding: 'base64' } }),
  );
  expect(time).toBe(Date.UTC(2024, 4, 6, 7) / 1000 + 0.5);
  expect(request.headers).toEqual({ 'x-tag': '1, 2' });
  expect(String(response.body)).toBe('{"a":1}');
  expect(read(entry({}, { content: { size: 90 } })).response.body).toBeUndefined();
});

test('parameters without text become a body, whether or not they were decoded', () => {
  const body = (name, value, mimeType = '') =>
    read(entry({ postData: { mimeType, params: [{ name, value }] } })).request.body;
  expect(body('a[b]', '5% & more')).toBe('a%5Bb%5D=5%25+%26+more');
  expect(body('a%5Bb%5D', 'x+y')).toBe('a%5Bb%5D=x+y');
  expect(body('a', 'x', 'multipart/form-data')).toContain('name="a"\r\n\r\nx\r\n');
});

test.each([
  ['a.jsonl', `${har()}\n${har().slice(0, 40)}\n`, /a\.jsonl:2: the JSON is cut short/],
  ['a.har', '{\n "log": {\n  "entries": [,]\n}}', /a\.har:3: not valid JSON: unexpected "," in column 15/],
  ['a.har', '<!doctype html><title>502</title>', /a\.har:1: this is HTML/],
  [
    'a.har',
    har([entry({ url: '/x' })], {}, 1),
    /a\.har:8: .*log\[entries\]\[0\]\[request\]\[url\]: expected an absolute URL/,
  ],
  ['a.har', har([entry({}, { content: { text: '{no}', encoding: 'base64' } })]), /a\.har:1: .*not base64/],
  ['a.har', har([], { _formatVersion: 2 }), /format version 2.*\n.*Upgrade/],
  ['a.har', '', /a\.har: the file is empty/],
  ['a.har.gz', gzipSync(har()).subarray(0, 30), /a\.har\.gz: cannot unpack/],
  ['notes.txt', 'none', /there are no cassettes here/],
])('a bad %s names its place and cause (%#)', (name, content, message) => {
  expect(() => readCassettes(folderWith({ [name]: content }))).toThrow(message);
});

test('settings come from a folder, a name or the defaults, and a mistake names its line', () => {
  const settings = (text) => loadSettings(folderWith({ 'conformance.yaml': `version: 1\n${text}` }), 'stripe');
  expect(settings('target: { testKey: ^t_ }').target.testKey).toEqual(/^t_/);
  expect(loadSettings(scratch(), 'stripe').replay.headersFromResponse).toEqual(['Stripe-Version']);
  expect(loadSettings('nobody').replay.outcome).toEqual({ add: [], remove: [] });
  expect(() => settings('replay:\n  host: []')).toThrow(/conformance\.yaml:3: unknown key "host"/);
  expect(() => settings('target:\n  liveKey: "("')).toThrow(/:3: .*regular expression/);
  expect(() => settings('replay:\n  known: [{ reason: all }]')).toThrow(/name an operation/);
});
