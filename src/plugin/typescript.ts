import { createRequire } from 'node:module';
import type TS from 'typescript';

/** The copy that the parser uses. `require` loads it in a third of the time of `import`, which scans it for exports. */
export const ts = createRequire(import.meta.url)('typescript') as typeof TS;
