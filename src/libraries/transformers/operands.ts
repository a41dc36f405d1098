import { type Arg, type Call, op, type Op, type OpOptions, type TensorShape } from '../../analysis/index.js';
import { forgetShape } from '../onnxruntime/members.js';

/** Works out a result's shape from the tensor and the other arguments. */
export type ShapeRule = (call: Call, x: Arg, a: Arg, b: Arg, c: Arg) => TensorShape;

/** The free functions read `dims` and `data` without asking what they were given. */
export function requireTensor(call: Call, operand: Arg): void {
  if (operand.kind === 'promise') {
    call.fail('operator', `needs a tensor, but ${operand.label} is a promise`, { operands: [], advice: 'Await it.' });
  }
  if (operand.kind === 'array' || operand.kind === 'number') {
    call.fail('dtype', `needs a tensor, but ${operand.label} is a plain ${operand.kind}`, {
      operands: [],
      advice: 'Wrap its values in a Tensor.',
    });
  }
}

/** An op that gives a new tensor of the same dtype. */
export function derive(rule: ShapeRule, options?: OpOptions): Op {
  return op((call, x, a, b, c) => {
    requireTensor(call, x);
    return call.tensor(
      call.attempt(() => rule(call, x, a, b, c)),
      x.dtype,
    );
  }, options);
}

/** An op that changes the shape of its receiver, and so of every alias. */
export function inPlace(rule: ShapeRule): Op {
  return op(
    (call, x, a, b, c) => {
      call.reshapeInPlace(x, rule(call, x, a, b, c));
      return x.value;
    },
    { fallback: forgetShape, mutates: true },
  );
}
