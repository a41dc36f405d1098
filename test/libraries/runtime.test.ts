import { describe, expect, it } from 'vitest';
import * as runtime from '../../src/runtime/index.js';
import { runtime as table } from '../../src/libraries/runtime/index.js';
import { METHOD_PARAMETERS, STATIC_PARAMETERS } from '../../src/shape/strict/index.js';
import { expectBeside } from '../assets/support.js';
import { analyseSource, expectProgram } from '../support/analyse.js';
import { safetensors } from '../support/model-files.js';
import { expectAgreement, type Subject } from '../support/oracle.js';
import { programs } from './runtime-programs.js';

const IMPORTS = `import { ${Object.keys(runtime).join(', ')} } from 'eslint-plugin-tensor/runtime';`;

const subject: Subject = {
  imports: `${IMPORTS} import type { AnyTensor } from 'eslint-plugin-tensor/runtime';`,
  scope: { ...runtime },
  tensorType: 'AnyTensor',
  observe: (result) => result,
  isError: ({ kind, details }) =>
    kind === 'length' ? details.length === 'wrong' : /^(shape|rank|axis|dtype)$/.test(kind),
};

describe('random runtime programs', () => {
  it.each([1, 2, 4])('of %i ops get an error exactly when they throw, and otherwise their shape and dtype', (length) =>
    expectAgreement(subject, programs(length), { runs: 500 }),
  );
});

describe('the table', () => {
  const own = (object: object, ...others: string[]) =>
    Object.getOwnPropertyNames(object).filter((name) => !['constructor', ...others].includes(name));

  it('has every method and constructor of Tensor', () => {
    expect(Object.keys(table.tensor.methods)).toEqual(expect.arrayContaining(own(runtime.Tensor.prototype)));
    const { Tensor } = table.modules['eslint-plugin-tensor/runtime'] as any;
    expect(Object.keys(Tensor.options.members).sort()).toEqual(
      own(runtime.Tensor, 'length', 'name', 'prototype').sort(),
    );
  });

  it('lists the parameters of every op', () => {
    expect(Object.keys(METHOD_PARAMETERS).sort()).toEqual(own(runtime.Tensor.prototype, 'toString').sort());
    expect(Object.keys(STATIC_PARAMETERS).sort()).toEqual(own(runtime.Tensor, 'length', 'name', 'prototype').sort());
  });

  it('takes the shapes of weights from their file, for as long as their map is unchanged', () => {
    expectBeside(
      { 'model.safetensors': safetensors({ 'dense.weight': [2, 3], bias: [2] }) },
      `${IMPORTS}
      import { readFileSync } from 'node:fs';
      const load = () => loadSafetensors(readFileSync('model.safetensors'));
      export function f() {
        const weights = load();
        const w = weights.get('dense.weight')!; // shape: [2, 3] float32
        weights.get('absent')?.float();
        linear(Tensor.ones([1, 3]), w); // error: shape
      }
      export const g = () => load().get('dense_weight')!.float(); // error: model Did you mean 'dense.weight'?
      export function h() {
        const weights = load();
        weights.set('bias', Tensor.ones([3]));
        weights.get('bias')!.expectShape([3]);
      }`,
    );
  });

  it('trusts declared ranks and dtypes', () => {
    expectProgram(`${IMPORTS}
      export function f(x: Tensor<2>, ids: Tensor<1, 'int32'>, any: Tensor) {
        x.sumDim(2); // error: axis
        ids.softmax(0); // error: dtype
        any.sumDim(2);
        any.expectShape(['_', 3]).matmul(Tensor.ones([4, 2])); // error: shape
      }`);
  });

  it('follows values through scope, keep, devices and read-backs', () => {
    expectProgram(`${IMPORTS}
      export async function f() {
        const x = scope(() => keep(Tensor.ones([2, 3]).int())); // shape: [2, 3] int32
        const moved = await x.to(cpu); // shape: [2, 3] int32
        const flat = Tensor.fromVec(await moved.toVec()); // shape: [6] int32
        const again = Tensor.from(await x.float().toArray()); // shape: [2, 3] float32
        const counted = Tensor.zeros([x.size, x.rank], { dtype: x.dtype }); // shape: [6, 2] int32
        await x.toScalar(); // error: shape exactly one value
      }`);
  });

  it('joins and cuts along symbolic sizes', () => {
    expectProgram(`${IMPORTS}
      export function f(x: Tensor<2>, names: string[]) {
        const [batch, width] = assertShape(x, ['_', '_']);
        const [, key] = Tensor.cat([x, x, x], 1).split(width, 1);
        const sum = key.add(x); // shape: [batch, width]
        const count = names.length;
        const rows = Tensor.stack(names.map(() => Tensor.ones([3]))); // shape: [count, 3]
        const all = Tensor.cat(names.map(() => Tensor.ones([2, 3]))); // shape: [2 * count, 3]
      }`);
  });

  it('refuses arguments that the runtime ignores or cannot take', () => {
    expectProgram(
      `${IMPORTS}
      const x = Tensor.ones([2, 3]);
      export const a = () => x.sum(1); // error: axis sumDim reduces one axis
      export const h = () => x.meanDim(1, false); // error: axis takes only (axis)
      export const b = () => x.softmax(); // error: axis needs an axis
      export const c = () => x.add([1, 2, 3]); // error: dtype is an array
      export const d = () => x.maskFill(x.bool(), x); // error: rank
      export const e = () => Tensor.from(['1', '2']); // error: dtype holds strings
      export const f = () => Tensor.fromVec([[1, 2], [3, 4]]); // error: shape flat data
      export const g = () => x * 2; // error: operator`,
      { fileName: 'main.js' },
    );
  });

  it.each([
    ['x.mul(mask)', 'Cast mask to float32.', true],
    ['mask.mean()', 'Cast mask to float32.', true],
    ['ids.add(mask)', 'Cast mask to int32.', true],
    ['mask.add(x.bool())', 'Cast mask and x.bool() to float32.', true],
    ['x.add(ids)', 'Cast ids to float32.', false],
    ['ids.mul(0.5)', 'Cast ids to float32.', false],
    ['x.maskFill(x, 0)', 'Cast x to bool.', false],
    ['x.indexSelect(x, 0)', 'Cast x to int32.', false],
  ])('repairs the dtype in %s, on save only if no value can change', (code, title, safe) => {
    const parameters = "x: Tensor<1>, ids: Tensor<1, 'int32'>, mask: Tensor<1, 'bool'>";
    const { findings } = analyseSource(`${IMPORTS} export const f = (${parameters}) => ${code};`);
    expect(findings).toMatchObject([{ kind: 'dtype', repairs: [{ title, safe }] }]);
  });
});
