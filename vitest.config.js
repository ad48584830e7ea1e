import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** These install packages, which takes minutes. Started late, one of them would run on alone at the end. */
const SLOWEST = /\/(package|publish|python)\.test\.ts$/;

class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The default leaves a core idle, which on a small machine is half of it.
    maxWorkers: '100%',
    sequence: { sequencer: SlowestFirst },
    // Tests generate from real specs and start real processes; these limits only stop a hang.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
