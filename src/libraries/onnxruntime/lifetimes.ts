import { type Lifetimes, owning } from '../../analysis/index.js';

export const lifetimes: Lifetimes = {
  usual: { takes: 'inspects', gives: 'new' },
  ops: {
    dispose: { takes: 'frees' },
    ...owning('#data #getData #reshape', { takes: 'borrows' }),
    'InferenceSession#run': { takes: 'borrows', walksObjects: true },
  },
};
