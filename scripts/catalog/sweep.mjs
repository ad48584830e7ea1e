// Measures every spec of the corpus, and groups the failures by cause. docs/catalog.md says how to run it.
import { fork } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { isHeldOut, RELEASE, specsIn } from './corpus.mjs';
import { report, writeIndex } from './report.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    results: { type: 'string', default: 'sweep.jsonl' },
    only: { type: 'string', default: '' },
    workers: { type: 'string', default: String(availableParallelism()) },
    seconds: { type: 'string', default: '300' },
    megabytes: { type: 'string', default: '4096' },
    quick: { type: 'boolean' },
    again: { type: 'boolean' },
    index: { type: 'boolean' },
  },
});
const [folder] = positionals;
if (!folder || !existsSync(join(folder, 'api'))) {
  console.error(`error: name the folder of the unpacked package ${RELEASE}.`);
  process.exit(2);
}

/** A line that a kill cut short is measured again. Of two for one spec, the later holds. */
function readResults() {
  const lines = existsSync(flags.results) ? readFileSync(flags.results, 'utf8').split('\n') : [];
  return new Map(
    lines.flatMap((line) => {
      try {
        const entry = JSON.parse(line);
        return [[entry.file, entry]];
      } catch {
        return [];
      }
    }),
  );
}

const start = () =>
  fork(new URL('./worker.mjs', import.meta.url), {
    execArgv: [`--max-old-space-size=${flags.megabytes}`],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { ...process.env, JITI_FS_CACHE: 'false', JITI_MODULE_CACHE: 'false' },
  });

function ask(worker, { name, file }) {
  return new Promise((resolve) => {
    const end = (answer) => {
      clearTimeout(timer);
      worker.removeAllListeners('message').removeAllListeners('exit');
      resolve(answer);
    };
    const lost = (cause) => end({ result: { result: 'fails', cause }, megabytes: Infinity });
    const timer = setTimeout(() => lost(`it took over ${flags.seconds} s`), flags.seconds * 1000);
    worker.once('message', end).once('exit', () => lost(`it needed over ${flags.megabytes} MB, or crashed`));
    worker.send({ name, path: join(folder, 'api', file), quick: flags.quick });
  });
}

const results = readResults();
const specs = specsIn(folder).filter(({ file }) => new RegExp(flags.only).test(file));
const isOpen = ({ file }) =>
  !results.has(file) ||
  (flags.again && !/stateful|empty/.test(results.get(file).result) && results.get(file).cause !== 'nothing is written');
const queue = specs.filter(isOpen);
const total = queue.length;

async function work() {
  let worker = start();
  for (let spec = queue.shift(); spec; spec = queue.shift()) {
    const began = Date.now();
    const { result, megabytes } = await ask(worker, spec);
    const entry = { ...spec, ...result, quick: flags.quick, milliseconds: Date.now() - began };
    results.set(spec.file, entry);
    appendFileSync(flags.results, `\n${JSON.stringify(entry)}`);
    if (queue.length % 100 === 0) console.error(`${total - queue.length} of ${total}`);
    // Each spec gets nearly the whole cap to itself.
    if (megabytes < flags.megabytes / 8) continue;
    worker.kill('SIGKILL');
    worker = start();
  }
  worker.kill();
}

await Promise.all(Array.from({ length: Math.min(Number(flags.workers), total) }, work));
const entries = specs.map((spec) => ({ ...results.get(spec.file), ...spec, heldOut: isHeldOut(spec.provider) }));
console.log(report(entries));
if (flags.index) writeIndex(entries);
