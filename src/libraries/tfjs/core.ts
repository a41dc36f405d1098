import type { Table } from '../../analysis/index.js';
import { buffers } from './ops/buffer.js';
import { convolution, fused } from './ops/convolution.js';
import { creation } from './ops/creation.js';
import { elementwise } from './ops/elementwise.js';
import { engine } from './ops/engine.js';
import { gradients, optimizers, train } from './ops/gradients.js';
import { image } from './ops/image.js';
import { indexing, math } from './ops/indexing.js';
import { joining } from './ops/joining.js';
import { layout } from './ops/layout.js';
import { losses, Reduction } from './ops/losses.js';
import { normalization } from './ops/normalization.js';
import { browser } from './ops/pixels.js';
import { pooling } from './ops/pooling.js';
import { linalg, products } from './ops/products.js';
import { reductions } from './ops/reductions.js';
import { signal, signalHelpers, spectral } from './ops/signal.js';
import { slicing } from './ops/slicing.js';
import { ragged, sparse, string } from './ops/sparse.js';
import { ensureShape, testUtil, util } from './ops/util.js';

/** What `@tensorflow/tfjs-core` exports. */
export const core = {
  ...buffers,
  ...convolution,
  ...creation,
  ...elementwise,
  ...engine,
  ...gradients,
  ...indexing,
  ...joining,
  ...layout,
  ...normalization,
  ...optimizers,
  ...pooling,
  ...products,
  ...ragged,
  ...reductions,
  ...signalHelpers,
  ...slicing,
  ...spectral,
  ensureShape,
  Reduction,
  browser,
  fused,
  image,
  linalg,
  losses,
  math,
  signal,
  sparse,
  spectral,
  string,
  test_util: testUtil,
  train,
  util,
} satisfies Table;
