import type { Picture } from '../../contract/call.js';
import { mark } from '../../domain/values/marks.js';

/** For an unknown value or an array of bytes: the picture that it shows, whose size never changes. */
export const pictures = mark<Picture>();
