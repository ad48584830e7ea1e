import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests generate from real specs and start real processes; these limits only stop a hang.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
