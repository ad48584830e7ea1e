import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { planConnector } from '../../generator/generate.js';
import { readPin } from '../../generator/source/pin.js';
import { writePlan } from '../../generator/write-plan.js';
import { compile, folderWith, ROOT, snapshot, writeFiles } from './generate-support.js';
import { cassette, exec, gen, shop, TEXT, writeRule } from './sync-support.js';

const START_REGISTRY = `
  const server = await require('verdaccio').runServer(JSON.parse(process.argv[1]));
  server.listen(0, '127.0.0.1', () => console.log('port', server.address().port));`;

let home: string;
let verdaccio: ChildProcessByStdio<null, Readable, null>;
let registry: string;
let env: NodeJS.ProcessEnv;

async function firstLine(output: Readable, start: string): Promise<string> {
  for await (const line of createInterface(output)) if (line.startsWith(start)) return line;
  throw new Error('the process ended before it was ready');
}

beforeAll(async () => {
  home = mkdtempSync(join(tmpdir(), 'twinsmith-registry-'));
  const config = {
    configPath: join(home, 'config.yaml'),
    self_path: home,
    storage: join(home, 'storage'),
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    auth: { htpasswd: { file: join(home, 'htpasswd') } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  };
  const script = `(async () => {${START_REGISTRY}})()`;
  verdaccio = spawn(process.execPath, ['-e', script, JSON.stringify(config)], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const address = `//127.0.0.1:${(await firstLine(verdaccio.stdout, 'port')).split(' ')[1]}/`;
  registry = `http:${address}`;
  writeFiles(home, {
    npmrc: `registry=${registry}\n${address}:_authToken=none\naudit=false\nupdate-notifier=false\n`,
    global: '',
  });
  env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name))),
    npm_config_userconfig: join(home, 'npmrc'),
    npm_config_globalconfig: join(home, 'global'),
    npm_config_cache: join(home, 'npm-cache'),
    npm_config_noproxy: '127.0.0.1',
    TWINSMITH_CACHE: join(home, 'cache'),
  };
});

afterAll(async () => {
  if (verdaccio.kill()) await once(verdaccio, 'exit');
  rmSync(home, { recursive: true, force: true });
});

async function generate(cwd: string, spec: object): Promise<string> {
  writeFiles(cwd, {
    'specs/shop/openapi.json': spec,
    'specs/shop/source.yaml': 'version: 1\nsources: [{ from: openapi.json }]',
  });
  writePlan(await planConnector('shop', { cwd }));
  return cwd;
}

async function publish(cwd: string, ...flags: string[]) {
  const { status, stdout, stderr } = await gen(
    cwd,
    ['publish', 'shop', '--registry', registry, '--json', ...flags],
    env,
  );
  return { exit: status, stderr, ...JSON.parse(stdout || '{}') };
}

const isPublished = async (name: string): Promise<boolean> => (await fetch(`${registry}${name}`)).ok;

/** A project that has installed a package, with this checkout as its `twinsmith`. */
async function projectWith(name: string): Promise<string> {
  const project = folderWith({ 'package.json': { name: 'user', private: true, type: 'module' } });
  expect(await exec(project, 'npm', ['install', name, '--registry', registry], env)).toMatchObject({ status: 0 });
  expect(existsSync(join(project, 'node_modules/twinsmith'))).toBe(false);
  symlinkSync(ROOT, join(project, 'node_modules/twinsmith'));
  return project;
}

