// What was stored still opens after a kill or a full disk. A limit on the size of files stands in for the disk.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { built, builtPath, copyOfSample, sample } from './support.js';

const { loadWorld, mockworld } = built('index');
const { History } = built('harness/history/history');
const WRITER = fileURLToPath(new URL('writer.mjs', import.meta.url));

/** @param blocks The most that a file may hold, in units of 512 bytes. */
async function write(args, { blocks = 'unlimited', dieAtRename = 0, killAfter = Infinity, env = {} }) {
  const child = spawn('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, WRITER, ...args], {
    env: { ...process.env, ...env, DIE_AT_RENAME: String(dieAtRename) },
    timeout: 100_000,
  });
  let done = 0;
  child.stdout.on('data', (dots) => {
    done += dots.length;
    if (done >= killAfter) setTimeout(() => child.kill('SIGKILL'), 20);
  });
  const [said, [status, signal]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { said, done, ended: signal ?? status };
}

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

describe('generating', () => {
  function connector() {
    const folder = copyOfSample('connector');
    writeFileSync(join(folder, 'generated', 'notes.txt'), 'Mine');
    return folder;
  }

  /** A plan that adds a resource. It is made once, since the compiler takes long to load. */
  let planned: string;
  async function plan() {
    const [out, spec, file] = [connector(), join(scratch(), 'spec.yaml'), join(scratch(), 'plan.json')];
    const guests = '  /guests:\n    post: { operationId: createGuest, responses: { "204": { description: Done } } }\n';
    writeFileSync(spec, readFileSync(sample('specs/openapi.yaml'), 'utf8').replace('components:', `${guests}$&`));
    if (!planned) {
      const made = await built('generator/generate').planConnector('bookings', { specs: [spec], out });
      const data = { layout: made.layout, generated: [...made.generated], handWritten: [...made.handWritten] };
      planned = JSON.stringify(data).replaceAll(out, '<root>');
    }
    writeFileSync(file, planned);
    return file;
  }

  test('killed at any step, it leaves the old connector or the new, and the files of the user', async () => {
    const file = await plan();
    const seen = [];
    for (let ended = 'SIGKILL'; ended === 'SIGKILL'; ) {
      const folder = connector();
      ({ ended } = await write(['generate', folder, file], { dieAtRename: seen.length + 1 }));
      expect(['SIGKILL', 0]).toContain(ended);
      const world = await mockworld('After', { services: [folder], port: false });
      seen.push(world.request('bookings', { method: 'POST', url: '/guests', headers: {} }).status);
      expect(readFileSync(join(folder, 'generated', 'notes.txt'), 'utf8')).toBe('Mine');
    }
    expect(seen.join()).toMatch(/^404,404(,204){3,}$/);
  });

  test('with no room, it says so and changes nothing', async () => {
    const folder = connector();
    const before = filesIn(folder);
    const { said } = await write(['generate', folder, await plan()], { blocks: 1 });
    expect(said).toMatch(/^InputError: .*cannot write.*EFBIG.*free space/s);
    expect(filesIn(folder)).toEqual(before);
  });
});

describe('a saved world', () => {
  const customersIn = async (path) => (await loadWorld(path, { port: false })).state().stripe.customers.length;

  test('is the old one after a kill before it is replaced, and whole after a kill at any time', async () => {
    const path = copyOfSample('world.db.gz');
    expect(await write(['save', path], { dieAtRename: 1 })).toMatchObject({ ended: 'SIGKILL' });
    expect(await customersIn(path)).toBe(2);
    expect(await write(['save', path, 'over leftovers'], { killAfter: 1 })).toMatchObject({ ended: 'SIGKILL' });
    expect(await customersIn(path)).toBe(300);
  });

  test('outlasts a save with no room, which names the cause and leaves no file', async () => {
    const path = copyOfSample('world.db.gz');
    const { said } = await write(['save', path], { blocks: 200 });
    expect(said).toMatch(/^InputError: .*cannot save the world \(.*disk.*free space/s);
    expect(readdirSync(dirname(path))).toEqual(['world.db']);
    expect(await customersIn(path)).toBe(2);
  });

  test('is not called damaged when there is no room to open it', async () => {
    const TMPDIR = join(scratch(), 'temporary');
    mkdirSync(TMPDIR);
    const { said } = await write(['load', copyOfSample('world.db.gz')], { blocks: 1, env: { TMPDIR } });
    expect(said).toMatch(/^InputError: .*cannot make a working copy.*TMPDIR/s);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

test.each([
  ['a kill', { killAfter: 5 }, /^$/],
  ['a full disk', { blocks: 200 }, /^InputError: .*cannot use the history \(.*disk.*free space\.\n$/s],
])('after %s the history has each run that it acknowledged, and takes more', async (_, how, message) => {
  const path = copyOfSample('history.db.gz');
  const { said, done } = await write(['history', path], how);
  expect(said).toMatch(message);
  expect(done).toBeGreaterThan(0);
  await History.read(path, async (history) => {
    const [{ id }] = await history.batches();
    const runs = [];
    for await (const run of history.runs(id)) runs.push(run);
    // The sample has one, and one more may have been written and not acknowledged.
    expect([done + 1, done + 2]).toContain(runs.length);
    expect(await history.add(id, { ...runs[0], seed: 0 })).toBe(true);
  });
});

test('a command with no room for its temporary files says so, with no stack trace', () => {
  const command = [process.execPath, builtPath('cli/twinsmith'), 'test', sample('scenario.yaml'), '--', 'true'];
  const { status, stderr } = spawnSync('sh', ['-c', 'ulimit -f 200 && exec "$@"', 'sh', ...command], {
    cwd: scratch(),
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: EFBIG.*\n {2}Make room.*\n$/)]);
});
