import {
  type Arg,
  type Call,
  type Model,
  op,
  type Op,
  type OpOptions,
  type TensorShape,
  type Value,
} from '../../analysis/index.js';
import { mayDiffer } from './differences.js';
import type { DtypeRule } from './dtypes.js';

/** Checks the shapes of an op's arguments, and gives that of its result. */
export type ShapeRule = (call: Call, ...args: Arg[]) => TensorShape;

/** For an op whose result is not a tensor. */
export const NO_TENSOR: OpOptions = { fallback: 'unknown' };

/** The analysis passes a model as many arguments as it declares, which rest parameters hide. */
function declaring(length: number, model: Model): Model {
  return Object.defineProperty(model, 'length', { value: length });
}

/** A tensor that keeps its dtype even where its shape cannot be worked out. */
export function tensorOf(call: Call, dtype: string | undefined, shape: () => TensorShape): Value {
  return call.tensor(call.attempt(shape), dtype);
}

/** All versions and backends agree on floats that stay floats. */
function agreedDtype(call: Call, args: readonly Arg[], rule: DtypeRule): string | undefined {
  const takesOthers = mayDiffer(call, args, 'takes dtypes');
  if (!takesOthers && !mayDiffer(call, args, 'gives dtype')) return rule(call, ...args);
  const areFloats = args.every(({ kind, dtype }, index) => dtype === 'float32' || (index > 0 && kind !== 'tensor'));
  const dtype = areFloats || !takesOthers ? rule(call, ...args) : undefined;
  return areFloats && dtype === 'float32' ? dtype : undefined;
}

function agreedShape(call: Call, args: readonly Arg[], rule: ShapeRule): TensorShape {
  const shape = mayDiffer(call, args, 'takes shapes') ? undefined : rule(call, ...args);
  return shape && !mayDiffer(call, args, 'gives shape') ? shape : call.giveUp(`${call.name} differs between versions`);
}

export function tensorOp(dtype: DtypeRule, shape: ShapeRule, options?: OpOptions): Op {
  const model: Model = (call, ...args) =>
    tensorOf(call, agreedDtype(call, args, dtype), () => agreedShape(call, args, shape));
  return op(declaring(Math.max(dtype.length, shape.length), model), options);
}

/** The `Async` twin of an op. */
export function promising({ model, options }: Op): Op {
  return op(
    declaring(model.length, (call, ...args) => call.promise(model(call, ...args))),
    { ...NO_TENSOR, role: options.role },
  );
}

export const unchanged: ShapeRule = (_call, x) => x.anyShape();
