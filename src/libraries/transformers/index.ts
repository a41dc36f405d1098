import { type Library, op, type Table } from '../../analysis/index.js';
import { formatSize, swapAxes } from '../../shape/index.js';
import { absent } from '../common/absent.js';
import { nativeOperator } from '../common/operators.js';
import { dispose, forgetShape, properties, setDims } from '../onnxruntime/members.js';
import { creation } from './creation.js';
import { elementwise } from './elementwise.js';
import { embeddings } from './embeddings.js';
import { images } from './images.js';
import { iterate, slice, takeRow } from './indexing.js';
import { joins } from './join.js';
import { layout } from './layout.js';
import { permuteFunction, permuteMethod } from './permute.js';
import { pretrained } from './pretrained.js';
import { reading } from './reading.js';
import { reductionFunctions, reductions } from './reductions.js';
import { sessionOps } from './session-ops.js';
import { mayBeVersion2 } from './versions.js';
import { lifetimes } from './lifetimes.js';

const api: Table = {
  ...creation,
  ...joins,
  ...reductionFunctions,
  ...embeddings,
  ...sessionOps,
  ...images,
  ...pretrained,
  permute: permuteFunction,
};

const modules = { '@huggingface/transformers': api, '@xenova/transformers': api };

export const transformers: Library = {
  id: 'transformers',
  title: 'Transformers.js',
  modules,
  tensor: {
    mutable: true,
    methods: {
      ...elementwise,
      ...reductions,
      ...layout,
      ...reading,
      permute: permuteMethod,
      transpose: permuteMethod,
      slice,
      dispose,
    },
    properties: { ...properties, reshape: absent('view') },
    // Only the older package lets `data` be replaced.
    setters: { dims: setDims(mayBeVersion2), data: op(forgetShape, { mutates: true }) },
    iterate,
  },
  tensorType: ({ packageName, name }) => (Object.hasOwn(modules, packageName) && name === 'Tensor' ? {} : undefined),
  operator: nativeOperator({
    methods: { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '<': 'lt', '>': 'gt', negate: 'neg' },
    numbersOnly: true,
    advice: 'Transformers.js cannot combine two tensors: use item() for one value, and map or data for more.',
    index: takeRow,
  }),
  lifetimes,
  spelling: {
    insertAxis: (_call, { node }, axis, count = 1) =>
      node && { kind: 'chain', node, text: `.unsqueeze(${axis})`.repeat(count) },
    transpose(call, tensor) {
      const [{ node }, rank] = [tensor, call.rank(tensor)];
      if (!node || typeof rank !== 'number') return undefined;
      return {
        kind: 'chain',
        node,
        text: `.permute(${swapAxes([...Array(rank).keys()], -2, -1)
          .map(formatSize)
          .join(', ')})`,
      };
    },
    cast: (_call, { node }, dtype) => node && { kind: 'chain', node, text: `.to('${dtype}')` },
  },
};
