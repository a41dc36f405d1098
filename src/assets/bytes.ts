import fs from 'node:fs';

/** Why a file gives no signature, as a clause that follows its name. */
export class Unreadable extends Error {}

export function damaged(): never {
  throw new Unreadable('is cut short or damaged');
}

/** A file that is read in pieces, so that its weights can be passed over. */
export interface Bytes {
  readonly size: number;
  /** It throws `Unreadable` for a range that is not in the file. */
  read(start: number, length: number): Uint8Array;
}

/** Bytes that come in pages of one size. */
export function pagedBytes(size: number, pageSize: number, pageAt: (index: number) => Uint8Array): Bytes {
  return {
    size,
    read(start, length) {
      if (!(start >= 0 && length >= 0 && start + length <= size)) damaged();
      if (length === 0) return new Uint8Array();
      const [first, last] = [Math.floor(start / pageSize), Math.floor((start + length - 1) / pageSize)];
      const pages =
        first === last
          ? pageAt(first)
          : Buffer.concat(Array.from({ length: last - first + 1 }, (_, index) => pageAt(first + index)));
      const offset = start - first * pageSize;
      return offset + length <= pages.length ? pages.subarray(offset, offset + length) : damaged();
    },
  };
}

const PAGE_SIZE = 8192;
const KEPT_PAGES = 256;

export function withFileBytes<T>(file: string, read: (bytes: Bytes) => T): T {
  const descriptor = fs.openSync(file, 'r');
  const pages = new Map<number, Uint8Array>();
  const pageAt = (index: number): Uint8Array => {
    if (!pages.has(index)) {
      if (pages.size >= KEPT_PAGES) pages.clear();
      const page = Buffer.allocUnsafe(PAGE_SIZE);
      pages.set(index, page.subarray(0, fs.readSync(descriptor, page, 0, PAGE_SIZE, index * PAGE_SIZE)));
    }
    return pages.get(index)!;
  };
  try {
    return read(pagedBytes(fs.fstatSync(descriptor).size, PAGE_SIZE, pageAt));
  } finally {
    fs.closeSync(descriptor);
  }
}

const decoder = new TextDecoder();

/** UTF-8, without a byte order mark. */
export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}
