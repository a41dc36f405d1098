import type TS from 'typescript';
import { type Call, nodeAt } from '../../analysis/index.js';

/** What a file's code shows of how it uses the library. Each trait only makes the models more careful. */
interface Traits {
  /** Tensors have methods such as `expandDims`, which tfjs-core alone does not register. */
  readonly chainsOps: boolean;
  /** A tensor of unknown dtype may well be complex. */
  readonly usesComplex: boolean;
}

/** Whether a name or a string of the file matches. Searching the text first spares a walk of its syntax. */
function codeMatches(ts: typeof TS, file: TS.SourceFile, pattern: RegExp): boolean {
  return [...file.text.matchAll(pattern)].some(({ index }) => {
    const node = nodeAt(ts, file, index);
    return (ts.isMemberName(node) || ts.isStringLiteralLike(node)) && node.getStart() <= index;
  });
}

const traitsByFile = new WeakMap<TS.SourceFile, Traits>();

export function traitsAt({ ts, node, deployment }: Call): Traits {
  const file = node.getSourceFile();
  let traits = traitsByFile.get(file);
  if (!traits) {
    traits = {
      chainsOps:
        codeMatches(ts, file, /@tensorflow\/tfjs(-node(-gpu)?)?['"@]|register_all_chained_ops/g) ||
        // A script tag or another file registers them for all.
        (!codeMatches(ts, file, /tfjs-core/g) && deployment.uses('@tensorflow/tfjs')),
      usesComplex: codeMatches(ts, file, /complex|fft|stft|\b(real|imag)\b/gi),
    };
    traitsByFile.set(file, traits);
  }
  return traits;
}
