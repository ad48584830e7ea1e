import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { collection, folderWith, openApi, ROOT, SHOP, snapshot, writeFiles } from '../generator/generate-support.js';

function gen(cwd: string, ...args: string[]) {
  return spawnSync(process.execPath, [join(ROOT, 'dist/cli/gen.js'), ...args], { cwd, encoding: 'utf8' });
}

const STANDALONE = ['connector', 'shop', '--spec', 'spec.json', '--out', 'out'];
const PROJECT = { 'spec.json': SHOP, 'specs/shop/source.yaml': 'version: 1\nsources:\n  - from: ../../spec.json\n' };

describe('gen connector', () => {
  test('reports what it wrote, and --check names what is out of date without writing', () => {
    const folder = folderWith({ 'spec.json': SHOP });
    const first = gen(folder, ...STANDALONE);
    expect(first.stdout).toContain('shop 1.0: 4 operations (4 inferred)');
    expect(first.stdout).toContain('twinsmith serve ./out');
    expect(gen(folder, ...STANDALONE, '--check')).toMatchObject({ status: 0, stdout: 'shop is up to date.\n' });

    writeFiles(folder, { 'out/generated/types.ts': '', 'out/generated/notes.txt': 'mine' });
    rmSync(join(folder, 'out/handlers/orders.ts'));
    const before = snapshot(folder);
    const check = gen(folder, ...STANDALONE, '--check');
    expect(check.status).toBe(1);
    expect(check.stdout).toMatch(
      /extra +generated\/notes\.txt.*\n +stale +generated\/types\.ts\n +missing +handlers\/orders\.ts\n[^\n]*\n$/,
    );
    expect(snapshot(folder)).toEqual(before);

    expect(JSON.parse(gen(folder, ...STANDALONE, '--json').stdout)).toMatchObject({
      ok: true,
      name: 'shop',
      operations: 4,
    });
    expect(snapshot(folder)['out/index.ts']).toBe(before['out/index.ts']);
  });

  test('bad input exits 2 with its location, and leaves the output whole', () => {
    const folder = folderWith({
      'spec.json': SHOP,
      'empty.json': '',
      'truncated.json': JSON.stringify(SHOP, null, 2).slice(0, 300),
      'page.html': '<html><body>502 Bad Gateway</body></html>',
      'other.json': { name: 'not a spec' },
      'dangling.json': openApi(collection('orders', 'Order'), {}),
      'orphan.yaml': 'version: 1\nresources:\n  ordres:\n    noun: order\n',
    });
    expect(gen(folder, ...STANDALONE).status).toBe(0);
    const before = snapshot(folder);

    const cases: [string[], RegExp][] = [
      [['--spec', 'missing.json'], /missing\.json: no such file/],
      [['--spec', 'empty.json'], /empty\.json: .*empty/],
      [['--spec', 'truncated.json'], /truncated\.json:\d+/],
      [['--spec', 'page.html'], /page\.html/],
      [['--spec', 'other.json'], /other\.json/],
      [['--spec', 'dangling.json'], /dangling\.json[#:].*Order/],
      [['--spec', 'spec.json', '--profile', 'orphan.yaml'], /orphan\.yaml:3: .*ordres/],
      [['--spec', 'spec.json', '--profile', 'missing.yaml'], /missing\.yaml: no such file/],
    ];
    for (const [flags, message] of cases) {
      const { status, stdout, stderr } = gen(folder, 'connector', 'shop', '--out', 'out', ...flags);
      expect({ flags, status, stdout }).toEqual({ flags, status: 2, stdout: '' });
      expect(stderr.match(/^error: .*/gm)).toEqual([expect.stringMatching(message)]);
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(snapshot(folder)).toEqual(before);
    }
  });

  test.each([
    [['connector', 'strpie'], 'Did you mean "stripe"?'],
    [['connector', '../up', '--spec', 'spec.json'], 'not a valid name'],
    [['connector', 'shop', '--spec', 'spec.json', '--out', 'spec.json'], 'this is a file'],
    [['connector'], "missing required argument 'name'"],
    [['explain', 'shop', 'GetOrdr', '--spec', 'spec.json'], 'Did you mean "GetOrder"?'],
  ])('%j is bad usage', (args, message) => {
    const folder = folderWith({ 'spec.json': SHOP });
    expect(gen(folder, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(Object.keys(snapshot(folder))).toEqual(['spec.json']);
  });

  test('a shipped connector, generated elsewhere, has the committed bytes and extends the shipped rules', () => {
    const folder = folderWith();
    expect(gen(folder, 'connector', 'stripe').status).toBe(0);
    const committed = snapshot(join(ROOT, 'generated/stripe'));
    const fresh = snapshot(join(folder, 'generated/stripe'));
    expect(Object.keys(fresh).filter((name) => fresh[name] === committed[name])).toEqual(Object.keys(committed));
    expect(readFileSync(join(folder, 'connectors/stripe/index.ts'), 'utf8')).toContain("extends: 'stripe',");
  });
});

test('gen explain shows findings with their reasons, and the tier', () => {
  const folder = folderWith(PROJECT);
  const { stdout } = gen(folder, 'explain', 'shop', 'get /orders/42');
  expect(stdout).toMatch(/^GetOrder: GET \/orders\/\{id\}\nTier: inferred\. Risk: read\./);
  expect(stdout).toMatch(/resource orders\n {2}\S.*\n {4}why: \S/);
  expect(gen(folder, 'explain', 'shop').stdout).toMatch(/inferred +DELETE \/orders\/\{id\} \(DeleteOrder\)/);
});

test('gen list counts the tiers of shipped and local connectors as they are now, without their specs', () => {
  const folder = folderWith(PROJECT);
  gen(folder, 'connector', 'shop');
  rmSync(join(folder, 'spec.json'));
  writeFiles(folder, {
    'connectors/shop/orders.ts': 'export const orders = { ListOrders: () => [] };',
    'connectors/broken/index.ts': 'export default {',
  });
  const { connectors, warnings } = JSON.parse(gen(folder, 'list', '--json').stdout);
  expect(connectors).toContainEqual({
    name: 'shop',
    from: 'local',
    apiVersion: '1.0',
    tiers: { verified: 0, modelled: 1, inferred: 3, stub: 0 },
  });
  expect(connectors).toContainEqual(expect.objectContaining({ name: 'stripe', from: 'shipped' }));
  expect(warnings).toEqual([expect.objectContaining({ where: expect.stringContaining('broken') })]);
  expect(gen(folder, 'list').stdout).toMatch(/shop +local +1\.0 +4 +0 +1 +3 +0/);
});

test('gen list --operations prints the catalog, with the risk and tier of each operation', () => {
  const { connectors } = JSON.parse(gen(folderWith(), 'list', '--json', '--operations').stdout);
  const { operations, tiers } = connectors.find(({ name }) => name === 'stripe');
  expect(operations).toContainEqual({
    id: 'PostRefunds',
    method: 'POST',
    path: '/v1/refunds',
    risk: 'destructive',
    tier: 'verified',
  });
  for (const tier of ['verified', 'modelled', 'inferred', 'stub']) {
    expect(operations.filter((operation) => operation.tier === tier)).toHaveLength(tiers[tier]);
  }
  expect(gen(folderWith(), 'list', '--operations').stdout).toMatch(
    /^stripe +GetRefundsRefund +read +verified +GET \/v1\/refunds/m,
  );
});

test.each(['connector', 'explain', 'list'])('gen %s --help has an example', (command) => {
  expect(gen(ROOT, command, '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(new RegExp(`Examples?:\n  gen ${command}`)),
  });
});
