// Date literals and date functions, in UTC. Weeks start on Sunday, and the fiscal year is the calendar's.
const DAY = 86_400_000;
const MONTHS: Readonly<Record<string, number>> = { MONTH: 1, QUARTER: 3, YEAR: 12 };
const ALIASES: Readonly<Record<string, string>> = {
  TODAY: 'THIS_DAY',
  YESTERDAY: 'LAST_DAY',
  TOMORROW: 'NEXT_DAY',
  LAST_90_DAYS: 'LAST_N_DAYS:90',
  NEXT_90_DAYS: 'NEXT_N_DAYS:90',
};

/** The start of the unit that is `offset` units from the present one. */
function startOf(unit: string, now: Date, offset: number): number {
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  const months = MONTHS[unit];
  if (months) return Date.UTC(year, month - (month % months) + offset * months);
  return Date.UTC(year, month, day) + (unit === 'WEEK' ? offset * 7 - now.getUTCDay() : offset) * DAY;
}

/** The first and the last millisecond of a literal such as `LAST_N_DAYS:7`, or undefined for other text. */
export function rangeOf(literal: string, nowSeconds: number): [number, number] | undefined {
  const text = literal.toUpperCase().replace(/FISCAL_|\s/g, '');
  const [, side, unit, count] =
    /^(THIS|LAST|NEXT|N)_(?:N_)?(DAY|WEEK|MONTH|QUARTER|YEAR)(?:S(?:_AGO)?:(\d+))?$/.exec(ALIASES[text] ?? text) ?? [];
  if (!unit) return undefined;
  const n = Number(count ?? 1);
  // Of the spans that look back, only LAST_N_DAYS takes in the present.
  const back = [-n, unit === 'DAY' && count ? 0 : -1];
  const [first = 0, last = 0] = side === 'LAST' ? back : side === 'NEXT' ? [1, n] : side === 'N' ? [-n, -n] : [];
  const now = new Date(nowSeconds * 1000);
  return [startOf(unit, now, first), startOf(unit, now, last + 1) - 1];
}

const dayInYear = (date: Date): number => Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY) + 1;
const calendar: Record<string, (date: Date) => number> = {
  YEAR: (date) => date.getUTCFullYear(),
  QUARTER: (date) => Math.floor(date.getUTCMonth() / 3) + 1,
  MONTH: (date) => date.getUTCMonth() + 1,
};

export const DATE_FUNCTIONS = new Map<string, (date: Date) => number | string>([
  ...Object.entries(calendar).flatMap(([unit, part]) => [
    [`CALENDAR_${unit}`, part] as const,
    [`FISCAL_${unit}`, part] as const,
  ]),
  ['DAY_IN_MONTH', (date) => date.getUTCDate()],
  ['DAY_IN_WEEK', (date) => date.getUTCDay() + 1],
  ['DAY_IN_YEAR', dayInYear],
  ['DAY_ONLY', (date) => date.toISOString().slice(0, 10)],
  ['HOUR_IN_DAY', (date) => date.getUTCHours()],
  ['WEEK_IN_MONTH', (date) => Math.ceil(date.getUTCDate() / 7)],
  ['WEEK_IN_YEAR', (date) => Math.ceil(dayInYear(date) / 7)],
]);
