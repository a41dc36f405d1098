import { expectProgram, type SourceOptions } from '../support/analyse.js';

export const IMPORT = "import * as tf from '@tensorflow/tfjs';";

/** Checks a TypeScript program, which has `tf` imported on its first line, against its comments. */
export function expectTs(code: string, options?: SourceOptions) {
  return expectProgram(IMPORT + code, options);
}

/** The same for JavaScript, where no parameter has a type. */
export function expectJs(code: string, options?: SourceOptions) {
  return expectTs(code, { fileName: 'main.js', ...options });
}
