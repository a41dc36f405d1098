import { beforeEach } from 'vitest';

// WebAssembly builds of the libraries leave a global Worker behind. jax-js then compiles for shared memory, though an
// earlier test file of the same process has given it a plain one.
beforeEach(() => void delete globalThis.Worker);
