import { type Library, op, type Table } from '../../analysis/index.js';
import { requireCount } from '../../shape/index.js';
import { absent, notIterable } from '../common/absent.js';
import { missingAwait, nativeOperator } from '../common/operators.js';
import { suggestChain } from '../common/suggestions.js';
import { construct } from './construct.js';
import { readDims } from './dims.js';
import { isPacked, STORAGE } from './dtypes.js';
import { factories } from './factories.js';
import { countOf, dataOf, dispose, properties, setDims } from './members.js';
import { inferenceSession, type Platform } from './session.js';
import { lifetimes } from './lifetimes.js';

const Tensor = op(construct, { members: factories });
const api = (platform: Platform): Table => ({ Tensor, InferenceSession: inferenceSession(platform) });

const reshape = op((call, x, dims) => {
  const shape = call.attempt(() => {
    const count = countOf(x);
    const target = readDims(call, dims, count);
    // Packed data may be as long as either of two sizes.
    if (isPacked(x.dtype)) return target;
    return call.amend(
      () => requireCount(count, target, call.facts),
      () => ({ operands: [x] }),
    );
  });
  return call.tensor(shape, x.dtype);
});

// As properties too, so that code which asks for them is seen not to find them.
const arrayMethods = { map: absent('data.map'), slice: absent('data.slice') };

const toImage = op((call) => call.unknown(`${call.name} gives no tensor`));

export const onnxruntime: Library = {
  id: 'onnxruntime',
  title: 'ONNX Runtime',
  namespaces: ['ort'],
  bundle: {
    global: 'ort',
    fileName: /^ort(-web)?([-.@_]v?\d[\d.]*)?(\.(all|bundle|es[56]|jspi|wasm|wasm-core|webgl|webgpu))*(\.min)?\.m?js$/i,
  },
  modules: {
    'onnxruntime-web': api('web'),
    'onnxruntime-common': api('other'),
    'onnxruntime-node': api('node'),
    'onnxruntime-react-native': api('other'),
  },
  modelMakers: ['InferenceSession'],
  modelCalls: ['run'],
  tensor: {
    methods: {
      ...arrayMethods,
      reshape,
      getData: op((call, x) => call.promise(dataOf(call, x)), { role: 'read-back', fallback: 'unknown' }),
      dispose,
      toDataURL: toImage,
      toImageData: toImage,
    },
    properties: { ...properties, ...arrayMethods },
    iterate: notIterable('Use its data.', (tensor) => suggestChain('Use its data.', tensor, '.data')),
    setters: { dims: setDims((call) => call.deployment.mayPrecede('1.16.0')) },
  },
  tensorType({ packageName, name, typeArguments: [type] }) {
    if (packageName !== 'onnxruntime-common' || (name !== 'Tensor' && name !== 'TypedTensor')) return undefined;
    return { dtype: typeof type === 'string' && Object.hasOwn(STORAGE, type) ? type : undefined };
  },
  operator: nativeOperator({
    methods: {},
    advice: 'ONNX Runtime has no arithmetic on tensors: compute with the values in data.',
    indexAdvice: 'It is silently undefined. The values are in data, as one flat array.',
    indexRewrite: (_call, { node }) => node && { kind: 'chain', node, text: '.data' },
  }),
  missingAwait,
  lifetimes,
  spelling: {},
};
