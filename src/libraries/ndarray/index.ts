import { type Library, op } from '../../analysis/index.js';
import { freshSize } from '../../shape/index.js';
import { nativeOperator } from '../common/operators.js';
import { absent, notIterable } from '../common/absent.js';
import { countOf, forgetShape } from '../onnxruntime/members.js';
import { accessors } from './access.js';
import { construct } from './construct.js';
import { DTYPES } from './dtypes.js';
import { views } from './views.js';

const perAxis = op((call, x) => call.array(call.rank(x), undefined, 'Array'));

export const ndarray: Library = {
  id: 'ndarray',
  title: 'ndarray',
  modules: { ndarray: construct },
  tensor: {
    methods: { ...accessors, ...views },
    properties: {
      shape: op((call, x) => call.shapeArray(x), { fallback: 'unknown' }),
      dimension: op((call, x) => call.rank(x)),
      size: op((_call, x) => countOf(x)),
      dtype: op((_call, x) => x.dtype ?? { kind: 'string' }),
      stride: perAxis,
      order: perAxis,
      // A view may cover only part of its data.
      data: op((call, x) => {
        const arrayType = Object.keys(DTYPES).find((name) => DTYPES[name] === x.dtype);
        const cell = call.unknown('the cells may hold anything');
        return arrayType
          ? call.array(freshSize(), cell, arrayType)
          : call.unknown('the class of the data is not known');
      }),
      T: absent('transpose(1, 0)'),
      dims: absent('shape'),
      length: absent('size'),
    },
    iterate: notIterable('Use get in a loop over its shape.'),
    setters: { shape: op(forgetShape, { mutates: true }) },
  },
  tensorType: ({ packageName, name }) =>
    /^(@types\/)?ndarray$/.test(packageName) && name === 'NdArray' ? {} : undefined,
  operator: nativeOperator({
    methods: {},
    advice: 'ndarray has no arithmetic of its own: compute with the values that get gives.',
    coercesScalars: true,
    indexAdvice: 'It is silently undefined. Use get for a value, or pick for a row.',
  }),
  spelling: {},
};
