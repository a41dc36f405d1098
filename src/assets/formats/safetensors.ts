import type { Signature } from '../../analysis/index.js';
import { HEADER_START, headerLength, InvalidSafetensors, parseHeader } from '../../runtime/safetensors/header.js';
import { type Bytes, damaged } from '../bytes.js';
import { LIMITS, requireBytesAtMost } from '../limits.js';
import { asShape } from './json.js';

export function readSafetensors(bytes: Bytes): Signature {
  try {
    const length = headerLength(bytes.read(0, HEADER_START), bytes.size);
    requireBytesAtMost(length, LIMITS.modelJsonBytes, 'header');
    const weights = parseHeader(bytes.read(HEADER_START, length), bytes.size);
    const outputs = weights.map(({ name, dtype, shape }) => ({ name, dtype, shape: asShape(shape) }));
    return { format: 'safetensors', inputs: [], outputs };
  } catch (error) {
    if (error instanceof InvalidSafetensors) damaged();
    throw error;
  }
}
