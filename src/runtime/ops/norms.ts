import * as strict from '../../shape/strict/index.js';
import { numberArgument, optionsArgument } from '../arguments.js';
import type { Normalization } from '../backend.js';
import { countOf, relabel, type View } from '../view.js';
import { asRows, contiguous, dtypeOf, map, produce, reshaped } from './primitives.js';

interface Options {
  readonly eps?: number;
}

/** The defaults are PyTorch's. */
const EPS = 1e-5;
const RMS_EPS = 2 ** -23;

function epsOf(options: Options | undefined, fallback = EPS): number {
  return numberArgument('eps', optionsArgument(options, ['eps']).eps ?? fallback);
}

function check(op: strict.Norm, x: View, vectors: readonly View[], groups = 1): void {
  dtypeOf(op, [x, ...vectors]);
  const shapes = vectors.map(({ shape }) => shape);
  strict.norm(op, x.shape, shapes, groups);
}

function normalize(x: View, rows: View, how: Normalization): View {
  const { backend } = x.storage;
  return produce(backend, x.dtype, x.shape, (out) => backend.normalize(rows, how, out));
}

/** `x * scale + shift`, where both vectors lie along axis 1. */
function scaleChannels(x: View, scale: View, shift: View): View {
  const column = x.shape.map((size, axis) => (axis === 1 ? size : 1));
  return map('mulAdd', [x, reshaped(scale, column), reshaped(shift, column)], x.dtype, x.shape);
}

export function layerNorm(x: View, gamma: View, beta: View, options: Options | undefined): View {
  const eps = epsOf(options);
  check('layerNorm', x, [gamma, beta]);
  return normalize(x, asRows(x), { centre: true, eps, gamma: contiguous(gamma), beta: contiguous(beta) });
}

export function rmsNorm(x: View, gamma: View, options: Options | undefined): View {
  const eps = epsOf(options, RMS_EPS);
  check('rmsNorm', x, [gamma]);
  return normalize(x, asRows(x), { centre: false, eps, gamma: contiguous(gamma) });
}

export function groupNorm(x: View, gamma: View, beta: View, options: Options & { readonly groups: number }): View {
  const { groups: given, ...rest } = optionsArgument(options, ['groups', 'eps']);
  const [groups, eps] = [numberArgument('groups', given), epsOf(rest)];
  check('groupNorm', x, [gamma, beta], groups);
  const rows = relabel(contiguous(x), [x.shape[0]! * groups, countOf(x.shape.slice(1)) / groups]);
  return scaleChannels(normalize(x, rows, { centre: true, eps }), gamma, beta);
}

export function batchNorm(x: View, mean: View, variance: View, gamma: View, beta: View, options?: Options): View {
  const eps = epsOf(options);
  check('batchNorm', x, [mean, variance, gamma, beta]);
  const { dtype, shape } = gamma;
  const deviation = map('sqrt', [map('add', [variance, { value: eps, dtype }], dtype, shape)], dtype, shape);
  const scale = map('div', [gamma, deviation], dtype, shape);
  return scaleChannels(x, scale, map('sub', [beta, map('mul', [mean, scale], dtype, shape)], dtype, shape));
}
