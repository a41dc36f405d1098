import { type Facts, NO_FACTS, type Shape, unify } from './facts.js';
import { fail } from './fault.js';
import { countOfAxes } from './format.js';
import type { Size } from './polynomial.js';

/** The label of each axis of each operand, and of the result. */
export interface Equation {
  readonly inputs: readonly (readonly string[])[];
  readonly output: readonly string[];
}

/** Parses an equation that states its result and has no ellipsis: `bij,bjk->bik`. */
export function parseEquation(text: string): Equation {
  const [left, right, ...extra] = text.replace(/\s/g, '').split('->');
  if (right === undefined || extra.length > 0) fail('shape', `needs exactly one -> in '${text}'`);
  const inputs = left!.split(',').map((term) => term.split(''));
  const output = right.split('');
  for (const [index, label] of output.entries()) {
    if (output.indexOf(label) < index) fail('axis', `cannot repeat ${label} in the result of '${text}'`);
    if (!inputs.some((term) => term.includes(label))) {
      fail('axis', `cannot give the axis ${label}, which no operand of '${text}' has`);
    }
  }
  return { inputs, output };
}

/** The result's shape, where axes with one label must be equal. Operands are read in turn, and only as needed. */
export function einsum(equation: Equation, shapeOf: (operand: number) => Shape, facts: Facts = NO_FACTS): Shape {
  const sizes = new Map<string, Size>();
  for (const [operand, term] of equation.inputs.entries()) {
    const shape = shapeOf(operand);
    if (shape.length !== term.length) fail('rank', `needs ${countOfAxes(term.length)} for '${term.join('')}'`);
    for (const [axis, label] of term.entries()) {
      const size = shape[axis]!;
      sizes.set(
        label,
        unify(sizes.get(label) ?? size, size, facts, () => `needs one size for the label ${label}`),
      );
    }
  }
  return equation.output.map((label) => sizes.get(label)!);
}
