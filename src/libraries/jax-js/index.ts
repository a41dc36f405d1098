import type { Library } from '../../analysis/index.js';

export const jaxJs: Library = {
  id: 'jax-js',
  title: 'jax-js',
  modules: { '@jax-js/jax': {} },
  tensor: { methods: {}, properties: {} },
  tensorType: ({ packageName, name }) => (packageName === '@jax-js/jax' && name === 'Array' ? {} : undefined),
  spelling: {},
};
