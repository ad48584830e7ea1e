// The samples were written by the first version of each format, and are never written again.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { shadow } from './support.js';

const sample = (name) => `test/shadow/samples/${name}`;

function sampleRun(folder, more) {
  const files = [sample('events.jsonl')];
  return shadow(
    { files, policy: sample('policy.yaml'), keyFile: sample('shadow.key'), name: 'sample', ...more },
    folder,
  );
}

function withResults() {
  const folder = scratch();
  writeFileSync(join(folder, 'shadow.db'), gunzipSync(readFileSync(sample('shadow.db.gz'))));
  return folder;
}

test('stored results are resumed, and the same events, policy and key give them again', async () => {
  const stored = await sampleRun(withResults(), { resume: true, agent: () => expect.unreachable() });
  const again = await sampleRun(scratch());
  for (const summary of [stored, again])
    expect(summary).toMatchObject({
      agreed: 1,
      disagreed: 1,
      moneyDifference: { USD: 15 },
      candidate: { violations: 2 },
    });
  expect(again.kinds[0].example.task).toBe(stored.kinds[0].example.task);
  expect(stored.kinds[0].example.task).toMatch(/^Refund \w+@\w+\.example, and copy help@shop\.test\.$/);
});

test('results and a policy of a newer version are refused by name', async () => {
  const folder = withResults();
  const db = new Database(join(folder, 'shadow.db'));
  db.exec('pragma user_version = 2');
  db.close();
  await expect(sampleRun(folder)).rejects.toThrow(/shadow\.db: .*format version 2, and this Twinsmith reads up to 1/);
  const policy = join(folder, 'policy.yaml');
  writeFileSync(policy, 'version: 2\n');
  await expect(sampleRun(scratch(), { policy })).rejects.toThrow(/policy\.yaml.*version 2/);
});
