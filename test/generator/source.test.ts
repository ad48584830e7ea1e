import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { create } from 'tar';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { importModel } from '../../generator/import/index.js';
import { download } from '../../generator/source/download.js';
import { loadSource } from '../../generator/source/load-source.js';
import { readPin } from '../../generator/source/pin.js';
import { sha256Of } from '../../generator/source/source.js';
import { folderWith, refusal, spec } from './import-support.js';

const TEXT = JSON.stringify(spec());
const sha256 = sha256Of(TEXT);
let cache: string;

beforeEach(() => {
  cache = folderWith();
  vi.stubEnv('TWINSMITH_CACHE', cache);
  vi.stubEnv('TWINSMITH_SPECS', '');
});
afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener): Promise<{ url: string; requests: string[] }> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    listener(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

describe('a pin', () => {
  const read = async (text: string) => readPin(join(folderWith({ 'source.yaml': text }), 'source.yaml'));

  test('is read', async () => {
    const pin = await read(
      `version: 1\napiVersion: 2024-01-31\nsources:\n  - from: a.json\n    sha256: ${sha256.toUpperCase()}`,
    );
    expect(pin).toEqual({ version: 1, apiVersion: '2024-01-31', sources: [{ from: 'a.json', sha256 }] });
  });

  test.each([
    ['version: 2\nsources: []', 'format version 2', 1],
    ['version: 1\nsources: []', 'at least one source', 2],
    ['version: 1\nsources:\n  - form: a.json', 'unknown key "form"', 3],
    ['version: 1\nsources:\n  - from: a.json\n    sha256: abc', '64 hexadecimal digits', 4],
    ['version: 1\nsources: [{ from: a.json }]\ntrack: somewhere', 'http or https URL', 3],
  ])('%j is refused with its line', async (text, problem, line) => {
    expect((await refusal(read(text))).message).toMatch(new RegExp(`source\\.yaml:${line}: .*${problem}`));
  });
});

test('a local file is hashed uncompressed, and checked against its pin', async () => {
  const folder = folderWith({ 'api.json.gz': gzipSync(TEXT), 'other.json': '{}' });
  expect((await loadSource({ from: 'api.json.gz', sha256 }, folder)).sha256).toBe(sha256);
  expect((await refusal(loadSource({ from: 'other.json', sha256 }, folder))).problem).toContain(sha256Of('{}'));
});

describe('a URL', () => {
  test('is fetched once when pinned, and again when its cache entry is damaged', async () => {
    const { url, requests } = await serve((_request, response) => response.end(gzipSync(TEXT)));
    const load = async () => String((await loadSource({ from: url, sha256 })).files[0]?.bytes);
    expect([await load(), await load(), requests.length]).toEqual([TEXT, TEXT, 1]);
    writeFileSync(join(cache, 'sources', sha256), 'damaged');
    expect([await load(), await load(), requests.length]).toEqual([TEXT, TEXT, 2]);
  });

  test('is fetched each time when not pinned, even with a cache that cannot be written', async () => {
    vi.stubEnv('TWINSMITH_CACHE', join(folderWith({ file: '' }), 'file'));
    const { url, requests } = await serve((_request, response) => response.end(TEXT));
    for (const count of [1, 2])
      expect([(await loadSource({ from: url })).sha256, requests.length]).toEqual([sha256, count]);
  });

  test('is not fetched when TWINSMITH_SPECS holds its content', async () => {
    const { url, requests } = await serve((_request, response) => response.end(TEXT));
    vi.stubEnv(
      'TWINSMITH_SPECS',
      folderWith({ 'a/cut.gz': gzipSync(TEXT).subarray(0, 20), 'b/c/any.gz': gzipSync(TEXT) }),
    );
    expect([(await loadSource({ from: url, sha256 })).sha256, requests]).toEqual([sha256, []]);
  });

  test('with other content than its pin is refused, without showing its query', async () => {
    const { url } = await serve((_request, response) => response.end('{}'));
    const error = await refusal(loadSource({ from: `${url}/api.json?token=hush`, sha256 }));
    expect(error).toMatchObject({
      where: `${url}/api.json`,
      problem: expect.stringContaining(`the pin says ${sha256}`),
    });
  });

  test('cannot refer to other files', async () => {
    const text = JSON.stringify(spec({ paths: { '/a': { $ref: 'package.json' } } }));
    const { url } = await serve((_request, response) => response.end(text));
    expect((await refusal(importModel({ sources: [{ from: url }] }))).problem).toContain('a downloaded spec cannot');
  });

  test('is tried again after a passing failure', async () => {
    const { url, requests } = await serve((_request, response) =>
      response.writeHead(requests.length < 3 ? 503 : 200).end(TEXT),
    );
    expect(String(await download(url, url, { pauseMs: 1 }))).toBe(TEXT);
  });

  // biome-ignore format: a case to a line
  test.each<[string, number, RequestListener]>([
    ['HTTP 404', 1, (_request, response) => response.writeHead(404).end()],
    ['HTTP 500', 3, (_request, response) => response.writeHead(500).end()],
    ['an HTML page', 1, (_request, response) => response.end('\n<!DOCTYPE html><p>Sign in')],
    ['cut short', 3, (_request, response) => response.writeHead(200, { 'content-length': 99 }).write('{', () => response.socket?.end())],
    ['cannot connect', 3, (request) => request.socket.destroy()],
  ])('reports %s after %i requests', async (problem, count, listener) => {
    const { url, requests } = await serve(listener);
    expect((await refusal(download(url, url, { pauseMs: 1 }))).problem).toContain(problem);
    expect(requests).toHaveLength(count);
  });

  test('gives up on a silent server', async () => {
    const { url } = await serve(() => {});
    expect((await refusal(download(url, url, { pauseMs: 1, timeoutMs: 50 }))).problem).toContain('sent nothing');
  });
});

describe('an npm package', () => {
  async function useRegistry(): Promise<void> {
    const manifest = { name: '@acme/specs', version: '1.0.0', scripts: { prepack: 'exit 1', prepare: 'exit 1' } };
    const folder = folderWith({ 'package/package.json': manifest, 'package/v1/api.json': TEXT });
    await create({ cwd: folder, gzip: true, file: join(folder, 'specs.tgz') }, ['package']);
    const { url } = await serve((request, response) => {
      const versions = { '1.0.0': { ...manifest, dist: { tarball: `${url}/specs.tgz` } } };
      if (request.url === '/specs.tgz') response.end(readFileSync(join(folder, 'specs.tgz')));
      else response.end(JSON.stringify({ name: manifest.name, versions, 'dist-tags': { latest: '1.0.0' } }));
    });
    // npm reads these in either case, so no inherited spelling may remain.
    for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
    const settings = { registry: url, cache: join(folder, 'cache'), noproxy: '127.0.0.1', update_notifier: 'false' };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(`npm_config_${name}`, value);
  }

  test("is read through the user's registry", async () => {
    await useRegistry();
    expect((await loadSource({ from: 'npm:@acme/specs@1.0.0/v1/api.json' })).sha256).toBe(sha256);
  });

  test.each([
    ['npm:@acme/specs@1.0.0/v1/apy.json', 'Did you mean "v1/api.json"?'],
    ['npm:@acme/specs@2.0.0/v1/api.json', 'no such version'],
    ['npm:@acme/specs/v1/api.json', 'not a valid npm source'],
    ['npm:--help@1/api.json', 'not a valid npm source'],
    ['npm:specs@local.tgz/api.json', 'not a valid npm source'],
  ])('%s is refused', async (from, message) => {
    await useRegistry();
    expect((await refusal(loadSource({ from }))).message).toContain(message);
  });
});
