import { describe, expect, it } from 'vitest';
import { changedLines, fixed, lint, STRICT } from '../../support/lint.js';

const ASSERT = `import { assertShape } from 'eslint-plugin-tensor/runtime';`;
const ORT = `import { Tensor } from 'onnxruntime-web';`;
const HF = `import { cat, Tensor } from '@huggingface/transformers';`;
const NDARRAY = `import ndarray, { type NdArray as Tensor } from 'ndarray';`;

const ruleIds = (code: string) => lint(code, { rules: STRICT }).map(({ ruleId }) => ruleId);

describe('the general rules', () => {
  it.each([
    [ORT, 'x.reshape([6])', `['...']`],
    [HF, 'x.permute(0, 2, 1)', `['_', '_', '_']`],
    [NDARRAY, 'x.set(0, 0, 1)', `['_', '_']`],
  ])('ask for an assertion after %s', (imports, use, pattern) => {
    const code = `${ASSERT}\n${imports}\nexport function forward(x: Tensor) {\n  return ${use};\n}\n`;
    const [message, ...others] = lint(code, { rules: STRICT });
    const output = message!.suggestions[0]?.output ?? fixed(code);
    expect([changedLines(code, output), others]).toEqual([[`assertShape(x, ${pattern}, 'x');`], []]);
  });

  it.each([
    [ORT, `new Tensor('float32', [1, 2], [1, 2])`],
    [HF, `new Tensor('float32', [1, 2], [2]).unsqueeze(0)`],
    [NDARRAY, 'ndarray([1, 2], [2, 1]).transpose(1, 0)'],
  ])('fill in a shape comment, and check an assertion, after %s', (imports, tensor) => {
    const code = `${ASSERT}\n${imports}\nconst t = ${tensor}; // shape: ?\n`;
    expect(fixed(code)).toContain('// shape: [1, 2]');
    expect(ruleIds(`${fixed(code)}assertShape(t, [2, 1]);`)).toEqual(['tensor/no-shape-mismatch']);
  });

  it('find axes that are confused', () =>
    expect(
      ruleIds(`${ASSERT}\n${HF}
        export function join(a: Tensor, b: Tensor) {
          const [rows] = assertShape(a, ['_', 4]);
          const [columns] = assertShape(b, ['_', 4]);
          return cat([a, b], 1);
        }`),
    ).toEqual(['tensor/no-dim-confusion']));

  it('let ONNX Runtime read data back, as it has no ops to do without that', () =>
    expect(
      ruleIds(`${ORT}\nexport const copy = async (t: Tensor) => new Tensor(t.type, await t.getData(), t.dims);`),
    ).toEqual([]));
});
