import type { Backend } from './backend.js';
import { finalizers } from './storage.js';

// A tensor that is never disposed is freed when it is collected. Left alone, that comes too late or never: the engine
// sees only the small handle, and runs finalizers only between tasks, which a loop of awaits need not leave.

/** A device's memory may grow by this much, or by a quarter, before a read waits for a collection. */
const ALLOWED_GROWTH = 2 ** 27;
/** Roughly what a storage costs besides its values, so that many tiny ones count too. */
const STORAGE_BYTES = 2 ** 10;
/** Engines collect once array buffers have grown by about this much. Never written, they take only address space. */
const BALLAST_BYTES = 2 ** 26;
const MAX_BALLASTS = 8;
const MAX_ROUNDS = 200;

/** The least that each device has held at a read since its last collection. */
const baselines = /* @__PURE__ */ new WeakMap<Backend, number>();

function footprint({ bytesInUse, storagesInUse }: Backend): number {
  return bytesInUse + storagesInUse * STORAGE_BYTES;
}

/** A timer would be slowed in a background tab, and stopped by a test's fake clock. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

async function collect(): Promise<void> {
  let collected = false;
  finalizers.register({}, () => (collected = true));
  const ballast: ArrayBuffer[] = [];
  for (let round = 0; !collected && round < MAX_ROUNDS; round++) {
    ballast[round % MAX_BALLASTS] = new ArrayBuffer(BALLAST_BYTES);
    await nextTask();
  }
}

/** Brings on a garbage collection if the device's memory has grown much. It gives nothing to wait for otherwise. */
export function collectIfGrown(backend: Backend): Promise<void> | undefined {
  const baseline = Math.min(baselines.get(backend) ?? 0, footprint(backend));
  const grown = footprint(backend) - baseline > Math.max(ALLOWED_GROWTH, baseline / 4);
  baselines.set(backend, grown ? footprint(backend) : baseline);
  if (!grown) return undefined;
  const settle = (): void => void baselines.set(backend, footprint(backend));
  // With no room for ballast, the read still has its values.
  return collect().then(settle, settle);
}
