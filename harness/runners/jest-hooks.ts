import type { Forkable } from './fork.js';

type Hook = (body: () => Promise<void>, timeout?: number) => void;

export interface JestHooks {
  beforeAll: Hook;
  beforeEach: Hook;
  afterEach: Hook;
  afterAll: Hook;
  expect: { getState(): { currentTestName?: string } };
}

/** Jest's own limit of five seconds is short for a large seed on a busy machine. */
const OPEN_TIMEOUT = 60_000;

export function forkEachTest<W extends Forkable>(jest: JestHooks, open: () => W | Promise<W>): () => W {
  let base: W | undefined;
  let fork: W | undefined;
  jest.beforeAll(async () => {
    base = await open();
  }, OPEN_TIMEOUT);
  jest.beforeEach(async () => {
    fork = await base?.fork(jest.expect.getState().currentTestName);
  });
  jest.afterEach(async () => {
    const used = fork;
    fork = undefined;
    await used?.close();
  });
  jest.afterAll(async () => base?.close());

  return () => {
    if (fork) return fork;
    throw new Error(
      'There is a world only during a test and its beforeEach and afterEach hooks. ' +
        'Jest runs no such hooks for test.concurrent: there, call fork() on a world of your own.',
    );
  };
}
