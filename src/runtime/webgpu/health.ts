function firstFailure(failures: readonly (Error | Promise<Error | undefined>)[]): Promise<Error | undefined> {
  return Promise.all(failures.map((failure) => Promise.resolve(failure))).then((errors) => errors.find(Boolean));
}

/**
 * Whether some work on the GPU went wrong, which WebGPU only tells later.
 * A result inherits the health of all that it was computed from, and a read waits for it, so no failure passes as zeros.
 */
export class Health {
  readonly failure: Promise<Error | undefined>;
  #knownGood = false;
  /** Dropped once settled, so that a long computation holds no history. */
  #sources: readonly Health[];

  constructor(failure: Promise<Error | undefined>, sources: readonly Health[] = []) {
    this.failure = failure;
    this.#sources = sources;
    void failure.then((error) => {
      this.#knownGood = !error;
      this.#sources = [];
    });
  }

  /** The first failure among `sources`. Nothing settles in a loop that never yields, so it reuses what it can. */
  static of(sources: readonly Health[]): Health {
    const open = [...new Set(sources)].filter((source) => !source.#knownGood);
    if (open.length === 0) return sources[0]!;
    const covering = open.find((source) => open.every((other) => other === source || source.#sources.includes(other)));
    return covering ?? new Health(firstFailure(open.map(({ failure }) => failure)), open);
  }
}

const COMPLAINTS = {
  'out-of-memory': 'the device ran out of memory; dispose tensors, or compute inside scope()',
  validation: 'the device refused a command (validation error)',
  internal: 'the device failed internally',
} as const;

const FILTERS = /* @__PURE__ */ Object.keys(COMPLAINTS) as (keyof typeof COMPLAINTS)[];

/** Runs WebGPU calls, and catches what they throw and what the device later says about them. */
export function watch(device: GPUDevice, calls: () => void): Health {
  const failures: (Error | Promise<Error | undefined>)[] = [];
  const report = (cause: Error): Error => new Error(`webgpu: ${cause.message}`, { cause });
  for (const filter of FILTERS.toReversed()) device.pushErrorScope(filter);
  try {
    calls();
  } catch (error) {
    failures.push(report(error as Error));
  }
  for (const filter of FILTERS) {
    const word = (error: GPUError | null): Error | undefined =>
      error ? new Error(`webgpu: ${COMPLAINTS[filter]}\n${error.message}`) : undefined;
    failures.push(device.popErrorScope().then(word, report));
  }
  return new Health(firstFailure(failures));
}
