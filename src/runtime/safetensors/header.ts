// The header of a safetensors file. The linter reads it too, so this file imports nothing.

/** Why a file is no valid safetensors file. */
export class InvalidSafetensors extends Error {}

export interface StoredTensor {
  readonly name: string;
  readonly dtype: string;
  readonly shape: readonly number[];
  /** Its bytes, counted from the start of the file. */
  readonly start: number;
  readonly end: number;
}

export const HEADER_START = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

function refuse(text: string): never {
  throw new InvalidSafetensors(text);
}

/** Text from a file may be long, or hold anything. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}...` : text);
}

/** The header's length, from the first `HEADER_START` bytes of a file, or from all of a shorter one. */
export function headerLength(first: Uint8Array, fileSize: number): number {
  if (first.length < HEADER_START) refuse(`the file is cut short: it has only ${fileSize} bytes`);
  const length = Number(new DataView(first.buffer, first.byteOffset).getBigUint64(0, true));
  if (length > MAX_HEADER_BYTES) {
    const start = String.fromCharCode(...first);
    const isText = /^[\s!-~]+$/.test(start);
    const hint = isText ? `it starts with the text ${quote(start)}, as a web page or a Git LFS pointer may` : undefined;
    refuse(`this is no safetensors file: ${hint ?? 'its first bytes are not the length of a header'}`);
  }
  if (HEADER_START + length > fileSize) {
    refuse(`the file is cut short: it has ${fileSize} bytes, and its header alone needs ${HEADER_START + length}`);
  }
  return length;
}

function isRecord(json: unknown): json is Record<string, unknown> {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

function isSizes(json: unknown): json is number[] {
  return Array.isArray(json) && json.every((size) => Number.isSafeInteger(size) && size >= 0);
}

function parseJson(header: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(header.slice()));
  } catch {
    return refuse('the header is not JSON');
  }
}

function parseEntry(name: string, entry: unknown, dataStart: number): StoredTensor {
  const { dtype, shape, data_offsets: offsets } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
  // Each dtype but BOOL has its bits in its name: F32, BF16, F8_E4M3.
  const bits = dtype === 'BOOL' ? 8 : Number(typeof dtype === 'string' && /^[A-Z]+(\d+)(_\w+)?$/.exec(dtype)?.[1]);
  if (!(bits > 0)) refuse(`${quote(name)} has no valid dtype`);
  if (!isSizes(shape)) refuse(`${quote(name)} has no valid shape`);
  if (!isSizes(offsets) || offsets.length !== 2) refuse(`${quote(name)} has no valid data_offsets`);
  const [start, end] = offsets as [number, number];
  const bytes = shape.reduce((count, size) => count * size, bits / 8);
  if (end - start !== bytes) {
    refuse(`${quote(name)} needs ${bytes} bytes for its dtype and shape, but its data_offsets span ${end - start}`);
  }
  return { name, dtype: dtype as string, shape: shape.map(Math.abs), start: dataStart + start, end: dataStart + end };
}

/** The tensors that `header` lists. As the format demands, they must fill the rest of the file, and not overlap. */
export function parseHeader(header: Uint8Array, fileSize: number): StoredTensor[] {
  const json = parseJson(header);
  if (!isRecord(json)) refuse('the header is not a JSON object');
  const dataStart = HEADER_START + header.length;
  const tensors = Object.entries(json)
    .filter(([name]) => name !== '__metadata__')
    .map(([name, entry]) => parseEntry(name, entry, dataStart));
  let covered = dataStart;
  for (const { name, start, end } of tensors.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start !== covered) refuse(`${quote(name)} ${start < covered ? 'overlaps another tensor' : 'follows a gap'}`);
    covered = end;
  }
  if (covered > fileSize) refuse(`the file is cut short: it has ${fileSize} bytes, and its tensors need ${covered}`);
  if (covered < fileSize) refuse(`the file has ${fileSize - covered} bytes after its last tensor`);
  return tensors;
}
