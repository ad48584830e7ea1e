import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { mockworld } from '../../dist/index.js';
import { median } from './statistics.mjs';

const ROUNDS = 15;
/** The time between forks in which a pool refills, as it does while an agent works. */
const PAUSE_MS = 400;

const seedOf = (rows) => `
  CREATE TABLE orders (id int PRIMARY KEY, email text, amount numeric(12, 2), placed date);
  CREATE INDEX ON orders (email);
  INSERT INTO orders SELECT n, n || '@example.com', n / 7.0, date '2025-01-01' + n % 365 FROM generate_series(1, ${rows}) n`;

/** From the call of `fork` until a new client has read the last row. */
async function timeForks(sql, rows, pool) {
  const world = await mockworld('bench', { services: ['postgres'], postgres: { sql, pool } });
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(PAUSE_MS);
    const start = performance.now();
    const fork = await world.fork();
    const client = new pg.Client(fork.services.postgres);
    await client.connect();
    const { rowCount } = await client.query('SELECT * FROM orders WHERE id = $1', [rows]);
    times.push(performance.now() - start);
    if (rowCount !== 1) throw new Error('the fork lacks its rows');
    await client.end();
    await fork.close();
  }
  await world.close();
  return median(times);
}

export async function benchPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-bench-'));
  const results = [];
  for (const rows of [10_000, 100_000]) {
    const sql = join(folder, 'seed.sql');
    writeFileSync(sql, seedOf(rows));
    results.push({
      label: `A PostgreSQL fork of ${rows.toLocaleString('en')} rows, with the pool against without`,
      ours: await timeForks(sql, rows, 2),
      peer: await timeForks(sql, rows, 0),
      unit: 'ms',
      target: rows === 10_000 ? 'under 200 ms' : 'none',
    });
  }
  rmSync(folder, { recursive: true });
  return results;
}
