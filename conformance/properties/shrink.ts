import type { Command } from './commands.js';

/**
 * Carries on where fast-check stops. It shrinks commands, but one command may be many calls, and calls are what a
 * reader has to follow. `callsOf` gives the number of calls with which a sequence fails, or undefined when it does not.
 */
export async function fewestCalls(
  commands: readonly Command[],
  callsOf: (commands: readonly Command[]) => Promise<number | undefined>,
): Promise<readonly Command[]> {
  let best = commands;
  let fewest = (await callsOf(best)) ?? 0;
  for (let improved = true; improved; ) {
    improved = false;
    for (const candidate of simpler(best)) {
      const calls = await callsOf(candidate);
      if (calls === undefined || calls > fewest) continue;
      [best, fewest, improved] = [candidate, calls, true];
      break;
    }
  }
  return best;
}

/** Each has fewer commands or a plainer one, so shrinking ends. */
function* simpler(commands: readonly Command[]): Generator<readonly Command[]> {
  if (commands.length > 1) {
    for (const command of commands) yield [command];
    for (const index of commands.keys()) yield commands.toSpliced(index, 1);
  }
  for (const [index, command] of commands.entries()) {
    if (command.look) yield commands.with(index, { ...command, look: false });
    if (command.pick > 0) yield commands.with(index, { ...command, pick: command.pick - 1 });
    if (command.intent === 'replay') yield commands.with(index, { ...command, intent: 'valid' });
    if (command.extra !== 'none') yield commands.with(index, { ...command, extra: 'none' });
    if (command.extra === 'many') yield commands.with(index, { ...command, extra: 'one' });
  }
}
