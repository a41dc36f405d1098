import type { DType } from '../types.js';

interface Decoder {
  readonly dtype: DType;
  /** `bytes` start at a multiple of 8. */
  decode(bytes: Uint8Array): Float32Array | Int32Array;
  /** For a type that is wider than int32: a value that int32 cannot hold, if there is one. */
  misfit?(bytes: Uint8Array): bigint | number | undefined;
}

type ArrayOf<T> = { new (buffer: ArrayBufferLike, offset: number, length: number): T; BYTES_PER_ELEMENT: number };

/** Typed arrays have the machine's byte order, which is the format's wherever WebAssembly and WebGPU are found. */
function viewAs<T>(Type: ArrayOf<T>, { buffer, byteOffset, length }: Uint8Array): T {
  return new Type(buffer, byteOffset, length / Type.BYTES_PER_ELEMENT);
}

function integers(Type: ArrayOf<ArrayLike<number>>): Decoder {
  return { dtype: 'int32', decode: (bytes) => new Int32Array(viewAs(Type, bytes)) };
}

function longIntegers(Type: ArrayOf<BigInt64Array | BigUint64Array>): Decoder {
  return {
    dtype: 'int32',
    decode: (bytes) => viewAs(Int32Array, bytes).filter((_, at) => at % 2 === 0),
    misfit: (bytes) => viewAs(Type, bytes).find((value) => BigInt.asIntN(32, value) !== value),
  };
}

/** A float of 8 or 16 bits, read through a table of all its values. A `finite` one has no infinity, and one NaN. */
function smallFloats(exponentBits: number, fractionBits: number, finite = false): Decoder {
  const [top, steps] = [2 ** exponentBits - 1, 2 ** fractionBits];
  const half = (top + 1) * steps;
  const magnitude = (bits: number): number => {
    const [exponent, fraction] = [bits >> fractionBits, (bits % steps) / steps];
    if (finite ? bits === half - 1 : exponent === top) return fraction === 0 ? Infinity : NaN;
    return (exponent === 0 ? 2 * fraction : 1 + fraction) * 2 ** (exponent - (top >> 1));
  };
  let table: Float32Array | undefined;
  return {
    dtype: 'float32',
    decode(bytes) {
      table ??= Float32Array.from({ length: 2 * half }, (_, bits) => (bits < half ? 1 : -1) * magnitude(bits % half));
      const codes = half > 256 ? viewAs(Uint16Array, bytes) : bytes;
      const values = new Float32Array(codes.length);
      for (let at = 0; at < codes.length; at++) values[at] = table[codes[at]!]!;
      return values;
    },
  };
}

export const DECODERS: ReadonlyMap<string, Decoder> = new Map<string, Decoder>([
  ['F64', { dtype: 'float32', decode: (bytes) => new Float32Array(viewAs(Float64Array, bytes)) }],
  ['F32', { dtype: 'float32', decode: (bytes) => viewAs(Float32Array, bytes) }],
  ['F16', smallFloats(5, 10)],
  ['BF16', smallFloats(8, 7)],
  ['F8_E5M2', smallFloats(5, 2)],
  ['F8_E4M3', smallFloats(4, 3, true)],
  ['I64', longIntegers(BigInt64Array)],
  ['U64', longIntegers(BigUint64Array)],
  ['I32', integers(Int32Array)],
  ['U32', { ...integers(Int32Array), misfit: (bytes) => viewAs(Uint32Array, bytes).find((value) => value >= 2 ** 31) }],
  ['I16', integers(Int16Array)],
  ['U16', integers(Uint16Array)],
  ['I8', integers(Int8Array)],
  ['U8', integers(Uint8Array)],
  ['BOOL', { dtype: 'bool', decode: (bytes) => new Int32Array(bytes).map(Math.sign) }],
]);
