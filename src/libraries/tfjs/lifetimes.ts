import { type Lifetimes, owning } from '../../analysis/index.js';

/** On every backend, these compute their result anew. Any other op may give a view of its operand. */
const COMPUTING = `
  scalar tensor tensor1d tensor2d tensor3d tensor4d tensor5d tensor6d zeros ones fill range linspace fromPixels
  fromPixelsAsync randomNormal randomUniform truncatedNormal add sub mul div pow maximum minimum squaredDifference
  abs neg exp log sqrt square sin cos tanh sigmoid relu softmax matMul conv2d oneHot argMax argMin equal notEqual
  greater greaterEqual less lessEqual`;

export const lifetimes: Lifetimes = {
  usual: { takes: 'borrows', gives: 'view' },
  ops: {
    ...owning(COMPUTING, { gives: 'new' }),
    ...owning('zerosLike onesLike', { takes: 'inspects', gives: 'new' }),
    ...owning('#zerosLike #onesLike', { gives: 'new' }),
    ...owning('#print #toString #throwIfDisposed', { takes: 'borrows', gives: 'new' }),
    '#reshapeAs': { onlyFirst: true },
    ...owning('meshgrid computeWeightedLoss', { gives: 'new-or-argument' }),
    // These may have no need of an operand's values.
    einsum: { takes: 'inspects', gives: 'new-or-argument' },
    frame: { takes: 'inspects' },
    ensureShape: { takes: 'inspects', gives: 'argument' },
    variable: { gives: 'variable' },

    dispose: { takes: 'frees', onlyFirst: true, walksObjects: true },
    keep: { takes: 'keeps', gives: 'argument' },
    tidy: { runs: 'scoped' },
    ...owning('time profile', { runs: 'plainly' }),

    ...owning('grad grads valueAndGrad valueAndGrads customGrad', { takes: 'inspects' }),
    ...owning('grad() grads() valueAndGrad() valueAndGrads() Optimizer#minimize', { runs: 'taped' }),
    ...owning('variableGrads Optimizer#computeGradients', { runs: 'taped', gives: 'outputs' }),

    ...owning('LayersModel#predict LayersModel#predictOnBatch LayersModel#evaluate', { gives: 'outputs' }),
    ...owning('GraphModel#predict GraphModel#predictAsync GraphModel#execute GraphModel#executeAsync', {
      gives: 'outputs',
      walksObjects: true,
    }),
    'TFLiteModel#predict': { gives: 'outputs', walksObjects: true },
    // A layer may give its input back, and a custom one may keep it.
    ...owning('Layer#apply LayersModel#apply', { gives: 'new-or-argument' }),
    'LayersModel#fit': { isLate: true, gives: 'new' },
    'LayersModel#getWeights': { gives: 'weights' },
    'Layer#getWeights': { gives: 'variable' },
    'LayersModel#dispose': { takes: 'frees' },
    'Optimizer#applyGradients': { walksObjects: true },
    // A dataset frees the elements that it is done with.
    ...owning('array zip', { takes: 'holds' }),
    '#array': {},
  },
  isFreed: 'isDisposed',
  outlivedByData: true,
  manualScope: { open: 'startScope', close: 'endScope' },
  names: { scope: 'tidy', keep: 'keep', free: 'dispose' },
  leaks: true,
  borrowers: { '@tensorflow-models/': /^(classify|detect|infer|(estimate|segment)\w*)$/ },
};
