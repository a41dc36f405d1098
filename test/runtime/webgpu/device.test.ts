import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { linear, scope, Tensor, webgpu } from '../../../src/runtime/index.js';
import { findGpu } from '../devices.js';

const gpu = await findGpu();

/** A device, and the `GPUDevice` under it to spy on or to break. */
async function open() {
  const adapter = await gpu.requestAdapter();
  let raw;
  const requestDevice = async (descriptor) => (raw = await adapter.requestDevice(descriptor));
  const device = await webgpu({ requestAdapter: async () => ({ limits: adapter.limits, requestDevice }) });
  onTestFinished(() => {
    vi.restoreAllMocks();
    device.destroy();
  });
  return { device, raw, adapter };
}

/** Makes the next call of a device method go to the real one with a spoilt descriptor. */
function spoilNext(raw, method, changes) {
  const real = raw[method].bind(raw);
  vi.spyOn(raw, method).mockImplementationOnce((descriptor) => real({ ...descriptor, ...changes }));
}

it('says what to install when there is no adapter', async () => {
  await expect(webgpu({ requestAdapter: async () => null })).rejects.toThrow(/found no adapter\. Install a GPU driver/);
  await expect(webgpu({})).rejects.toThrow('needs a GPU object');
});

describe.skipIf(!gpu)('the WebGPU device', () => {
  it('loads Dawn by itself in Node', async () => {
    const device = await webgpu();
    expect(await Tensor.ones([3], { device }).sum().toScalar()).toBe(3);
  });

  it("has its adapter's limits, which hold GPT-2's embedding", async ({ skip }) => {
    const { device, raw, adapter } = await open();
    expect(raw.limits.maxStorageBufferBindingSize).toBe(adapter.limits.maxStorageBufferBindingSize);
    expect(raw.limits.maxBufferSize).toBe(adapter.limits.maxBufferSize);
    skip(adapter.limits.maxStorageBufferBindingSize < 50_257 * 768 * 4, 'this adapter has no room for it');
    const values = new Float32Array(50_257 * 768).fill(3, -1);
    const row = Tensor.fromVec(values, [50_257, 768], { device }).indexSelect(
      Tensor.arange(50_256, 50_257, { device }),
      0,
    );
    expect(await row.sum().toScalar()).toBe(3);
  });

  it('refuses tensors of another device', async () => {
    const [{ device }, other] = [await open(), await open()];
    const x = Tensor.ones([1], { device });
    const fault = (text) => expect.objectContaining({ kind: 'device', message: expect.stringContaining(text) });
    expect(() => x.add(Tensor.ones([1]))).toThrow(fault('add: needs tensors on one device, not webgpu and cpu'));
    expect(() => Tensor.cat([x, Tensor.ones([1], { device: other.device })], 0)).toThrow(fault('and another webgpu'));
  });

  it('batches submissions, shares pipelines between shapes, and reads nothing back unasked', async () => {
    const { device, raw } = await open();
    const [submit, compile, create] = [
      vi.spyOn(raw.queue, 'submit'),
      vi.spyOn(raw, 'createComputePipeline'),
      vi.spyOn(raw, 'createBuffer'),
    ];
    const results = Array.from({ length: 50 }, (_, size) => Tensor.ones([size + 2], { device }).add(size));
    expect(create.mock.calls.filter(([{ usage }]) => usage & 1)).toEqual([]);
    expect((await results[49].toVec())[50]).toBe(50);
    expect([submit.mock.calls.length, compile.mock.calls.length]).toEqual([2, 2]);
  });

  it('stays flat over 10,000 steps', async () => {
    const { device, raw } = await open();
    const weight = Tensor.full([4, 4], 0.25, { device });
    let state = Tensor.zeros([1, 4], { device });
    let spies, bytes;
    for (let step = 0; step < 10_000; step++) {
      if (step === 200) {
        spies = ['createBuffer', 'createBindGroup', 'createComputePipeline'].map((method) => vi.spyOn(raw, method));
        bytes = device.bytesInUse;
      }
      using previous = state;
      state = scope(() => linear(previous, weight, Tensor.fromVec([1, 1, 1, 1], { device })));
    }
    expect([...spies.map(({ mock }) => mock.calls.length), device.bytesInUse]).toEqual([0, 0, 0, bytes]);
    expect(await state.mean().toScalar()).toBe(10_000);
  });

  it('gives idle buffers back past a limit', async () => {
    const { device, raw } = await open();
    const create = vi.spyOn(raw, 'createBuffer');
    // Never written, so they cost no time.
    const memories = [1, 2, 3].map(() => device.allocate(2 ** 25));
    const destroyed = create.mock.results.map(({ value }) => vi.spyOn(value, 'destroy'));
    for (const memory of memories) device.free(memory);
    expect(destroyed.map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
  });

  it('surfaces a validation error in each result that rests on it, and recovers', async () => {
    const { device, raw } = await open();
    const x = Tensor.from([1, 2], { device });
    await x.toVec();
    spoilNext(raw, 'createBindGroup', { entries: [] });
    const broken = x.add(1);
    await expect(broken.toVec()).rejects.toThrow(/^webgpu: the device refused a command \(validation error\)\n./);
    await expect(broken.mul(2).sum().toScalar()).rejects.toThrow('validation error');
    broken.dispose();
    expect(await x.add(1).toArray()).toEqual([2, 3]);
  });

  it('surfaces running out of memory, and never reuses the failed buffer', async () => {
    const { device, raw } = await open();
    const x = Tensor.from([1, 2], { device });
    await x.toVec();
    // As in a real failure, the buffer is invalid and the innermost scope, which is for memory, has the error.
    spoilNext(raw, 'createBuffer', { usage: 0 });
    const pop = raw.popErrorScope.bind(raw);
    vi.spyOn(raw, 'popErrorScope').mockImplementationOnce(() => pop().then(() => ({ message: 'no room' })));
    const broken = x.add(1);
    const bystander = x.mul(2);
    await expect(broken.toVec()).rejects.toThrow(/^webgpu: the device ran out of memory.*\nno room/);
    await expect(bystander.toVec()).rejects.toThrow('ran out of memory');
    broken.dispose();
    expect(await x.add(1).toArray()).toEqual([2, 3]);
  });

  it('surfaces a lost device, in a read under way and in later ops', async () => {
    const { device, raw } = await open();
    const x = Tensor.ones([2], { device });
    const reading = x.add(1).toVec();
    raw.destroy();
    await expect(reading).rejects.toThrow(/device (was|may be) lost/);
    await expect(x.toVec()).rejects.toThrow('the webgpu device was lost');
    expect(() => x.add(1)).toThrow(/^add: the webgpu device was lost .* open another with webgpu\(\)/);
  });

  it('refuses work after destroy', async () => {
    const { device } = await open();
    const x = Tensor.ones([2], { device });
    device.destroy();
    await expect(x.toVec()).rejects.toThrow('was destroyed');
  });
});
