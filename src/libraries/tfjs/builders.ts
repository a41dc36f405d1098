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

export function tensorOp(dtype: DtypeRule, shape: ShapeRule, options?: OpOptions): Op {
  const model: Model = (call, ...args) => tensorOf(call, dtype(call, ...args), () => shape(call, ...args));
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
