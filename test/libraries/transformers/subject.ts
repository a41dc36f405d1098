import * as hf from '@huggingface/transformers';
import fc from 'fast-check';
import { operand, sizes, type Subject } from '../../support/oracle.js';

// Keeps the refusals that the tests provoke out of the log.
hf.env.logLevel = hf.LogLevel.NONE;

export const imports = `import * as hf from '@huggingface/transformers';`;

/** Joins for real, and throws unless the values of each tensor can be read back from where they belong. */
function checkedCat(tensors: hf.Tensor[], axis = 0) {
  const result = hf.cat(tensors, axis);
  const index = axis < 0 ? axis + result.dims.length : axis;
  let start = 0;
  for (const tensor of tensors) {
    const part = result.slice(...Array(index).fill(null), [start, (start += tensor.dims[index]!)]);
    const misshapen = (index > 0 || part.dims.length === tensor.dims.length) && `${part.dims}` !== `${tensor.dims}`;
    if (misshapen || part.data.join() !== tensor.data.join()) throw new Error('misplaced values');
  }
  return result;
}

function checkedStack(tensors: hf.Tensor[], axis = 0) {
  if (tensors.some(({ dims }) => `${dims}` !== `${tensors[0]!.dims}`)) throw new Error('unequal shapes');
  return hf.stack(tensors, axis);
}

export const subject: Subject = {
  imports,
  scope: { hf: { ...hf, cat: checkedCat, stack: checkedStack } },
  tensorType: 'hf.Tensor',
  observe(tensor) {
    if ([...tensor.data].some(Number.isNaN)) throw new Error('NaN');
    return { shape: tensor.dims, dtype: tensor.type };
  },
};

/** For ops that move random values about, where a 0 is a value that was lost. */
export const keepingValues: Subject = {
  ...subject,
  observe(tensor) {
    if (tensor.data.includes(0)) throw new Error('lost values');
    return subject.observe(tensor);
  },
};

export const shapeOf = (minLength: number, maxLength: number) =>
  fc.array(fc.integer({ min: 1, max: 4 }), { minLength, maxLength });
export const anyShape = shapeOf(0, 4);
export const anyAxis = fc.integer({ min: -4, max: 4 });
export const random = (shape: readonly number[]) => operand(`hf.rand(${sizes(shape)})`);
