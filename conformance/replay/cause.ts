import type { Settings } from '../settings.js';
import type { Comparison, Side } from './compare.js';
import { ERROR_PARTS } from './error-shape.js';
import { looksLikeId } from './field-rules.js';
import { labelOf, type Step } from './select.js';

/** What differed first, with ids, numbers and positions blanked so that like misses read alike. */
export function causeOf({ route }: Step, { differences: [first], recorded, twin }: Comparison): string {
  if (!route) return 'the spec has no such operation';
  if (!first || first.kind === 'status' || first.kind === 'error')
    return `recorded ${outcomeOf(recorded)}, twin ${outcomeOf(twin)}`;
  const [ours, theirs] = [normalised(first.recorded), normalised(first.twin)];
  if (ours !== theirs) return `${first.path}: recorded ${ours}, twin ${theirs}`;
  const [a, b] = [Number(first.recorded), Number(first.twin)];
  return `${first.path}: recorded ${ours}, twin ${b > a ? 'more' : b < a ? 'less' : 'another'}`;
}

/** The reason of the first known difference that describes a miss. */
export function knownReason({ replay }: Settings, step: Step, cause: string, cassette: string): string | undefined {
  return replay.known.find(
    (known) =>
      (known.operation === undefined || [step.route?.id, labelOf(step)].includes(known.operation)) &&
      (known.cause?.test(cause) ?? true) &&
      cassette.includes(known.cassette ?? ''),
  )?.reason;
}

function outcomeOf({ status, error }: Side): string {
  const parts = ERROR_PARTS.flatMap((part) => (error?.[part] === undefined ? [] : normalised(error[part])));
  return [status, ...parts].join(' ').replace(/\[\d+\]/g, '[]');
}

function normalised(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (typeof value === 'number') return value === 0 ? '0' : 'N';
  if (typeof value !== 'string') return typeof value === 'object' && value ? 'an object' : String(value);
  if (/^-?\d+(\.\d+)?$/.test(value)) return Number(value) === 0 ? '"0"' : '"N"';
  return looksLikeId(value) ? '{id}' : value || '""';
}
