import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { folderWith, ROOT, SHOP } from './generator/generate-support.js';

/** What only some twins need. */
const HEAVY = ['pg', '@electric-sql', 'bullmq', 'ioredis', '@jetstreamapp', '@aws-sdk', 'openai', '@anthropic-ai'];
const INSTALL_TIMEOUT = 600_000;
// `npm test` exports this checkout's location, and a git hook its repository. The commands below must see neither.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|GIT_)/.test(name))),
  NODE_EXTRA_CA_CERTS: process.env.TWINSMITH_TEST_CA_CERTS,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** A repository of its own with the work tree's files, so that packing rebuilds no `dist/` that other tests use. */
let copy: string;

beforeAll(async () => {
  copy = mkdtempSync(join(tmpdir(), 'twinsmith-package-'));
  const listed = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of listed.split('\0')) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(copy, path));
  }
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((one) => [
    '-c',
    one,
  ]);
  await run(copy, 'git', 'init', '--quiet');
  await run(copy, 'git', 'add', '.');
  await run(copy, 'git', ...settings, 'commit', '--quiet', '--no-verify', '--message', 'Copy');
  // Packing then only brings this up to date. An install from git still builds from nothing.
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
});

afterAll(() => rmSync(copy, { recursive: true, force: true }));

async function serve(project: string, ...targets: string[]): Promise<Record<string, string>> {
  const server = spawn(join(project, 'node_modules/.bin/twinsmith'), ['serve', ...targets, '--port', '0', '--json'], {
    cwd: project,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  for await (const line of createInterface(server.stdout)) return JSON.parse(line).services;
  throw new Error('twinsmith serve ended before it was ready');
}

async function followReadme(project: string): Promise<void> {
  const commands = readFileSync(join(ROOT, 'README.md'), 'utf8').match(/^npx twinsmith (init|test) ?[^#\n]*/gm);
  expect(commands).toHaveLength(2);
  for (const command of commands) await run(project, 'sh', '-c', command);
  expect(existsSync(join(project, 'report.html'))).toBe(true);

  const example = join(project, 'refund-test');
  cpSync(join(project, 'node_modules/twinsmith/examples/refund-test'), example, { recursive: true });
  for (const sdk of ['stripe', '@sendgrid'])
    symlinkSync(join(ROOT, 'node_modules', sdk), join(project, 'node_modules', sdk));
  expect(await run(example, 'node', 'refund.test.mjs')).toContain('Created refund of $75.00');
}

async function installAndUse(source: string, { regenerates = false } = {}): Promise<void> {
  const project = folderWith({ 'package.json': { name: 'user', private: true }, 'spec.json': SHOP });
  await run(project, 'npm', 'install', source);
  expect(HEAVY.filter((name) => existsSync(join(project, 'node_modules', name)))).toEqual([]);
  await followReadme(project);
  await expect(
    run(project, 'npx', 'twinsmith', 'serve', 'postgres', '--sql', 'node_modules/twinsmith/examples/fleet/orders.sql'),
  ).rejects.toThrow(/npm install --save-dev (pg|@electric-sql)/);

  const gen = join(project, 'node_modules/.bin/gen');
  // Away from the project, where no package can be resolved.
  const [shop, stripe] = [folderWith(), folderWith()];
  await run(project, gen, 'connector', 'shop', '--spec', 'spec.json', '--out', shop);
  if (regenerates) {
    await run(project, gen, 'connector', 'stripe', '--out', stripe);
    expect(readFileSync(join(stripe, 'index.ts'), 'utf8')).toContain("extends: 'stripe'");
  }

  const urls = await serve(project, shop, regenerates ? stripe : 'stripe');
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"name":"First"}' };
  const order = await (await fetch(`${urls.shop}/orders`, post)).json();
  expect(await (await fetch(`${urls.shop}/orders`)).json()).toEqual([{ id: order.id, name: 'First' }]);

  const headers = { authorization: 'Bearer sk_test_123' };
  const body = new URLSearchParams({ name: 'Ada' });
  const customer = await (await fetch(`${urls.stripe}/v1/customers`, { method: 'POST', headers, body })).json();
  expect(customer).toMatchObject({ object: 'customer', name: 'Ada' });
}

test('installed from `npm pack`, it generates and serves', { timeout: INSTALL_TIMEOUT }, async () => {
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  const destination = folderWith();
  const tarball = (await run(copy, 'npm', 'pack', '--silent', '--pack-destination', destination))
    .trim()
    .split('\n')
    .at(-1);
  await installAndUse(join(destination, tarball ?? ''), { regenerates: true });
});

test('installed from a git URL, it generates and serves', { timeout: INSTALL_TIMEOUT }, async () => {
  await installAndUse(`git+${pathToFileURL(copy)}`);
});
