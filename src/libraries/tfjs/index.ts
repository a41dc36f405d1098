import type { DeclaredType, Library, TensorType } from '../../analysis/index.js';
import { missingAwait } from '../common/operators.js';
import { core } from './core.js';
import { layersApi } from './layers/index.js';
import { operator } from './operator.js';
import { data } from './ops/data.js';
import { node } from './ops/pixels.js';
import { spelling } from './spelling.js';
import { tensor } from './tensor.js';
import { converter } from './loaded/graph-model.js';
import { io, nodeIo, reactNative } from './loaded/sources.js';
import { tflite } from './loaded/tflite.js';
import { lifetimes } from './lifetimes.js';

/** Many ops let their caller choose the type of the result, so a rank in a type proves nothing. */
function tensorType({ packageName, name, typeArguments: [rank] }: DeclaredType): TensorType | undefined {
  if (packageName !== '@tensorflow/tfjs-core' || (name !== 'Tensor' && name !== 'Variable')) return undefined;
  return typeof rank === 'string' ? { claimedRank: Number(rank.slice(1)) } : {};
}

const whole = { ...core, ...layersApi, ...converter, data, io };
const native = { ...whole, node, io: nodeIo };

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
    '@tensorflow/tfjs-converter': converter,
    '@tensorflow/tfjs-data': data,
    '@tensorflow/tfjs-react-native': reactNative,
    '@tensorflow/tfjs-tflite': tflite,
    '@tensorflow/tfjs-node': native,
    '@tensorflow/tfjs-node-gpu': native,
  },
  modelMakers: [
    'sequential',
    'Sequential',
    'model',
    'loadModel',
    'loadLayersModel',
    'loadGraphModel',
    'loadTFLiteModel',
  ],
  modelCalls: [
    'predict',
    'predictAsync',
    'predictOnBatch',
    'execute',
    'executeAsync',
    'fit',
    'fitDataset',
    'trainOnBatch',
    'evaluate',
    'evaluateDataset',
  ],
  housekeeping:
    /util|serialization|env|ENV|engine|backend|backend_util|io|dispose\w*|memory|ready|(get|set|find|register)Backend\w*|nextFrame|version\w*/,
  takesLists: ['call'],
  tensor,
  tensorType,
  operator,
  missingAwait,
  lifetimes,
  spelling,
};
