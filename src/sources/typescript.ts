import { createRequire } from 'node:module';
import type TS from 'typescript';

/** This package's copy. `require` loads it in a third of the time of `import`, which scans it for exports. */
export const ts = createRequire(import.meta.url)('typescript') as typeof TS;
