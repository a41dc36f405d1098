import type TS from 'typescript';
import type { Call } from '../../analysis/index.js';

/** What a file's text shows of how it uses the library. Each trait only makes the models more careful. */
interface Traits {
  /** Tensors have methods such as `expandDims`, which tfjs-core alone does not register. */
  readonly chainsOps: boolean;
  /** It runs on TensorFlow's own kernels, which take some arguments that no other backend does. */
  readonly isNative: boolean;
  /** A tensor of unknown dtype may well be complex. */
  readonly usesComplex: boolean;
}

const traitsByFile = new WeakMap<TS.SourceFile, Traits>();

export function traitsAt(call: Call): Traits {
  const file = call.node.getSourceFile();
  let traits = traitsByFile.get(file);
  if (!traits) {
    traits = {
      chainsOps: /['"]@tensorflow\/tfjs(-node(-gpu)?)?['"]|register_all_chained_ops/.test(file.text),
      isNative: file.text.includes('@tensorflow/tfjs-node'),
      usesComplex: /complex|fft|stft|\b(real|imag)\(/i.test(file.text),
    };
    traitsByFile.set(file, traits);
  }
  return traits;
}
