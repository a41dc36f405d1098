import type { Arg, Call, Repair, Rewrite } from '../../analysis/index.js';

/** A repair that is only offered. There is none without a rewrite. */
export function suggestion(title: string, rewrite: Rewrite | undefined): Repair | undefined {
  return rewrite && { title, rewrite, safe: false };
}

/** A repair that is applied on save, if it is `safe`. There is none without a rewrite. */
export function fix(title: string, rewrite: Rewrite | undefined, safe: boolean): Repair | undefined {
  return rewrite && { title, rewrite, safe };
}

/** The dtypes that hold every value of a dtype. */
const WIDER_DTYPES: Readonly<Record<string, readonly string[]>> = {
  bool: ['uint8', 'int32', 'uint32', 'int64', 'float16', 'float32', 'float64'],
  uint8: ['int32', 'uint32', 'int64', 'float16', 'float32', 'float64'],
  int32: ['int64', 'float64'],
  uint32: ['int64', 'float64'],
  float16: ['float32', 'float64'],
  float32: ['float64'],
};

/** Casts `tensor` to `dtype`: a fix where no value can change (bool to float32), and otherwise a suggestion. */
export function castRepair(call: Call, tensor: Arg, dtype: string): Repair | undefined {
  if (tensor.kind !== 'tensor') return undefined;
  const lossless = WIDER_DTYPES[tensor.dtype ?? '']?.includes(dtype) ?? false;
  const rewrite = call.library.spelling.cast?.(call, tensor, dtype);
  return fix(`Cast ${tensor.label} to ${dtype}.`, rewrite, lossless && !tensor.optional);
}

/** Suggests a batch axis for a single example. */
export function batchAxisRepair(call: Call, tensor: Arg): Repair | undefined {
  if (tensor.kind !== 'tensor') return undefined;
  return suggestion(`Add a batch axis to ${tensor.label}.`, call.library.spelling.insertAxis?.(call, tensor, 0));
}
