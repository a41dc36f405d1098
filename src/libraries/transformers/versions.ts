import type { Call } from '../../analysis/index.js';

/** Versions before 3 were published under another name. */
export function mayBeVersion2(call: Call): boolean {
  return call.deployment.uses('@xenova/transformers');
}