test('a published connector installs in an empty project and serves, and drift sets the next version', async () => {
  const cwd = await generate(folderWith({ 'connectors/shop/secret.har': cassette(200, {}) }), shop());
  writeRule(cwd, 'CreateOrder', "(call) => (call.headers['x-closed'] ? call.reply(423) : call.next())");
  expect(await publish(cwd)).toMatchObject({ exit: 0, status: 'published', version: '1.0.0' });

  const project = await projectWith('twinsmith-connector-shop');
  const packed = snapshot(join(project, 'node_modules/twinsmith-connector-shop'));
  expect(Object.keys(packed).filter((name) => !/\.(js|d\.ts)$/.test(name))).toEqual([
    'COVERAGE.md',
    'README.md',
    'api.json',
    'generated/shop/schemas.json',
    'package.json',
  ]);
  expect(Object.values(packed).join()).not.toContain('Vendor prose');
  expect(JSON.parse(packed['package.json'] ?? '').peerDependencies.twinsmith).toMatch(/^\^\d/);

  const server = spawn(
    process.execPath,
    [join(ROOT, 'dist/cli/launch.cjs'), 'serve', 'shop', '--port', '0', '--json'],
    { cwd: project },
  );
  onTestFinished(() => void server.kill());
  const url = `${JSON.parse(await firstLine(server.stdout, '{')).services.shop}/orders`;
  const post = (headers = {}) =>
    fetch(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers }, body: '{"name":"Ada"}' });
  expect((await post({ 'x-closed': 'yes' })).status).toBe(423);
  await post();
  expect(await (await fetch(url)).json()).toMatchObject([{ name: 'Ada' }]);

  rmSync(join(project, 'node_modules/twinsmith'));
  writeFiles(project, {
    'use.ts':
      "import type { Order } from 'twinsmith-connector-shop/generated';\nexport const order: Order = { id: 1 };",
  });
  expect(compile(project)).toEqual([
    expect.stringMatching(/^use\.ts:2: Type 'number' is not assignable to type 'string'/),
  ]);

  expect(await publish(cwd)).toMatchObject({ exit: 0, status: 'unchanged', version: '1.0.0' });
  await generate(cwd, shop({ fields: { colour: TEXT } }));
  expect(await publish(cwd, '--dry-run')).toMatchObject({ status: 'dry-run', bump: 'minor', version: '1.1.0' });
  await generate(cwd, shop({ fields: { note: undefined } }));
  expect(await publish(cwd, '--dry-run', '--out', 'built')).toMatchObject({ previous: '1.0.0', version: '2.0.0' });
  expect(JSON.parse(readFileSync(join(cwd, 'built/package.json'), 'utf8')).version).toBe('2.0.0');
});

test("a package of another name is found by that name and by the connector's, after the project's own", async () => {
  expect(await publish(await generate(folderWith(), shop()), '--package', '@acme/twin')).toMatchObject({ exit: 0 });
  const project = await projectWith('@acme/twin');
  const script = `
    import { mockworld } from 'twinsmith';
    for (const name of ['shop', '@acme/twin']) {
      const world = await mockworld('Test', { services: [name] });
      console.log(Object.keys(world.state()).join());
      await world.close();
    }`;
  expect(await exec(project, process.execPath, ['--input-type=module', '-e', script])).toMatchObject({
    stdout: 'shop\nshop\n',
  });

  const listed = async () => JSON.parse((await gen(project, ['list', '--json'])).stdout).connectors;
  expect(await listed()).toContainEqual(
    expect.objectContaining({ name: 'shop', from: 'installed', package: '@acme/twin' }),
  );
  await generate(project, shop({ version: 'mine' }));
  expect(await listed()).toContainEqual(expect.objectContaining({ name: 'shop', from: 'local', apiVersion: 'mine' }));
});

test.each([
  ['a lost write', "(call) => ({ ...call.next(), name: 'wrong' })", [], 'conformance fails'],
  ['a missed cassette', '(call) => call.next()', ['--replay', 'one.har'], 'conformance fails'],
  ['a type error', '(call) => call.next().nothing', [], 'it does not compile'],
])('%s stops the release', async (_, rule, flags, reason) => {
  const cwd = await generate(folderWith({ 'one.har': cassette(402, { message: 'No.' }) }), shop());
  writeRule(cwd, 'GetOrder', rule);
  expect(await publish(cwd, '--package', 'faulty', ...flags)).toMatchObject({ exit: 1, status: 'refused', reason });
  expect(await isPublished('faulty')).toBe(false);
});

test('code that reads the spec is not packed, and --out replaces no other folder', async () => {
  const cwd = await generate(folderWith(), shop());
  expect(await publish(cwd, '--dry-run', '--out', 'specs')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('in the way'),
  });
  writeRule(cwd, 'GetOrder', "(call) => call.reply(200, new URL('../../specs/shop/openapi.json', import.meta.url))");
  expect(await publish(cwd, '--dry-run')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('needs specs/shop/openapi.json'),
  });
});

test('gen sync follows an npm tag to an exact version', async () => {
  const vendor = folderWith({
    'package.json': { name: 'shop-spec', version: '2.0.0' },
    'openapi.json': shop({ fields: { colour: TEXT } }),
  });
  expect(await exec(vendor, 'npm', ['publish', '--registry', registry], env)).toMatchObject({ status: 0 });
  const track = 'npm:shop-spec@latest/openapi.json';
  const cwd = folderWith({
    'specs/shop/old.json': shop(),
    'specs/shop/source.yaml': `version: 1\nsources:\n  - from: old.json\n    track: ${track}\n`,
  });

  expect((await gen(cwd, ['sync'], env)).stdout).toContain('field colour');
  expect(readPin(join(cwd, 'specs/shop/source.yaml')).sources).toEqual([
    { from: 'npm:shop-spec@2.0.0/openapi.json', sha256: expect.any(String), track },
  ]);
  expect((await gen(cwd, ['sync'], env)).stdout).toContain('up to date');
});
