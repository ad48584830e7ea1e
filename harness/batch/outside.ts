// What others do to a world while the agent works.
import { InputError } from '../../runtime/input-error.js';
import type { JournalEntry } from '../../runtime/world/journal.js';
import { failureOf } from '../evidence/answers.js';
import type { OutsideChange, Target, Turn } from '../scenario/scenario.js';
import { type Outlook, outlookOf } from '../verdict/outlook.js';
import { World } from '../world.js';

/** Returns the journal's entry for it. */
function make(world: World, { service, request }: OutsideChange): JournalEntry {
  const state = World.stateOf(world);
  const at = state.journal.length;
  state.outside = true;
  try {
    world.request(service, request);
    return state.journal[at] as JournalEntry;
  } finally {
    state.outside = false;
  }
}

/** Makes each change when its time comes. The function that it returns makes those whose time never came. */
export function scheduleOutside(world: World, changes: readonly OutsideChange[]): () => void {
  const state = World.stateOf(world);
  const start = state.journal.length;
  let waiting = changes;
  const makeDue = (isDue: (change: OutsideChange) => boolean): void => {
    const due = waiting.filter(isDue);
    waiting = waiting.filter((change) => !due.includes(change));
    for (const change of due) make(world, change);
  };
  const afterRequest = (): void => {
    if (state.outside || waiting.length === 0) return;
    const calls = state.journal.slice(start).filter(({ kind, outside }) => kind === 'request' && !outside);
    const called = (ids: ReadonlyMap<string, string>): boolean =>
      calls.some(({ service, operation, fields = [] }) => [operation, ...fields].includes(ids.get(service) ?? '\0'));
    makeDue(({ after }) => (typeof after === 'number' ? calls.length >= after : called(after)));
  };
  state.afterRequest = afterRequest;
  afterRequest();
  return () => {
    state.afterRequest = undefined;
    makeDue(() => true);
  };
}

/** Plays the turns with no agent. That finds an outside change which can never work, and shows what time alone does. */
export async function rehearse(
  base: World,
  turns: readonly Turn[],
  protect: readonly Target[],
  lookahead: string | number,
): Promise<Outlook> {
  const world = await base.fork();
  try {
    for (const [index, { advance, meanwhile }] of turns.entries()) {
      if (advance !== undefined) await world.clock.advance(advance);
      for (const change of meanwhile) {
        const failure = failureOf(make(world, change));
        // One in a later turn may rest on what the agent did before.
        if (failure !== undefined && index === 0)
          throw new InputError(
            `${change.service} refuses this request: ${failure}`,
            change.where,
            'Correct its path or its body.',
          );
      }
    }
    return outlookOf(world, protect, lookahead);
  } finally {
    await world.close();
  }
}
