// Generating all of Stripe, against openapi-typescript alone on its OpenAPI source. Each is a whole process.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ROUNDS = 3;
const TARGET = 'at most 2x';

/** Preloaded into each process, to report its peak resident memory on a pipe of its own. */
const PROBE = `process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));`;

/** @returns {Promise<{ label: string, ours: number, peer: number, unit: string, target: string }[]>} */
export async function benchGenerate() {
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-bench-'));
  try {
    const spec = join(folder, 'spec.json');
    writeFileSync(spec, await pinnedSpec(join(folder, 'cache')));
    writeFileSync(join(folder, 'probe.cjs'), PROBE);

    const ours = [];
    const again = [];
    const peer = [];
    // In turns, so that a busy machine slows both alike.
    for (let round = 0; round < ROUNDS; round++) {
      const generate = (out) => measure(folder, [join(ROOT, 'dist/cli/gen.js'), 'connector', 'stripe', '--out', out]);
      rmSync(join(folder, 'cache/models'), { recursive: true, force: true });
      ours.push(generate(`out-${round}`));
      again.push(generate(`again-${round}`));
      peer.push(measure(folder, [peerCommand(), spec, '--output', `peer-${round}.ts`]));
    }
    const row = (label, key, unit, samples = ours) => ({
      label,
      ours: median(samples, key),
      peer: median(peer, key),
      unit,
      target: TARGET,
    });
    return [
      row('Generate Stripe, against openapi-typescript: time', 'seconds', 's'),
      row('Generate Stripe, against openapi-typescript: peak memory', 'megabytes', 'MB'),
      row('Generate it again, with the import cached: time', 'seconds', 's', again),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The pin's OpenAPI file. It also fills a cache with the sources, so that no round pays for a download. */
async function pinnedSpec(cache) {
  const { readPin } = await import('../../dist/generator/source/pin.js');
  const { loadSource } = await import('../../dist/generator/source/load-source.js');
  const folder = join(ROOT, 'specs/stripe');
  const { cacheFolder } = await import('../../dist/generator/source/cache.js');
  let spec;
  for (const source of readPin(join(folder, 'source.yaml')).sources) {
    const { isPackage, files, sha256 } = await loadSource(source, folder);
    cpSync(join(cacheFolder(), 'sources', sha256), join(cache, 'sources', sha256));
    if (!isPackage) spec = files[0].bytes;
  }
  return spec;
}

function peerCommand() {
  const manifest = createRequire(import.meta.url).resolve('openapi-typescript/package.json');
  return join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin['openapi-typescript']);
}

function measure(cwd, args) {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ['--require', './probe.cjs', ...args], {
    cwd,
    env: { ...process.env, TWINSMITH_CACHE: join(cwd, 'cache') },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stderr}`);
  return { seconds, megabytes: Number(output[3]) / 1024 };
}

function median(samples, key) {
  return samples.map((sample) => sample[key]).sort((a, b) => a - b)[Math.floor(samples.length / 2)];
}
