// Stores something for a test that kills it or leaves it no room. It prints a dot for each write that is done.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';

const [job, path, input] = process.argv.slice(2);
const built = (module) => import(`../../dist/${module}.js`);
const acknowledge = () => fs.writeSync(1, '.');

// What others see of a folder changes only at a rename, so dying before each one reaches every state.
let renames = 0;
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (++renames === Number(process.env.DIE_AT_RENAME)) process.kill(process.pid, 'SIGKILL');
  renameSync(from, to);
};
syncBuiltinESMExports();

const JOBS = {
  async generate() {
    const { writePlan } = await built('generator/write-plan');
    const text = fs.readFileSync(input, 'utf8').replaceAll('<root>', path);
    const { layout, generated, handWritten } = JSON.parse(text);
    writePlan({ layout, generated: new Map(generated), handWritten: new Map(handWritten) });
  },
  async save() {
    const world = await (await built('index')).mockworld('Saved', { services: ['stripe'], port: false });
    world.seed({ stripe: { customers: Array.from({ length: 300 }, () => ({ name: 'New' })) } });
    // As in a container, where a process has the id of the one that was killed before it.
    if (input === 'over leftovers') fs.copyFileSync(path, join(dirname(path), `.world.db.0.${process.pid}.tmp`));
    for (;;) acknowledge(await world.save(path));
  },
  async load() {
    await (await built('index')).loadWorld(path, { port: false });
  },
  async history() {
    const history = await (await built('harness/history/history')).History.open(path);
    const [{ id }] = await history.batches();
    const { value: run } = await history.runs(id).next();
    for (let seed = 2; ; seed++) acknowledge(await history.add(id, { ...run, seed }));
  },
};

try {
  await JOBS[job]();
} catch (error) {
  console.error(`${error.name}: ${error.message}`);
  process.exitCode = 2;
}
