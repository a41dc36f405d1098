import { op, type Ops } from '../../../analysis/index.js';
import { NO_TENSOR } from '../builders.js';

/** It keeps none of its arguments, and changes no shape. */
export const inert = op((call) => call.unknown(`${call.name} gives no tensor`), {
  ...NO_TENSOR,
  role: 'inert',
  variadic: true,
});

const measure = op((call, callback) => {
  call.invoke(callback, []);
  return call.promise(call.unknown(`${call.name} gives a measurement`));
}, NO_TENSOR);

export const engine = {
  tidy: op((call, first, second) => call.invoke(second.kind === 'missing' ? first : second, []), {
    ...NO_TENSOR,
    role: 'scope',
  }),
  keep: op((_call, x) => x.value, { role: 'inert' }),
  time: measure,
  profile: measure,

  dispose: inert,
  disposeVariables: inert,
  print: inert,
  memory: inert,
  ready: inert,
  nextFrame: inert,
  env: inert,
  engine: inert,
  backend: inert,
  getBackend: inert,
  setBackend: inert,
  findBackend: inert,
  findBackendFactory: inert,
  removeBackend: inert,
  enableProdMode: inert,
  enableDebugMode: inert,
  deprecationWarn: inert,
  disableDeprecationWarnings: inert,
} satisfies Ops;
