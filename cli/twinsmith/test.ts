import { Command } from 'commander';
import type { Outputs } from '../../harness/export/outputs.js';
import { InputError } from '../../runtime/input-error.js';
import { counted } from '../../runtime/text.js';
import { wholeNumber } from './controlled-world.js';
import { checkOutputs, withExportFlags, writeOutputsOf } from './report.js';

interface Flags extends Outputs {
  runs?: number;
  seed?: number;
  concurrency?: number;
  gate?: string[];
  allow?: string[];
  baseline: boolean;
  proxy: boolean;
  history: string | false;
  check?: true;
  json?: true;
}

const INTERRUPTED = 130;
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function testCommand(): Command {
  const command = new Command('test')
    .description('run an agent on scenarios, and grade what it changed')
    .usage('[options] [scenarios...] -- <agent command>')
    .argument(
      '[scenarios...]',
      'scenario files, or folders with scenario.yaml or NAME.scenario.yaml (default: this one)',
    )
    .option('--runs <number>', 'runs of each scenario (default: 1)', wholeNumber)
    .option('--seed <number>', "the first run's seed; each further run has the next (default: 1)", wholeNumber)
    .option('--concurrency <number>', 'how many run at once (default: the number of cores)', wholeNumber)
    .option('--gate <gate>', 'a bar such as "pass-rate >= 95%"; may be repeated', collect)
    .option('--allow <host>', "a host that the agent may reach, such as its model's; may be repeated", collect)
    .option('--no-baseline', 'do not repeat a run that met a fault without it, which measures the drop')
    .option('--no-proxy', "give the agent only the twins' URLs, and leave its other traffic alone")
    .option('--history <file>', 'where runs are kept', '.twinsmith/history.db')
    .option('--no-history', 'keep no runs')
    .option('--check', 'only check the scenarios')
    .option('--json', 'print one JSON object')
    .option('--report <file>', 'write the report as one HTML file');
  return withExportFlags(command)
    .addHelpText(
      'after',
      '\nExample:\n  twinsmith test scenarios --runs 100 --allow api.anthropic.com -- python agent.py',
    )
    .action(test);
}

async function test(words: string[], flags: Flags): Promise<void> {
  // Commander runs the words on both sides of "--" together.
  const mark = process.argv.indexOf('--');
  const agent = mark < 0 ? [] : process.argv.slice(mark + 1);
  const scenarios = words.slice(0, words.length - agent.length);
  const { runBatch, withScenarios } = await import('../../harness/batch/batch.js');
  if (flags.check || agent.length === 0) {
    const names = await withScenarios(scenarios, { drafts: flags.check }, async (loaded) =>
      loaded.map(({ summary }) => summary.name),
    );
    if (!flags.check)
      throw new InputError(
        'there is no agent to run',
        'test',
        'Put its command after "--", as in `twinsmith test -- node agent.js`.',
      );
    console.log(
      flags.json
        ? JSON.stringify({ runs: 0, passed: 0, scenarios: names })
        : `No mistake in ${counted(names.length, 'scenario')}.`,
    );
    return;
  }

  await checkOutputs(flags);
  const { Progress, summaryText } = await import('./test-text.js');
  const progress = new Progress();
  const control = new AbortController();
  // The listeners stay, because npm passes on a Ctrl-C that the terminal has sent already.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => control.abort());
  const { runs, seed, concurrency, gate: gates, allow, baseline, proxy } = flags;
  const history = flags.history || undefined;
  const options = { scenarios, agent, runs, seed, concurrency, gates, allow, baseline, proxy, history };
  const summary = await runBatch({
    ...options,
    signal: control.signal,
    onRun: (run, batch) => progress.add(run, batch),
  }).finally(() => progress.end());
  console.log(flags.json ? JSON.stringify(summary) : summaryText(summary, history));
  process.exitCode = summary.interrupted ? INTERRUPTED : summary.ok ? 0 : 1;
  await writeOutputsOf(summary.batch, flags);
}
