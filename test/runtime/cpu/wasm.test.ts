import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { cpu, scope, Tensor } from '../../../src/runtime/index.js';
import { allocate } from '../../../src/runtime/view.js';

it('embeds the module that its sources build', () => {
  const script = fileURLToPath(new URL('../../../src/runtime/cpu/assembly/build.js', import.meta.url));
  expect(spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

it('computes at addresses past 2 GiB, and names running out of memory', async () => {
  // Memory that is claimed but never written costs only address space.
  const claim = (mebibytes) => allocate(cpu, 'float32', [mebibytes * 2 ** 18]).storage;
  const claimed = [claim(900), claim(900), claim(900), claim(900)];
  const high = allocate(cpu, 'float32', [2 ** 26]);
  expect(high.storage.memory).toBeGreaterThan(2 ** 31);
  const corner = { ...high, shape: [4, 8], strides: [8, 1] };
  cpu.write(new Float32Array(32).fill(2), corner);
  const x = new Tensor(corner);
  expect(await scope(() => x.matmul(x.transpose()).add(x.softmax(1).sumDim(1)).sum()).toScalar()).toBe(16 * 33);

  expect(() => Tensor.zeros([900 * 2 ** 18])).toThrow(/^zeros: the cpu device ran out of memory .* dispose tensors/);
  for (const storage of claimed) storage.release();
  expect(claim(900).memory).toBeGreaterThan(0);
});
