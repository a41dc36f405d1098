import type { DeclaredType, Library, TensorType } from '../../analysis/index.js';
import { missingAwait } from '../common/operators.js';
import { core } from './core.js';
import { layersApi } from './layers/index.js';
import { operator } from './operator.js';
import { data } from './ops/data.js';
import { node } from './ops/pixels.js';
import { spelling } from './spelling.js';
import { tensor } from './tensor.js';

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
  namespaces: ['tf', 'tfc', 'tfl', 'tfjs'],
  bundle: {
    global: 'tf',
    fileName: /^(tf|tfjs|tensorflow)(-core|-layers)?([-.@_]v?\d[\d.]*)?(\.(es2017|f?esm))?(\.min)?\.m?js$/i,
  },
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
