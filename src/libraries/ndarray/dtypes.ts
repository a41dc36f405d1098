/** The dtype that ndarray gives to each class of data. */
export const DTYPES: Readonly<Record<string, string>> = {
  Float16Array: 'float16',
  Float32Array: 'float32',
  Float64Array: 'float64',
  Int8Array: 'int8',
  Int16Array: 'int16',
  Int32Array: 'int32',
  Uint8Array: 'uint8',
  Uint8ClampedArray: 'uint8_clamped',
  Uint16Array: 'uint16',
  Uint32Array: 'uint32',
  BigInt64Array: 'bigint64',
  BigUint64Array: 'biguint64',
  Buffer: 'buffer',
  Array: 'array',
};
