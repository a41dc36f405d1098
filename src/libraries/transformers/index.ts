import type { Library } from '../../analysis/index.js';

export const transformers: Library = {
  id: 'transformers',
  title: 'Transformers.js',
  modules: {},
  tensor: { methods: {}, properties: {} },
  tensorType: () => undefined,
  spelling: {},
};
