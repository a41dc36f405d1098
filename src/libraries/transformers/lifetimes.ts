import { type Lifetimes, owning } from '../../analysis/index.js';
import { elementwise } from './elementwise.js';
import { layout } from './layout.js';

const IN_PLACE = Object.keys({ ...elementwise, ...layout }).filter((name) => name.endsWith('_'));

export const lifetimes: Lifetimes = {
  usual: { takes: 'borrows', gives: 'new' },
  ops: {
    dispose: { takes: 'frees' },
    '#data': { takes: 'borrows' },
    ...owning(IN_PLACE.join(' '), { gives: 'argument' }),
    ...owning('squeeze_ unsqueeze_ flatten_', { takes: 'inspects', gives: 'argument' }),
    ...owning('stride ones_like zeros_like full_like', { takes: 'inspects' }),
    to: { takes: 'inspects', gives: 'new-or-argument' },
  },
};
