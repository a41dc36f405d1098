import type { Lifetimes } from '../../analysis/index.js';

export const lifetimes: Lifetimes = {
  usual: { takes: 'borrows', gives: 'new' },
  ops: {
    dispose: { takes: 'frees' },
    keep: { takes: 'keeps', gives: 'argument' },
    scope: { runs: 'scoped' },
    // On the device that it is on already, the result is made at once. Otherwise it is made later, outside any scope.
    to: { gives: 'variable' },
  },
  isDisposable: true,
  walksMaps: true,
  names: { scope: 'scope', keep: 'keep' },
};
