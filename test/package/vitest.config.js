import { defineConfig } from 'vitest/config';

// These tests install packages and need git and pre-commit, so `npm test` leaves them to `npm run test:package`.
export default defineConfig({
  test: {
    include: ['test/package/*.slow.ts'],
    globalSetup: 'test/package/pack.ts',
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
