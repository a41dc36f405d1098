import type { DeclaredType, Library, TensorType } from '../../analysis/index.js';
import { missingAwait, nativeOperator } from '../common/operators.js';
import { core } from './core.js';
import { layersApi } from './layers/index.js';
import { data } from './ops/data.js';
import { node } from './ops/pixels.js';
import { spelling } from './spelling.js';
import { tensor } from './tensor.js';

const OPS_BY_OPERATOR = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '%': 'mod',
  '**': 'pow',
  '<': 'less',
  '<=': 'lessEqual',
  '>': 'greater',
  '>=': 'greaterEqual',
  negate: 'neg',
};

const operator = nativeOperator({
  methods: OPS_BY_OPERATOR,
  functions: Object.fromEntries(Object.entries(OPS_BY_OPERATOR).map(([symbol, name]) => [symbol, [name]])),
  indexAdvice: 'Use gather() or slice(), or read its values back with arraySync() or dataSync().',
  indexRewrite: (_call, { node }) => node && { kind: 'chain', node, text: '.arraySync()' },
});

/** Many ops let their caller choose the type of the result, so a rank in a type proves nothing. */
function tensorType({ packageName, name, typeArguments: [rank] }: DeclaredType): TensorType | undefined {
  if (packageName !== '@tensorflow/tfjs-core' || (name !== 'Tensor' && name !== 'Variable')) return undefined;
  return typeof rank === 'string' ? { claimedRank: Number(rank.slice(1)) } : {};
}

const whole = { ...core, ...layersApi, data };
const native = { ...whole, node };

export const tfjs: Library = {
  id: 'tfjs',
  title: 'TensorFlow.js',
  modules: {
    '@tensorflow/tfjs': whole,
    '@tensorflow/tfjs-core': core,
    '@tensorflow/tfjs-layers': layersApi,
    '@tensorflow/tfjs-data': data,
    '@tensorflow/tfjs-node': native,
    '@tensorflow/tfjs-node-gpu': native,
  },
  tensor,
  tensorType,
  operator,
  missingAwait,
  spelling,
};
