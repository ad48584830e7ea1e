// A mark that is equal for runs which left the same changes. Free text, times and the ids of new records are no part of it.
import { createHash } from 'node:crypto';
import { type Fields, isSame } from '../../runtime/json.js';
import { type Evidence, grouped, type Life } from '../evidence/evidence.js';
import type { Kind } from '../vocabulary/kind.js';
import { Money } from '../vocabulary/money.js';

export function endStateOf({ touched }: Evidence): string {
  const fresh = new Set(touched.flatMap(({ start, kind, id }) => (start ? [] : [`${kind.name} ${id}`])));
  const lives = touched.filter(({ kind, start, now }) => kind.words.role !== 'bookkeeping' && !isSame(start, now));
  const signs = [...grouped(lives, (life) => signOf(life, fresh))].map(([sign, same]) => {
    const amounts = same.flatMap(({ kind, start, latest }) => (start ? [] : (kind.amountOf(latest) ?? [])));
    // Two refunds of half the sum leave the same world as one.
    const sum = same.every(movesMoney) ? Money.sum(amounts) : undefined;
    return `${sign} ${sum ?? `${same.length} ${amounts.map(String).sort()}`}`;
  });
  return createHash('sha256').update(signs.sort().join('\n')).digest('hex').slice(0, 12);
}

const movesMoney = ({ kind, start, latest }: Life): boolean =>
  !start && kind.words.role === 'act' && kind.amountOf(latest) !== undefined;

/** Empty when nothing but its time of update has changed. */
function signOf(life: Life, fresh: ReadonlySet<string>): string[] {
  const { kind, id, start, now } = life;
  if (!now) return [JSON.stringify([kind.id, id, 'deleted'])];
  const changed = Object.keys(now).filter(
    (name) => name !== kind.resource.updatedAt && !isSame(start?.[name], now[name]),
  );
  const isSummed = movesMoney(life);
  const fields = changed
    .filter((name) => !isSummed || kind.field(name)?.type !== 'money')
    .sort()
    .map((name) => [name, plainValue(kind, now, name, fresh)])
    .filter(([, value]) => start || value !== null);
  return changed.length > 0 ? [JSON.stringify([kind.id, start ? id : 'new', fields])] : [];
}

/** Null for a value that may differ between runs which did the same. */
function plainValue(kind: Kind, record: Fields, name: string, fresh: ReadonlySet<string>): unknown {
  const { type, options } = kind.field(name) ?? {};
  const value = record[name] ?? null;
  if (type === 'link')
    return kind.links.get(name)?.some((resource) => fresh.has(`${resource} ${value}`)) ? 'new' : value;
  const isQuantity = type === 'money' || (type === 'number' && !/(^|_)(id|number|timestamp)$/.test(name));
  const isRecipient = kind.words.role === 'act' && kind.words.names?.includes(name) && String(value).includes('@');
  return options || type === 'boolean' || isQuantity || isRecipient ? value : null;
}
