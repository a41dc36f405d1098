import type { MapKernel } from '../backend.js';
import { WASM_BASE64 } from './wasm.generated.js';

/** The exports of assembly/index.ts. Addresses count bytes; sizes and strides count elements. */
interface Kernels {
  readonly memory: { readonly buffer: ArrayBuffer };
  readonly [op: `Op.${string}`]: { readonly value: number };
  allocate(bytes: number): number;
  free(address: number): void;
  bind(slot: number, address: number, rowStride: number, columnStride: number): void;
  constant(slot: number, bits: number): number;
  sequence(out: number, length: number): void;
  map(op: number, arity: number, rows: number, columns: number): void;
  reduce(op: number, x: number, outer: number, length: number, inner: number, out: number): void;
  argmax(floats: boolean, x: number, outer: number, length: number, inner: number, out: number): void;
  softmax(x: number, rows: number, length: number, log: boolean, out: number): void;
  normalize(
    x: number,
    rows: number,
    length: number,
    centre: boolean,
    eps: number,
    gamma: number,
    beta: number,
    out: number,
  ): void;
  cumsum(floats: boolean, x: number, outer: number, length: number, inner: number, out: number): void;
  topk(floats: boolean, x: number, rows: number, length: number, k: number, out: number): void;
  matmul(floats: boolean, m: number, k: number, n: number): void;
  convolve(...addressesAndSizes: number[]): void;
  gather(
    x: number,
    outer: number,
    length: number,
    inner: number,
    indices: number,
    count: number,
    shared: boolean,
    out: number,
  ): void;
}

let instance: Kernels | undefined;

/** Compiled on first use, so that importing the runtime costs nothing. */
export function kernels(): Kernels {
  if (!instance) {
    const bytes = Uint8Array.from(atob(WASM_BASE64), (character) => character.charCodeAt(0));
    instance = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as Kernels;
  }
  return instance;
}

const floatCodes = /* @__PURE__ */ new Map<MapKernel, number>();
const intCodes = /* @__PURE__ */ new Map<MapKernel, number>();

/** An op that has no int32 form of its own treats both kinds of value alike. */
export function opCode(kernel: MapKernel, floats: boolean): number {
  const codes = floats ? floatCodes : intCodes;
  if (!codes.has(kernel)) {
    codes.set(kernel, ((floats ? undefined : kernels()[`Op.${kernel}Int`]) ?? kernels()[`Op.${kernel}`]!).value);
  }
  return codes.get(kernel)!;
}
