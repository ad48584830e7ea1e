const { mockworld, worldPerTest } = require('twinsmith/jest');
const cases = require('./cases.js');

let opened = 0;
const urls = [];

describe('', () => {
  const world = worldPerTest(() => {
    opened++;
    return mockworld('Refunds', { services: ['stripe'], data: 'seed.yaml' });
  });
  beforeEach(() => void urls.push(world().services.stripe));

  for (const [name, body] of Object.entries(cases(expect))) test(name, async () => body(world()));
  test.concurrent('fails: a concurrent test has no world', async () => world());
});

test('passes: earlier forks came from one world, and are closed', async () => {
  expect(opened).toBe(1);
  for (const url of urls) await expect(fetch(url)).rejects.toThrow();
});
