import * as jax from '@jax-js/jax';
import { expect, it } from 'vitest';
import { Op, type Table } from '../../../src/analysis/index.js';
import { jaxJs } from '../../../src/libraries/jax-js/index.js';
import { absentMethods } from '../../../src/libraries/jax-js/members.js';

/** The ops behind over 95% of the calls in a survey of published jax-js code. `#` marks a method. */
const COMMON_OPS = `
  #mul #add numpy.array #reshape #dispose #astype #slice #jsAsync jit #sub tree.ref numpy.arange tree.dispose #div
  numpy.zeros #transpose numpy.dot numpy.pad #sum numpy.concatenate defaultDevice numpy.clip #mean numpy.sin
  numpy.square numpy.where #data blockUntilReady numpy.sqrt tree.map init random.uniform numpy.add numpy.multiply
  #less numpy.ones random.key nn.dotProductAttention numpy.linspace numpy.take numpy.split random.normal
  numpy.stack #greater numpy.tile #blockUntilReady #equal lax.conv nn.gelu nn.relu numpy.logicalAnd numpy.meshgrid
  random.split grad lax.convGeneralDilated numpy.mean numpy.subtract #js lax.reduceWindow nn.silu numpy.flip
  numpy.full nn.elu nn.logSoftmax numpy.cos numpy.exp numpy.expandDims numpy.less numpy.matmul numpy.squeeze #neg
  nn.softmax numpy.argmax numpy.fft.rfft numpy.floor numpy.greaterEqual numpy.zerosLike vmap #lessEqual numpy.eye
  numpy.var_ tree.flatten valueAndGrad #item #max lax.linalg.triangularSolve lax.topK nn.oneHot nn.sigmoid
  nn.softplus numpy.argmin numpy.argsort numpy.astype numpy.broadcastShapes numpy.broadcastTo numpy.cov
  numpy.einsum numpy.equal numpy.fft.fft numpy.fft.irfft numpy.fft.rfftfreq numpy.linalg.cholesky
`
  .trim()
  .split(/\s+/);

const api = jaxJs.modules['@jax-js/jax'] as Table;

it('models the common ops', () => {
  const lookUp = (name: string) =>
    name.startsWith('#')
      ? jaxJs.tensor.methods[name.slice(1)]
      : name.split('.').reduce((table: any, key) => table?.[key], api);
  expect(COMMON_OPS.filter((name) => !(lookUp(name) instanceof Op))).toEqual([]);
});

it('lists only what jax-js exports, with its constants', () => {
  const strays = (table: Table, real: any): string[] =>
    Object.entries(table).flatMap(([name, entry]) => {
      if (entry instanceof Op) return typeof real[name] === 'function' ? [] : [name];
      if (typeof entry === 'object') return strays(entry, real[name]);
      return entry === real[name] ? [] : [name];
    });
  expect(strays(api, jax)).toEqual([]);
});

it('knows which methods an array has', () => {
  const missing = Object.keys(jaxJs.tensor.methods).filter((name) => !(name in jax.Array.prototype));
  expect(missing).toEqual(Object.keys(absentMethods));
});
