import { type Backend, ELEMENT_BYTES } from './backend.js';

export const finalizers = /* @__PURE__ */ new FinalizationRegistry<() => void>((free) => free());

/** The storages made by the running op, or by the running step of it. */
let temporaries: Storage[] = [];

/** Made outside the class, so that the closure cannot keep the storage alive. */
function claim<Memory>(backend: Backend<Memory>, memory: Memory, bytes: number): () => void {
  backend.bytesInUse += bytes;
  return () => {
    backend.bytesInUse -= bytes;
    backend.free(memory);
  };
}

/** Memory on a device, shared by the tensors that view it. It is freed with its last reference, or when collected. */
export class Storage<Memory = unknown> {
  readonly memory: Memory;
  readonly #free: () => void;
  #references = 1;
  #watched = false;

  /** The first reference belongs to the enclosing `withTemporaries`. */
  constructor(
    readonly backend: Backend<Memory>,
    length: number,
  ) {
    this.memory = backend.allocate(length);
    this.#free = claim(backend, this.memory, length * ELEMENT_BYTES);
    temporaries.push(this);
  }

  retain(): void {
    this.#references++;
    if (!this.#watched) finalizers.register(this, this.#free, this);
    this.#watched = true;
  }

  release(): void {
    if (--this.#references > 0) return;
    if (this.#watched) finalizers.unregister(this);
    this.#free();
  }
}

/** Runs `compute`, then frees the storages it made that nothing has retained. */
export function withTemporaries<T>(compute: () => T): T {
  const outer = temporaries;
  temporaries = [];
  try {
    return compute();
  } finally {
    for (const storage of temporaries) storage.release();
    temporaries = outer;
  }
}
