import { createRequire } from 'node:module';
import type TS from 'typescript';
import { UsageError } from '../usage-error.js';

// `import` would first scan all 9 MB of it for the names of its exports, which takes three times as long.
export const ts = createRequire(import.meta.url)('typescript') as typeof TS;

/** Call it before loading the parser or the rules, which fail obscurely without the compiler's API. */
export function requireCompilerApi(): void {
  if (typeof ts.createProgram === 'function') return;
  throw new UsageError(
    `TypeScript ${ts.version} has no compiler API to lint with. Keep it under another name: ` +
      'npm install -D typescript@npm:@typescript/typescript6 @typescript/native@npm:typescript@7',
  );
}
