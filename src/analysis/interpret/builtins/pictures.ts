import type { Picture } from '../../contract/call.js';
import type { Value } from '../../domain/values/value.js';

/** For an unknown value or an array of bytes: the picture that it shows, whose size never changes. */
export const pictures = new WeakMap<Value, Picture>();
