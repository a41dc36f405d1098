import { type Backend, ELEMENT_BYTES } from './backend.js';

export const finalizers = /* @__PURE__ */ new FinalizationRegistry<() => void>((free) => free());

/** The storages made by the running op, or by the running step of it. */
let temporaries: Storage[] = [];

function free<Memory>(backend: Backend<Memory>, memory: Memory, length: number): void {
  backend.storagesInUse--;
  backend.bytesInUse -= length * ELEMENT_BYTES;
  backend.free(memory);
}

/** Memory on a device, shared by the tensors that view it. It is freed with its last reference, or when collected. */
export class Storage<Memory = unknown> {
  readonly memory: Memory;
  readonly #length: number;
  #references = 1;
  #watched = false;

  /** The first reference belongs to the enclosing `withTemporaries`. */
  constructor(
    readonly backend: Backend<Memory>,
    length: number,
  ) {
    this.memory = backend.allocate(length);
    this.#length = length;
    backend.storagesInUse++;
    backend.bytesInUse += length * ELEMENT_BYTES;
    temporaries.push(this);
  }

  retain(): void {
    this.#references++;
  }

  /** Has it freed when it is collected. That is slow to arrange, and a storage that only scopes hold does without. */
  watch(): void {
    if (this.#watched) return;
    this.#watched = true;
    // A closure would keep the storage alive.
    finalizers.register(this, free.bind(undefined, this.backend, this.memory, this.#length), this);
  }

  release(): void {
    if (--this.#references > 0) return;
    if (this.#watched) finalizers.unregister(this);
    free(this.backend, this.memory, this.#length);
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
