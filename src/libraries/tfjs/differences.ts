// The models follow the newest version on the CPU. Where the user's version or backend differs, they claim less.
import { type Arg, type Call, isOpen } from '../../analysis/index.js';
import { exceeds } from '../../shape/index.js';

type Condition = (call: Call, args: readonly Arg[]) => boolean;

/** What an op does otherwise: it `takes` operands that the model refuses, or `gives` another result for the same. */
type Aspect = 'takes dtypes' | 'gives dtype' | 'takes shapes' | 'gives shape';

interface Difference {
  readonly ops: string;
  readonly aspect: Aspect;
  readonly where: Condition;
  /** It shows only for such arguments. */
  readonly when?: Condition;
}

const before =
  (version: string): Condition =>
  (call) =>
    call.deployment.mayPrecede(version);

const onWasm: Condition = (call) => call.deployment.uses('@tensorflow/tfjs-backend-wasm');

/** It runs on TensorFlow's own kernels, which take some arguments that no other backend does. */
export function isNative({ deployment }: Call): boolean {
  return deployment.uses('@tensorflow/tfjs-node') || deployment.uses('@tensorflow/tfjs-node-gpu');
}

function rankOf(arg: Arg | undefined): number | undefined {
  const shape = arg?.data().shape;
  return shape && !isOpen(shape) ? shape.length : undefined;
}

const isGiven =
  (index: number): Condition =>
  (_call, args) =>
    args[index] !== undefined && args[index].kind !== 'missing';

const ranksDiffer: Condition = (_call, [a, b]) => Math.abs((rankOf(a) ?? NaN) - (rankOf(b) ?? NaN)) > 0;

const hasExtraItems: Condition = (_call, [x, list]) =>
  list?.kind === 'array' && exceeds(list.length(), rankOf(x) ?? list.length());

// Each version is the oldest that is known to agree with the models.
const DIFFERENCES: readonly Difference[] = [
  {
    ops: `ceil cos cosh elu floor log rsqrt sigmoid sin sqrt tan tanh depthToSpace
      conv1d conv2d depthwiseConv2d separableConv2d`,
    aspect: 'takes dtypes',
    where: before('3.10.0'),
  },
  { ops: 'abs exp prelu logSumExp', aspect: 'gives dtype', where: before('3.21.0') },
  { ops: 'oneHot', aspect: 'gives dtype', where: before('3.21.0'), when: isGiven(4) },
  {
    ops: `acos acosh asin asinh atan atanh clipByValue expm1 log1p logSigmoid neg reciprocal relu relu6 round selu
      sign sinh softplus step`,
    aspect: 'gives dtype',
    where: before('2.8.6'),
  },
  { ops: 'expm1 floorDiv maxPool3d resizeNearestNeighbor where', aspect: 'gives dtype', where: onWasm },
  { ops: 'bincount prelu', aspect: 'gives shape', where: onWasm },
  { ops: 'depthwiseConv2d', aspect: 'takes shapes', where: onWasm, when: isGiven(5) },
  { ops: 'slice', aspect: 'takes shapes', where: onWasm, when: hasExtraItems },

  // A condition of one axis chose whole rows.
  { ops: 'where', aspect: 'takes shapes', where: before('3.9.0'), when: ranksDiffer },
  { ops: 'matMul', aspect: 'gives shape', where: before('3.21.0'), when: ranksDiffer },
  { ops: 'stridedSlice', aspect: 'takes shapes', where: before('3.21.0') },
  { ops: 'gather', aspect: 'takes shapes', where: before('4.22.0'), when: isGiven(3) },
  { ops: 'dilation2d', aspect: 'takes shapes', where: before('4.22.0') },
  {
    ops: 'avgPool3d maxPool3d',
    aspect: 'gives shape',
    where: before('4.22.0'),
    when: (_, args) => args[3]?.kind !== 'string',
  },
  { ops: 'cumsum irfft', aspect: 'gives shape', where: before('2.8.6'), when: (_, [x]) => (rankOf(x) ?? 3) > 2 },
  { ops: 'reverse', aspect: 'takes shapes', where: before('2.8.6'), when: (_, [x]) => rankOf(x) === 0 },
];

const byOp = new Map<string, Difference[]>();
for (const difference of DIFFERENCES) {
  for (const name of difference.ops.split(/\s+/)) byOp.set(name, [...(byOp.get(name) ?? []), difference]);
}

/** Whether this call may behave otherwise than its model says, on the user's version or on one of their backends. */
export function mayDiffer(call: Call, args: readonly Arg[], wanted: Aspect): boolean {
  const applies = ({ aspect, where, when }: Difference): boolean =>
    aspect === wanted && (when?.(call, args) ?? true) && where(call, args);
  return byOp.get(call.name)?.some(applies) ?? false;
}
