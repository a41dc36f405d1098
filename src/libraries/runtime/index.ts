import { type Arg, type Library, op, type Rewrite, type Spelling } from '../../analysis/index.js';
import { FUNCTION_PARAMETERS, METHOD_PARAMETERS, STATIC_PARAMETERS } from '../../shape/strict/index.js';
import { assertShapeOp } from '../common/assertion.js';
import { foreignFromVec } from '../common/flat-data.js';
import { USUAL_METHODS } from '../common/operator-repairs.js';
import { missingAwait, nativeOperator } from '../common/operators.js';
import { constructors } from './building.js';
import { layers } from './layers.js';
import { joins, layout } from './layout.js';
import { math } from './math.js';
import { takingOnly } from './parameters.js';
import { properties, reading } from './reading.js';
import { loadSafetensors } from './weights.js';
import { lifetimes } from './lifetimes.js';

const CASTS: Readonly<Record<string, string>> = { float32: '.float()', int32: '.int()', bool: '.bool()' };

function chain({ node }: Arg, text: string | undefined): Rewrite | undefined {
  return node && text !== undefined ? { kind: 'chain', node, text } : undefined;
}

const spelling: Spelling = {
  insertAxis(call, tensor, axis, count = 1) {
    const rank = call.rank(tensor);
    if (axis === 0 && count > 1 && typeof rank === 'number') return chain(tensor, `.unsqueezeTo(${rank + count})`);
    return chain(tensor, `.unsqueeze(${axis === 0 ? '' : axis})`.repeat(count));
  },
  dropAxis: (_, tensor, axis) => chain(tensor, `.squeeze(${axis})`),
  transpose: (_, tensor) => chain(tensor, '.transpose()'),
  cast: (_, tensor, dtype) => chain(tensor, CASTS[dtype]),
  viewsHoldMemory: true,
};

export const runtime: Library = {
  id: 'runtime',
  title: 'The runtime',
  modules: {
    'eslint-plugin-tensor/runtime': {
      Tensor: op((call) => call.tensor(undefined), {
        members: takingOnly(STATIC_PARAMETERS, { ...constructors, ...joins }),
      }),
      ...takingOnly(FUNCTION_PARAMETERS, { ...layers, loadSafetensors }),
      assertShape: assertShapeOp,
      debugAssertShape: assertShapeOp,
      scope: op((call, fn) => call.invoke(fn, []), { role: 'scope', fallback: 'unknown' }),
      keep: op((_, tensor) => tensor.value, { role: 'inert' }),
    },
  },
  tensor: { methods: takingOnly(METHOD_PARAMETERS, { ...math, ...layout, ...reading }), properties },
  typesGiveRank: true,
  tensorType({ packageName, name, typeArguments: [rank, dtype] }) {
    if (packageName !== 'eslint-plugin-tensor' || name !== 'Tensor') return undefined;
    return { rank: typeof rank === 'number' ? rank : undefined, dtype: typeof dtype === 'string' ? dtype : undefined };
  },
  operator: nativeOperator({
    methods: { ...USUAL_METHODS, '**': 'pow' },
    indexAdvice: 'Take a part with narrow(), or read the values back with await toArray().',
  }),
  missingAwait,
  foreignCall: foreignFromVec,
  lifetimes,
  spelling,
};
