/// <reference lib="esnext.disposable" preserve="true" />
import { blameCaller } from './shape-error.js';
import { Storage } from './storage.js';
import type { View } from './view.js';

/** The handles that a scope owns, in no order. A `Set` would cost more than a small op. */
type Owner = Handle[];

let currentScope: Owner | undefined;

/** What this module may do to a handle, and users may not. */
const internals = {} as {
  viewOf(handle: Handle): View | undefined;
  ownerOf(handle: Handle): Owner | undefined;
  move(handle: Handle, owner: Owner | undefined): void;
};

/** One reference to a storage. */
export class Handle {
  #view: View | undefined;
  #owner: Owner | undefined;
  #placeInOwner = 0;

  constructor(view: View) {
    if (!(view?.storage instanceof Storage)) {
      throw new TypeError('Build a tensor with Tensor.from, Tensor.fromVec, Tensor.zeros or their like, not with new.');
    }
    view.storage.retain();
    this.#view = view;
    this.#moveTo(currentScope);
  }

  /** Gives up this tensor's memory, which is freed once no view of it is left. A second call does nothing. */
  dispose(): void {
    this.#view?.storage.release();
    this.#view = undefined;
    this.#moveTo(undefined);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #moveTo(owner: Owner | undefined): void {
    const last = this.#owner?.pop();
    if (last && last !== this) this.#owner![(last.#placeInOwner = this.#placeInOwner)] = last;
    this.#owner = owner;
    if (owner) this.#placeInOwner = owner.push(this) - 1;
    else this.#view?.storage.watch();
  }

  static {
    internals.viewOf = (handle) => handle.#view;
    internals.ownerOf = (handle) => handle.#owner;
    internals.move = (handle, owner) => handle.#moveTo(owner);
  }
}

/** Undefined once disposed. */
export function viewOf(handle: Handle): View | undefined {
  return internals.viewOf(handle);
}

function handlesIn(result: unknown): Handle[] {
  if (result instanceof Handle) return [result];
  const reached = new Set([result]);
  for (const value of reached) {
    if (typeof value !== 'object' || value === null || value instanceof Handle || ArrayBuffer.isView(value)) continue;
    const children = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
    for (const child of children) reached.add(child);
  }
  return [...reached].filter((value) => value instanceof Handle);
}

/** Runs `fn`, then disposes the tensors it made, except those in what it returns and those passed to `keep`. */
export function scope<T>(fn: () => T): T {
  const outer = currentScope;
  const made: Owner = (currentScope = []);
  try {
    const result = fn();
    if (result instanceof Promise) {
      // The function goes on with disposed tensors. This error names the cause, so the one that follows is dropped.
      result.catch(() => {});
      throw blameCaller(
        new TypeError('scope: needs a synchronous function; return a tensor and read it outside'),
        scope,
      );
    }
    for (const handle of handlesIn(result)) if (internals.ownerOf(handle) === made) internals.move(handle, outer);
    return result;
  } finally {
    currentScope = outer;
    for (let at = made.length - 1; at >= 0; at--) made[at]!.dispose();
  }
}

/** Takes `tensor` out of every `scope`: it lives until it is disposed or collected. */
export function keep<T extends Handle>(tensor: T): T {
  if (!(tensor instanceof Handle)) throw blameCaller(new TypeError('keep: needs a tensor'), keep);
  internals.move(tensor, undefined);
  return tensor;
}
