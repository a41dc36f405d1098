import { type Arg, type Call, isOpen, OpenShape, type TensorShape } from '../../analysis/index.js';
import { broadcast } from '../../shape/index.js';

/** The shape of an elementwise op in a library that broadcasts and promotes ranks silently. */
export function broadcastOperands(_call: Call, ...operands: Arg[]): TensorShape {
  const shapes = operands.map((operand) => operand.anyShape()).filter((shape) => isOpen(shape) || shape.length > 0);
  if (shapes.length <= 1) return shapes[0] ?? [];
  const open = shapes.filter(isOpen);
  // Trying every pair of ranks would cost much and prove little.
  if (open.length > 1) return new OpenShape(open[0]!.reason);
  return operands.map((operand) => operand.shape()).reduce(broadcast);
}
