import { mockworld } from 'twinsmith';
import { worldTest } from 'twinsmith/vitest';
import { expect } from 'vitest';
import cases from './cases.js';

const test = worldTest(() => mockworld('Refunds', { services: ['stripe'], data: 'seed.yaml' }));
const [bases, urls] = [new Set(), []];

for (const [name, body] of Object.entries(cases(expect))) {
  test.concurrent(name, async ({ world, baseWorld }) => {
    bases.add(baseWorld);
    urls.push(world.services.stripe);
    await body(world);
  });
}

test('passes: earlier forks came from one world, and are closed', async () => {
  expect(bases.size).toBe(1);
  for (const url of urls) await expect(fetch(url)).rejects.toThrow();
});
