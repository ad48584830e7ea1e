import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The default leaves a core idle, which on a small machine is half of it.
    maxWorkers: '100%',
    // Tests generate from real specs and start real processes; these limits only stop a hang.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
