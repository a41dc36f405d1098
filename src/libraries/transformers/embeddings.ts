import { type Arg, type Call, isOpen, op, type Op, type Table } from '../../analysis/index.js';
import {
  cancelSharedSymbols,
  differs,
  exceeds,
  formatShape,
  formatSize,
  freshNumber,
  multiply,
  requireRank,
  type Size,
  splitEvenly,
} from '../../shape/index.js';
import { hasRows, suggestFlat } from '../onnxruntime/data.js';
import { countOf } from '../onnxruntime/members.js';
import { suggestChain } from '../common/suggestions.js';
import { requireFloat } from './dtypes.js';
import { derive, requireTensor } from './operands.js';

/** Only the mask's data is read, so its axes may be arranged in any way that keeps the order. */
function maskMisfits(mask: Arg, batch: Size, tokens: Size): boolean {
  const [have, need] = cancelSharedSymbols(countOf(mask), multiply(batch, tokens));
  if (!differs(batch, 1)) return exceeds(need, have);
  const shape = mask.anyShape();
  const isMatrix = !isOpen(shape) && shape.length === 2 && shape.every((size) => differs(size, 1));
  return differs(have, need) || (isMatrix && differs(shape[1]!, tokens));
}

const meanPooling = derive((call, states, mask) => {
  requireTensor(call, mask);
  requireFloat(call, states);
  requireRank(states.shape(), 'hidden states', 3);
  const [batch, tokens, width] = states.shape() as [Size, Size, Size];
  if (maskMisfits(mask, batch, tokens)) {
    call.fail('shape', `needs a mask of ${formatShape([batch, tokens])}`, {
      operands: [states, mask],
      advice: 'Transformers.js would silently give NaN, or weigh the wrong tokens.',
    });
  }
  return [batch, width];
});

const layerNorm = derive((call, x, normalized) => {
  requireFloat(call, x);
  const shape = x.shape();
  requireRank(shape, 'an input', 2);
  if (normalized.kind === 'number' || normalized.kind === 'missing' || differs(normalized.length(), 1)) {
    call.fail('shape', `needs the size of the last axis in an array: ${formatShape(shape.slice(1))}`);
  }
  const width = call.attempt(() => normalized.sizes()[0]);
  if (width !== undefined && differs(width, shape[1]!)) {
    call.report('silent', `was told to normalize ${formatSize(width)} values on axis 1`, {
      advice: 'Transformers.js would silently ignore that size.',
    });
  }
  return shape;
});

const quantize = op((call, x, precision) => {
  requireTensor(call, x);
  requireRank(x.shape(), 'embeddings', 2);
  const name = call.attempt(() => precision.string());
  return call.tensor(splitEvenly(x.shape(), 8, 1), name === 'binary' ? 'int8' : name && 'uint8');
});

function requireVector(call: Call, vector: Arg): void {
  if (vector.typed().kind === 'tensor') {
    call.fail('dtype', `takes a plain or typed array, but ${vector.label} is a tensor`, {
      operands: [],
      advice: call.name === 'dot' ? 'Transformers.js would silently give 0 or NaN. Pass its data.' : 'Pass its data.',
      repairs: [suggestChain('Pass its data.', vector, '.data')],
    });
  }
  if (hasRows(call, vector)) {
    call.fail('rank', `takes a flat array, but ${vector.label} is a list of rows`, {
      operands: [],
      advice: 'Transformers.js would silently give NaN.',
      repairs: [call.attempt(() => suggestFlat(vector))],
    });
  }
}

const similarity: Op = op(
  (call, a, b) => {
    for (const vector of [a, b]) requireVector(call, vector);
    if (differs(...cancelSharedSymbols(a.length(), b.length()))) {
      const lengths = [a, b].map((vector) => `${vector.label} has ${formatSize(vector.length())}`).join(' and ');
      const text = `needs vectors of one length, but ${lengths}`;
      // It runs over the first vector, so a shorter first one is compared with a prefix of the second.
      if (exceeds(...cancelSharedSymbols(a.length(), b.length())))
        call.fail('shape', text, { operands: [], advice: 'Transformers.js would silently give NaN.' });
      call.report('silent', text, { operands: [], advice: 'Transformers.js silently pairs only the first values.' });
    }
    return freshNumber();
  },
  { fallback: () => freshNumber() },
);

const softmax: Op = op(
  (call, scores) => {
    requireVector(call, scores);
    return call.array(scores.length(), undefined, scores.arrayType ?? null);
  },
  { fallback: 'unknown' },
);

export const embeddings: Table = {
  mean_pooling: meanPooling,
  layer_norm: layerNorm,
  quantize_embeddings: quantize,
  cos_sim: similarity,
  dot: similarity,
  softmax,
  log_softmax: softmax,
};
