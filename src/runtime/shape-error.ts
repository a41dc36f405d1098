/** A public function of the runtime. */
export type Entry = (...args: never[]) => unknown;

/** A failed check of a shape, rank, axis, dtype or device. Its top stack frame is the caller's line. */
export class ShapeError extends Error {
  override name = 'ShapeError';

  constructor(
    message: string,
    readonly kind: 'shape' | 'rank' | 'axis' | 'dtype' | 'device' = 'shape',
  ) {
    super(message);
  }
}

/** Makes the stack of `error` start at the line that called `entry`. */
export function blameCaller(error: Error, entry: Entry): Error {
  Error.captureStackTrace?.(error, entry);
  return error;
}
