import { ts } from '../plugin/typescript.js';
import { UsageError } from './usage-error.js';

/** Call it before loading the parser or the rules, which fail obscurely without the compiler's API. */
export function requireCompilerApi(): void {
  if (typeof ts.createProgram === 'function') return;
  throw new UsageError(
    `TypeScript ${ts.version} has no compiler API to lint with. Keep it under another name: ` +
      'npm install -D typescript@npm:@typescript/typescript6 @typescript/native@npm:typescript@7',
  );
}
