import type { Library, Table } from '../../analysis/index.js';
import { missingAwait } from '../common/operators.js';
import { creation } from './creation.js';
import { DTYPES } from './dtypes.js';
import { elementwise } from './elementwise.js';
import { fft } from './fft.js';
import { indexing } from './indexing.js';
import { joins } from './joining.js';
import { lax } from './lax.js';
import { layout } from './layout.js';
import { covariance, numpyLinalg } from './linalg.js';
import { inquiries, tensor } from './members.js';
import { nn, scipySpecial } from './nn.js';
import { operator } from './operators.js';
import { products } from './products.js';
import { random } from './random.js';
import { reductions } from './reductions.js';
import { spelling } from './spelling.js';
import { transforms } from './transforms.js';
import { devices, tree } from './trees.js';
import { vmap } from './vmap.js';
import { lifetimes } from './lifetimes.js';

const PACKAGE = '@jax-js/jax';

const DType = Object.fromEntries(DTYPES.map((dtype) => [dtype[0]!.toUpperCase() + dtype.slice(1), dtype]));

const numpy: Table = {
  ...Object.fromEntries(DTYPES.map((dtype) => [dtype, dtype])),
  DType,
  e: Math.E,
  pi: Math.PI,
  ...creation,
  ...elementwise,
  ...reductions,
  ...layout,
  ...joins,
  ...indexing,
  ...products,
  cov: covariance,
  ...inquiries,
  fft,
  linalg: numpyLinalg,
};

export const jaxJs: Library = {
  id: 'jax-js',
  title: 'jax-js',
  namespaces: ['np', 'jax'],
  modules: {
    [PACKAGE]: {
      numpy,
      nn,
      lax,
      random,
      scipySpecial,
      tree,
      DType,
      ...transforms,
      vmap,
      ...devices,
    },
  },
  tensor,
  tensorType: ({ packageName, name }) =>
    packageName === PACKAGE && (name === 'Array' || name === 'Tracer') ? {} : undefined,
  operator,
  missingAwait,
  lifetimes,
  spelling,
};
