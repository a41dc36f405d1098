import type { Arg, Call, Repair } from '../../analysis/index.js';
import { castRepair } from '../common/repairs.js';
import { holdsBigInts, integerRange } from '../onnxruntime/dtypes.js';
import { fixIf } from '../common/suggestions.js';

/** Casts the operand first. An op that works in place gets no such repair, as it would then change a copy. */
function castToFloat(call: Call, tensor: Arg): Repair | undefined {
  return call.name.endsWith('_') ? undefined : castRepair(call, tensor, 'float32');
}

/** For code that runs without throwing, and may be content with whole numbers. */
export function suggestFloat(call: Call, tensor: Arg): Repair | undefined {
  return fixIf(false, castToFloat(call, tensor));
}

/** For an op that mixes a tensor's values with plain numbers. */
export function refuseBigInts(call: Call, tensor: Arg, ...repairs: (Repair | undefined)[]): void {
  if (!holdsBigInts(tensor.dtype)) return;
  call.fail('dtype', 'computes with numbers, which cannot be mixed with the bigints of a 64-bit integer tensor', {
    operands: [tensor],
    advice: "Convert it with to('float32'). Token ids, masks, and the results of ones and zeros are all int64.",
    repairs: [suggestFloat(call, tensor), ...repairs],
  });
}

/** For an op whose results are fractions, which it stores in the dtype of its operand. */
export function requireFloat(call: Call, tensor: Arg): void {
  refuseBigInts(call, tensor);
  if (!integerRange(tensor.dtype)) return;
  call.report('silent', 'needs a floating-point tensor', {
    operands: [tensor],
    advice: "Transformers.js would silently cut each result to a whole number. Convert it with to('float32').",
    repairs: [castToFloat(call, tensor)],
  });
}

/** For an op that runs as a small ONNX model. */
export function requireFloat32(call: Call, tensor: Arg): void {
  if (tensor.dtype === undefined || tensor.dtype === 'float32') return;
  call.fail('dtype', 'needs float32', { operands: [tensor], repairs: [castToFloat(call, tensor)] });
}
