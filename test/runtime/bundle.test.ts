import { expect, it } from 'vitest';
import { bundle } from './bundle.js';

const exporting = (names, options) => bundle(`export ${names} from '../../src/runtime/index.js';`, options);

it('bundles assertShape alone to under 2 kB', async () => {
  expect((await exporting('{ assertShape }')).code.length).toBeLessThan(2000);
});

it('leaves the WebGPU device out unless it is imported', async () => {
  expect((await exporting('{ Tensor, linear }')).code).not.toContain('@compute');
  expect((await exporting('{ webgpu }')).code).toContain('@compute');
});

it('imports nothing but itself and the shape rules, and never Dawn', async () => {
  const { metafile } = await exporting('*');
  expect(Object.keys(metafile.inputs).filter((file) => !/(^|\/)src\/(runtime|shape)\//.test(file))).toEqual([
    '<stdin>',
  ]);
  expect(Object.values(metafile.outputs)[0].imports).toEqual([]);
});

it("lets a bundler's NODE_ENV turn debugAssertShape off where there is no process", async () => {
  const passes = async (mode) => {
    const define = { 'process.env.NODE_ENV': JSON.stringify(mode) };
    const { code } = await exporting('{ debugAssertShape }', { format: 'iife', globalName: 'runtime', define });
    return () => new Function('process', `${code}; runtime.debugAssertShape({ shape: [1] }, [2]);`)();
  };
  expect(await passes('production')).not.toThrow();
  expect(await passes('development')).toThrow('axis 0 expected 2');
});
