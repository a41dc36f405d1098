import type { Library } from '../../analysis/index.js';

export const tfjs: Library = {
  id: 'tfjs',
  title: 'TensorFlow.js',
  modules: { '@tensorflow/tfjs': {} },
  tensor: { methods: {}, properties: {} },
  tensorType: () => undefined,
  spelling: {},
};
