import {
  type Arg,
  type Call,
  isOpen,
  type Library,
  type Literal,
  type Model,
  type Op,
  op,
  type Part,
  type Repair,
  type Value,
} from '../../analysis/index.js';
import { differs, freshNumber, freshSize, product, type Size } from '../../shape/index.js';
import { suggestion } from '../common/repairs.js';
import { absent } from '../common/absent.js';
import { each, elementwiseMethods } from './elementwise.js';
import { slice } from './indexing.js';
import { unstack } from './joining.js';
import { layoutMethods } from './layout.js';
import { reductionMethods } from './reductions.js';
import { traitsOf } from './traits.js';
import { inert } from './trees.js';

const DATA_CLASSES: Readonly<Record<string, string>> = {
  bool: 'Int32Array',
  float16: 'Float16Array',
  float32: 'Float32Array',
  float64: 'Float64Array',
  int32: 'Int32Array',
  uint32: 'Uint32Array',
};

function sizeOfArray(x: Arg): Size {
  const shape = x.anyShape();
  return isOpen(shape) ? freshSize() : product(shape);
}

function readBack(read: (call: Call, x: Arg) => Value | Size): Op {
  return op(
    (call, x) => {
      const { tracedBy } = traitsOf(x);
      if (!tracedBy) return read(call, x);
      return call.fail('operator', `cannot read ${x.label}: inside ${tracedBy} it is traced, and holds no values`, {
        operands: [],
        advice: 'Compute with the ops of jax-js, and read the result outside.',
      });
    },
    { role: 'read-back', fallback: 'unknown' },
  );
}

const flatValues = (call: Call, x: Arg): Value => call.array(sizeOfArray(x), undefined, DATA_CLASSES[x.dtype ?? '']);

function nestedValues(call: Call, x: Arg): Value {
  return x.dtype === 'bool' ? call.unknown(`it holds the bools of ${x.label}`) : call.nested(x.anyShape());
}

/** Writes `x.name(...)` as `np.name(x, ...)`. */
function asFunctionRepair(call: Call, path: readonly string[], x: Arg): Repair | undefined {
  const { ts, node } = call;
  const callee = call.nameInScope(path);
  if (!callee || !x.node || !ts.isCallExpression(node) || ts.isOptionalChain(node)) return undefined;
  const rest = node.arguments.flatMap((argument): Part[] => [', ', { argument }]);
  return suggestion(`Use ${callee}.`, {
    kind: 'rebuild',
    node,
    parts: [`${callee}(`, { argument: x.node }, ...rest, ')'],
  });
}

/** Methods that other libraries have, and that are only functions of `namespace` here. */
function functionsOnly(namespace: string, names: string): Record<string, Op> {
  return each(
    names,
    op((call, x) =>
      call.fail('operator', `A jax-js array has no method ${call.name}, so this call throws`, {
        verbatim: true,
        operands: [],
        advice: `Use the function ${namespace}.${call.name}.`,
        repairs: [asFunctionRepair(call, [namespace, call.name], x)],
      }),
    ),
  );
}

/** Calling one of these is always an error. */
export const absentMethods = {
  ...functionsOnly('numpy', 'abs argmax argmin clip dot exp expandDims log matmul pow sqrt square squeeze tanh'),
  ...functionsOnly('nn', 'relu sigmoid softmax'),
};

const property = (read: (call: Call, x: Arg) => Value | Literal): Op => op(read, { fallback: 'unknown' });

export const tensor: Library['tensor'] = {
  iterate: unstack,
  methods: {
    ...absentMethods,
    ...elementwiseMethods,
    ...reductionMethods,
    ...layoutMethods,
    slice,
    dispose: inert,
    blockUntilReady: op((call, x) => call.promise(x.value), { role: 'inert', fallback: 'unknown' }),
    dataSync: readBack(flatValues),
    data: readBack((call, x) => call.promise(flatValues(call, x))),
    js: readBack(nestedValues),
    jsAsync: readBack((call, x) => call.promise(nestedValues(call, x))),
    item: readBack((call, x) => {
      if (differs(sizeOfArray(x), 1)) call.fail('shape', 'needs an array with one value', { operands: [x] });
      return freshNumber();
    }),
  },
  properties: {
    T: absent('transpose()'),
    dims: absent('shape'),
    length: absent('shape[0]'),
    rank: absent('ndim'),
    ref: op((_, x) => x.value, { role: 'inert' }),
    shape: property((call, x) => call.shapeArray(x)),
    ndim: property((call, x) => call.rank(x)),
    size: property((_, x) => sizeOfArray(x)),
    dtype: property((call, x) => x.dtype ?? call.giveUp(`the dtype of ${x.label} is not known`)),
  },
};

/** The function form of a property. It takes anything, and calls all but an array a scalar. */
function inquiry(read: (call: Call, x: Arg) => Value | Size): Op {
  const model: Model = (call, x) => (x.kind === 'tensor' ? read(call, x) : call.giveUp(`${x.label} may be no array`));
  return op(model, { role: 'inert', fallback: 'unknown' });
}

export const inquiries = {
  ndim: inquiry((call, x) => call.rank(x)),
  shape: inquiry((call, x) => call.shapeArray(x)),
};
