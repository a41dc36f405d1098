import type { Signature } from '../../analysis/index.js';
import { type Bytes, damaged } from '../bytes.js';
import { LIMITS, requireBytesAtMost } from '../limits.js';
import { asList, asShape, asString, at, entriesOf, parseJson } from './json.js';

const HEADER_START = 8;

export function readSafetensors(bytes: Bytes): Signature {
  const length = Number(Buffer.from(bytes.read(0, HEADER_START)).readBigUInt64LE());
  requireBytesAtMost(length, LIMITS.modelJsonBytes, 'header');
  const header = entriesOf(parseJson(bytes.read(HEADER_START, length)));
  const outputs = header
    .filter(([name]) => name !== '__metadata__')
    .map(([name, weight]) => {
      const [, end] = asList(at(weight, 'data_offsets'));
      if (typeof end !== 'number' || HEADER_START + length + end > bytes.size) damaged();
      return { name, dtype: asString(at(weight, 'dtype')), shape: asShape(at(weight, 'shape')) };
    });
  return { format: 'safetensors', inputs: [], outputs };
}
