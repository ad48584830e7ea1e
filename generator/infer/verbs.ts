import { wordSet } from './words.js';

/** States that spelling rules would not find from their verb. */
const IRREGULAR = new Map<string, readonly string[]>([
  ['pay', ['paid']],
  ['send', ['sent']],
  ['hold', ['held', 'on_hold']],
  ['freeze', ['frozen']],
  ['hide', ['hidden']],
  ['withdraw', ['withdrawn']],
  ['start', ['running', 'in_progress', 'active']],
  ['activate', ['active']],
  ['reactivate', ['active']],
  ['deactivate', ['inactive']],
  ['enable', ['active']],
  ['disable', ['inactive']],
  ['resume', ['active', 'running']],
  ['restore', ['active']],
  ['reopen', ['open', 'opened']],
  ['unpublish', ['draft']],
]);

const OPPOSITES = new Map([
  ['deactivate', 'activate'],
  ['disable', 'enable'],
  ['enable', 'disable'],
  ['resume', 'pause'],
  ['restore', 'archive'],
  ['reopen', 'close'],
]);

/** Where a life cycle ends, well or badly. */
const ENDED_WELL = wordSet('succeeded completed complete paid posted done finished fulfilled delivered accepted won');
const ENDED_BADLY = wordSet(`canceled cancelled void voided expired failed closed deleted terminated rejected declined
  revoked refunded reversed returned released lost aborted`);

/** Verbs that apply to what has ended well. */
const AFTERWARDS = wordSet('refund return reverse archive');

/** The states that a verb may lead to, most likely first. */
export function outcomesOf(verb: string): string[] {
  const stem = verb.replace(/^(mark|make|set)_(as_)?/, '');
  const regular = [`${stem}d`, `${stem}ed`, `${stem}${stem.at(-1)}ed`, stem.replace(/y$/, 'ied'), stem];
  return [...regular, ...(IRREGULAR.get(stem) ?? [])];
}

/** The verb that this one undoes. */
export function undoneBy(verb: string): string | undefined {
  return OPPOSITES.get(verb) ?? /^un(.{3,})$/.exec(verb)?.[1];
}

export function endsWell(state: string): boolean {
  return ENDED_WELL.has(state);
}

export function isTerminal(state: string): boolean {
  return ENDED_WELL.has(state) || ENDED_BADLY.has(state);
}

export function canLeave(state: string, verb: string): boolean {
  if (/^(reopen|restore|retry|restart|reactivate|archive)$/.test(verb)) return true;
  return AFTERWARDS.has(verb) ? !ENDED_BADLY.has(state) : !isTerminal(state);
}
