import type { Rate } from '../batch/result.js';

/** For 95% on both sides. */
const Z = 1.959964;

/** With Wilson's interval, which stays true to its level near 0% and 100%, where most pass rates lie. */
export function rateOf(count: number, of: number): Rate | null {
  if (of === 0) return null;
  const value = count / of;
  const centre = (count + Z ** 2 / 2) / (of + Z ** 2);
  const half = (Z * Math.sqrt(count * (1 - value) + Z ** 2 / 4)) / (of + Z ** 2);
  return { value, low: count === 0 ? 0 : centre - half, high: count === of ? 1 : centre + half, count, of };
}

/** The chance that `k` of the runs, drawn without putting back, all passed. */
export function allPass(passed: number, runs: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passed - drawn) / (runs - drawn);
  return chance;
}

/** The difference of two rates on the same cases, with Agresti and Min's interval. Only the cases that differ carry it. */
export function pairedDifference(
  onlyFirst: number,
  onlySecond: number,
  cases: number,
): { value: number; low: number; high: number } {
  const [first, second, all] = [onlyFirst + 0.5, onlySecond + 0.5, cases + 2];
  const centre = (first - second) / all;
  const half = (Z * Math.sqrt(first + second - (first - second) ** 2 / all)) / all;
  return {
    value: (onlyFirst - onlySecond) / cases,
    low: Math.max(-1, centre - half),
    high: Math.min(1, centre + half),
  };
}
