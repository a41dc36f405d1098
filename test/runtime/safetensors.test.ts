import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { cpu, loadSafetensors } from '../../src/runtime/index.js';
import { readWeights } from './suite/files.js';

function file(header, data = new Uint8Array()) {
  const text = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  const parts = [BigUint64Array.of(BigInt(text.length)), text, data];
  return Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
}

const entry = (dtype, shape, start, end) => ({ dtype, shape, data_offsets: [start, end] });
const zeros = (count) => new Uint8Array(count);
const afterGood = (dtype, data) =>
  file({ good: entry('U8', [0], 0, 0), w: entry(dtype, [1], 0, data.byteLength) }, data);

afterEach(() => vi.restoreAllMocks());

it.for([
  ['the file is cut short: it has only 3 bytes', zeros(3)],
  ['its header alone needs 10', file('{}').subarray(0, 9)],
  ['it starts with the text "<!doctyp"', Buffer.from('<!doctype html><title>Not found</title>')],
  ['a Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1\n')],
  ['its first bytes are not the length of a header', zeros(16).fill(255)],
  ['the header is not JSON', file('{"w":')],
  ['the header is not a JSON object', file([])],
  ['"w" has no valid dtype', file({ w: null })],
  ['"w" has no valid shape', file({ w: entry('F32', [-1, -1], 0, 4) }, zeros(4))],
  ['"w" has no valid data_offsets', file({ w: entry('F32', [1], -4, 0) })],
  [
    '"w" needs 24 bytes for its dtype and shape, but its data_offsets span 20',
    file({ w: entry('F32', [2, 3], 0, 20) }),
  ],
  ['and its tensors need 4000000', file({ w: entry('F32', [1e9], 0, 4e9) })],
  ['"b" overlaps another tensor', file({ a: entry('U8', [4], 0, 4), b: entry('U8', [4], 2, 6) }, zeros(6))],
  ['"w" follows a gap', file({ w: entry('U8', [4], 1, 5) }, zeros(5))],
  ['has 2 bytes after its last tensor', file({ w: entry('U8', [4], 0, 4) }, zeros(6))],
  ['"w" has a size past', file({ w: entry('U8', [0, 2 ** 40], 0, 0) })],
  ['"w" has the dtype "C64", which the runtime cannot read', afterGood('C64', zeros(8))],
  ['"w" holds 2147483648, which does not fit in int32', afterGood('I64', BigInt64Array.of(2n ** 31n))],
  ['"w" holds 18446744073709551615,', afterGood('U64', BigInt64Array.of(-1n))],
  ['"w" holds 4294967295,', afterGood('U32', Int32Array.of(-1))],
  ["needs a file's bytes, as an ArrayBuffer or a Uint8Array, not 'model.safetensors'", 'model.safetensors'],
  ['not a promise', Promise.resolve(zeros(8))],
])('refuses, before it allocates: %s', ([message, bytes]) => {
  const allocate = vi.spyOn(cpu, 'allocate');
  expect(() => loadSafetensors(bytes)).toThrow(message);
  expect(allocate).not.toHaveBeenCalled();
});

it('takes a file with no tensors, and any name', () => {
  expect(loadSafetensors(file('{}  ')).size).toBe(0);
  const header = `{"__proto__":${JSON.stringify(entry('U8', [], 0, 1))}}`;
  expect([...loadSafetensors(file(header, zeros(1))).keys()]).toEqual(['__proto__']);
});

it('frees what it has loaded if the device runs out of memory', async () => {
  const bytes = await readWeights('dtypes');
  const [before, allocate] = [cpu.bytesInUse, cpu.allocate.bind(cpu)];
  let count = 0;
  vi.spyOn(cpu, 'allocate').mockImplementation((length) => allocate(++count < 5 ? length : 2 ** 40));
  expect(() => loadSafetensors(bytes)).toThrow(RangeError);
  expect(cpu.bytesInUse).toBe(before);
});

const original = await readWeights('dtypes');

it('refuses every truncation of a file', () => {
  for (let length = 0; length < original.length; length++) {
    expect(() => loadSafetensors(original.subarray(0, length))).toThrow('loadSafetensors: the file is cut short');
  }
});

it('either loads a damaged file within its size, or refuses it in its own words before it allocates', () => {
  const dataStart = 8 + original.readUInt32LE();
  const place = fc.noBias(fc.nat(original.length - 1));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0123456789-e.,[]{}"')));
  const changedBytes = fc.array(fc.tuple(place, byte), { minLength: 1, maxLength: 3 }).map((changes) => {
    const bytes = Buffer.from(original);
    for (const [at, value] of changes) bytes[at] = value;
    return bytes;
  });
  const header = JSON.parse(original.subarray(8, dataStart));
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(fc.oneof(fc.nat(8), fc.maxSafeInteger()), { maxLength: 3 }),
    fc.constantFrom('F32', 'I64', 'U8', 'F4', 'constructor'),
  );
  const changedField = fc
    .tuple(fc.constantFrom(...Object.keys(header)), fc.constantFrom('dtype', 'shape', 'data_offsets'), value)
    .map(([name, key, json]) =>
      file({ ...header, [name]: { ...header[name], [key]: json } }, original.subarray(dataStart)),
    );

  const allocate = vi.spyOn(cpu, 'allocate');
  const outcomes = new Set();
  const check = (bytes) => {
    allocate.mockClear();
    let tensors;
    try {
      tensors = [...loadSafetensors(bytes).values()];
    } catch ({ message }) {
      expect(message).toMatch(/^loadSafetensors: (the file |the header |this is no |")/);
      expect(allocate).not.toHaveBeenCalled();
      return void outcomes.add('refused');
    }
    expect(tensors.reduce((count, { size }) => count + size, 0)).toBeLessThanOrEqual(bytes.length - dataStart + 64);
    for (const tensor of tensors) tensor.dispose();
    outcomes.add('loaded');
  };
  const seed = Number(process.env.RUNTIME_SEED ?? 1);
  fc.assert(fc.property(fc.oneof(changedBytes, changedField), check), { seed, numRuns: 2000 });
  expect(outcomes.size).toBe(2);
});
