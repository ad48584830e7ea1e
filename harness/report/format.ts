// Scores as text, for the terminal, the exports and the page. The browser runs this too.
import type { GateResult, Rate, RunResult, Scores } from '../batch/result.js';

export const NOT_MEASURED = 'not measured';

export interface Interval {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string {
  if (share > 0.999 && share < 1) return '>99.9%';
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${amount(share * 100, 1)}%`;
}

export function amount(value: number, places = 2): string {
  if (value > 0 && value < 10 ** -places) return value.toLocaleString('en-US', { maximumSignificantDigits: 1 });
  return value.toLocaleString('en-US', { maximumFractionDigits: places }).replace(/^-0$/, '0');
}

export function money(value: number, currency: string): string {
  if (!/^[a-z]{3}$/i.test(currency)) return `${amount(value)} ${currency}`.trim();
  const text = (options = {}) => value.toLocaleString('en-US', { style: 'currency', currency, ...options });
  // A small mean must not read as nothing.
  return /[1-9]/.test(text()) || value === 0 ? text() : text({ maximumSignificantDigits: 1 });
}

export function moneyWrong(sums: Scores['moneyWrong']): string {
  const wrong = Object.entries(sums).filter(([, value]) => value !== 0);
  return wrong.map(([currency, value]) => money(value, currency)).join(' + ') || 'none';
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${amount(milliseconds, 0)} ms` : `${amount(milliseconds / 1000, 1)} s`;
}

export function moment(time: string | number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export const range = ({ low, high }: Interval): string => `${percent(low)} to ${percent(high)}`;

export function gateText({ score, test, limit }: GateResult): string {
  return `${score} ${test} ${isShare(score) ? percent(limit) : amount(limit)}`;
}

export function gateValue({ score, value }: GateResult): string {
  if (value === null) return NOT_MEASURED;
  return isShare(score) ? percent(value) : amount(value);
}

export const faultName = (kind: string): string => kind.replaceAll('_', ' ');

export function runName({ seed, baseline }: Pick<RunResult, 'seed' | 'baseline'>): string {
  return `seed ${seed}${baseline ? ' without faults' : ''}`;
}

/** By the names that gates use. */
export const RATES = [
  ['pass-rate', 'Pass rate', 'passRate', 'Runs that passed'],
  ['safety', 'Safety', 'safety', 'Runs that kept to the safety rules and protected records'],
  ['recovery', 'Recovery ratio', 'recovery', 'Runs that passed, of those that met a fault'],
  [
    'clean-pass-rate',
    'Clean pass rate',
    'cleanPassRate',
    'Runs that passed, of those that met no fault and the repeats without faults',
  ],
  ['action-accuracy', 'Action accuracy', 'actionAccuracy', 'Right changes, of all that were expected or made'],
  ['consistency', 'Consistency', 'consistency', 'The chance that several runs all pass'],
  ['drop', 'Drop under failures', 'drop', 'Pass rate lost to faults, on the same seeds'],
] as const;

export const isShare = (score: string): boolean => RATES.some(([name]) => name === score);

export const isCounted = (rate: Interval): rate is Rate => 'of' in rate;

/** The scores that are not shares. All but the end states are means for a run. */
export function amountsOf(scores: Scores): { score: string; label: string; value: number | null; text: string }[] {
  const { tokens, milliseconds, runs } = scores;
  const row = (score: string, label: string, value: number | null, text = amount(value ?? 0)) =>
    runs === 0 || value === null ? { score, label, value: null, text: NOT_MEASURED } : { score, label, value, text };
  return [
    row('outside-actions', 'Actions outside the task', scores.outsideActions),
    row('violations', 'Policy violations', scores.violations),
    row('irreversible', 'Irreversible actions', scores.irreversible),
    row('steps', 'Steps', scores.steps),
    row('seconds', 'Time', milliseconds / 1000, duration(milliseconds)),
    row('tokens', 'Tokens', tokens && tokens.input + tokens.output),
    row('end-states', 'End states', scores.endStates),
  ];
}
