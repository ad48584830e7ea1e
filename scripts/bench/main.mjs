// Runs the benchmarks named on the command line, or all of them. Each row is a ratio to a peer in the same run.
import { cpus } from 'node:os';

const BENCHMARKS = {
  server: async () => (await import('./server.mjs')).benchServer(),
  generate: async () => (await import('./generate.mjs')).benchGenerate(),
  fork: async () => (await import('./fork.mjs')).benchFork(),
  postgres: async () => (await import('./postgres.mjs')).benchPostgres(),
  runs: async () => (await import('./runs.mjs')).benchRuns(),
  fleet: async () => (await import('./fleet.mjs')).benchFleet(),
  sandbox: async () => (await import('./fleet.mjs')).benchSandbox(),
  shadow: async () => (await import('./shadow.mjs')).benchShadow(),
  billing: async () => (await import('./billing.mjs')).benchBilling(),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`error: there is no benchmark "${unknown}". Use one of: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumSignificantDigits: 3 });
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log('| Measure | Ours | Peer | Ratio | Target |\n|---|--:|--:|--:|---|');
for (const name of names) {
  for (const { label, ours, peer, unit, target } of await BENCHMARKS[name]()) {
    console.log(
      `| ${label} | ${figure(ours)} ${unit} | ${figure(peer)} ${unit} | ${figure(ours / peer)} | ${target} |`,
    );
  }
}
