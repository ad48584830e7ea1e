// The command lines that lead back to a run. The browser runs this too.
import { printable } from '../../runtime/text.js';
import type { Batch, RunResult } from '../batch/result.js';

export interface RunCommands {
  readonly repeat: string;
  /** Absent for a run that passed, whose world is not kept. */
  readonly reopen?: string;
}

/** @param history The history's file, when it is not the default one. */
export function commandsFor(batch: Batch, run: RunResult, history?: string): RunCommands {
  const { file = run.scenario } = batch.scenarios.find(({ name }) => name === run.scenario) ?? {};
  const seed = String(run.seed);
  const test = ['twinsmith', 'test', file.startsWith('-') ? `./${file}` : file, '--seed', seed, '--runs', '1'];
  const open = [
    ...['twinsmith', 'history', 'open', seed, '--batch', batch.id],
    ...(batch.scenarios.length > 1 ? ['--scenario', run.scenario] : []),
    ...(run.baseline ? ['--baseline'] : []),
    ...(history === undefined ? [] : ['--history', history]),
  ];
  return {
    repeat: `${test.map(shellWord).join(' ')} -- ${printable(batch.agent)}`,
    reopen: run.outcome === 'passed' ? undefined : open.map(shellWord).join(' '),
  };
}

function shellWord(word: string): string {
  return /^[\w:/.-]+$/.test(word) ? word : `'${printable(word).replaceAll("'", `'\\''`)}'`;
}
