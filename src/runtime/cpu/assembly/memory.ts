export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function free(address: usize): void {
  heap.free(address);
}

// Strided operands are bound to slots before a kernel runs. Slot 0 is the result.
const SLOTS = memory.data(4 * 16, 16);

/** Takes strides in elements, and keeps them in bytes. */
export function bind(slot: usize, address: usize, rowStride: usize, columnStride: usize): void {
  store<usize>(SLOTS + slot * 16, address);
  store<usize>(SLOTS + slot * 16, rowStride * 4, 4);
  store<usize>(SLOTS + slot * 16, columnStride * 4, 8);
}

/** Gives a number operand an address. */
export function constant(slot: usize, bits: i32): usize {
  store<i32>(SLOTS + slot * 16, bits, 12);
  return SLOTS + slot * 16 + 12;
}

export function rowAddress(slot: usize, row: usize): usize {
  return load<usize>(SLOTS + slot * 16) + row * rowStep(slot);
}

export function rowStep(slot: usize): usize {
  return load<usize>(SLOTS + slot * 16, 4);
}

export function columnStep(slot: usize): usize {
  return load<usize>(SLOTS + slot * 16, 8);
}
