import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'test/**/*.test.ts', 'bench/**/*.test.ts'],
    globalSetup: 'test/support/announce-skips.ts',
    reporters: ['default', './test/support/totals-reporter.ts'],
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Generous, because the first run downloads the local models.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
