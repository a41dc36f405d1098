import type { Library } from '../../analysis/index.js';

export const onnxruntime: Library = {
  id: 'onnxruntime',
  title: 'ONNX Runtime',
  modules: {},
  tensor: { methods: {}, properties: {} },
  tensorType: () => undefined,
  spelling: {},
};
