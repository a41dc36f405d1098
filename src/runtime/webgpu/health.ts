/**
 * Whether some work on the GPU went wrong, which WebGPU only tells later.
 * A result inherits the health of all that it was computed from, and a read waits for it, so no failure passes as zeros.
 */
export class Health {
  readonly failure: Promise<Error | undefined>;
  #knownGood = false;

  constructor(failure: Promise<Error | undefined>) {
    this.failure = failure;
    void failure.then((error) => (this.#knownGood = !error));
  }

  /** The first failure among `sources`. Settled ones are dropped, so a long computation holds no history. */
  static of(sources: readonly Health[]): Health {
    const open = [...new Set(sources)].filter((source) => !source.#knownGood);
    if (open.length <= 1) return open[0] ?? sources[0]!;
    return new Health(Promise.all(open.map(({ failure }) => failure)).then((errors) => errors.find(Boolean)));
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
  return new Health(Promise.all(failures).then((errors) => errors.find(Boolean)));
}
