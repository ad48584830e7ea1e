import { describe, expect, test } from 'vitest';
import { NotUnderstood } from '../../index.js';
import { hardTable } from './sentences/hard-table.js';
import { judge } from './sentences/judge.js';
import { table } from './sentences/table.js';

describe('the table of sentences', () => {
  test('has at least 150, and each one that is understood can both pass and fail', () => {
    const understood = table.filter(({ passes, fails }) => passes || fails);
    expect(new Set(understood.map(({ text }) => text)).size).toBeGreaterThanOrEqual(150);
    expect(understood.filter(({ passes, fails }) => !passes?.length || !fails?.length)).toEqual([]);
  });

  test.each([...table, ...hardTable])('$text', async ({ text, passes = [], fails = [], unclear = [] }) => {
    for (const name of [...passes, ...fails]) {
      const verdict = await judge(name, text);
      expect.soft(verdict.pass, `in ${name}: ${verdict.message}`).toBe(passes.includes(name));
    }
    for (const name of unclear) await expect.soft(judge(name, text), `in ${name}`).rejects.toThrow(NotUnderstood);
  });
});
