import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: {
    alias: { 'eslint-plugin-tensor/runtime': fileURLToPath(new URL('src/runtime/index.ts', import.meta.url)) },
  },
  test: {
    include: ['test/**/*.test.ts'],
    // Dawn reads its driver from the process's environment, which worker threads cannot change.
    pool: 'forks',
    // Loading TypeScript and the libraries' declarations takes seconds, so test files share them.
    isolate: false,
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
