import { type Lifetimes, owning } from '../../analysis/index.js';
import { random } from './random.js';

/** Where they have nothing to change, these give the very array that they were given. */
const MAY_GIVE_BACK = `
  array astype view bitcastConvertType positive identity stopGradient clip sort swapaxes moveaxis concatenate hstack
  vstack dstack columnStack meshgrid fftshift ifftshift matrixPower logsumexp logmeanexp standardize all any max min
  prod sum nanmax nanmin nanprod nansum diff roll rot90 rfft2 rfftn`;

export const lifetimes: Lifetimes = {
  usual: { takes: 'consumes', gives: 'new' },
  ops: {
    ...owning(Object.keys(random).join(' '), { wantsUnique: true }),
    ...owning(MAY_GIVE_BACK, { gives: 'new-or-argument' }),
    ...owning('#data #jsAsync', { isLate: true }),

    ref: { takes: 'references', gives: 'argument', walksObjects: true },
    dispose: { takes: 'frees', walksObjects: true },
    ...owning('leaves flatten blockUntilReady', { takes: 'inspects', gives: 'argument' }),
    '#flatten': { takes: 'consumes', gives: 'new-or-argument' },
    broadcastShapes: { takes: 'inspects' },
    // It leaves a reference behind.
    svdvals: { takes: 'holds' },
    devicePut: { takes: 'holds', gives: 'variable' },
    map: { takes: 'inspects', gives: 'argument', runs: 'plainly' },

    ...owning('jit grad valueAndGrad vmap jacfwd jacobian jacrev hessian', { takes: 'inspects' }),
    'jit()': { runs: 'traced', walksObjects: true },
    ...owning('grad() valueAndGrad()', { runs: 'on-stand-ins', walksObjects: true }),
    ...owning('vmap() jvp', { runs: 'on-arguments', walksObjects: true }),
    ...owning('vjp linearize', { takes: 'holds', runs: 'traced' }),
  },
  reference: 'ref',
};
