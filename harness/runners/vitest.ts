// `twinsmith/vitest`. Importing it adds the matchers to `expect`.
import { expect, type TestAPI, test } from 'vitest';
import type { Forkable } from './fork.js';
import { matchers, type WorldMatchers } from './matchers.js';

export type { Forkable };

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must match Vitest's own declaration.
  interface Matchers<T = any> extends WorldMatchers<T> {}
}

expect.extend(matchers);

/**
 * A `test` whose `world` fixture is a fresh fork, closed when the test ends. `open` makes the world that they start
 * from, once for each file, and only if a test asks for a world.
 */
export function worldTest<W extends Forkable>(open: () => W | Promise<W>): TestAPI<{ world: W; baseWorld: W }> {
  return test.extend<{ world: Forkable; baseWorld: Forkable }>({
    baseWorld: [
      // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
      async ({}, use) => {
        const base = await open();
        await use(base);
        await base.close();
      },
      { scope: 'file' },
    ],
    world: async ({ baseWorld, task }, use) => {
      const fork = await baseWorld.fork(task.name);
      await use(fork);
      await fork.close();
    },
  }) as never;
}
