import type { Library } from '../../analysis/index.js';

export const ndarray: Library = {
  id: 'ndarray',
  title: 'ndarray',
  modules: {},
  tensor: { methods: {}, properties: {} },
  tensorType: () => undefined,
  spelling: {},
};
