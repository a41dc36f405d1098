import type { Shape } from './facts.js';
import { fail } from './fault.js';
import { countOfAxes } from './format.js';

/** Counts `axis` from the front; a negative one counts from the back. */
export function resolveAxis(axis: number, rank: number): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
    const range = rank === 0 ? 'there is none' : `the axes run from 0 to ${rank - 1}, or from ${-rank} to -1`;
    fail('axis', `cannot use axis ${axis}: ${range}`);
  }
  return axis < 0 ? axis + rank : axis;
}

export function resolveAxes(axes: readonly number[], rank: number): number[] {
  return axes.map((axis) => resolveAxis(axis, rank));
}

/** Fails unless `shape` has from `min` to `max` axes. `what` names the operand: `an input`, `a filter`. */
export function requireRank(shape: Shape, what: string, min: number, max: number = min): void {
  if (shape.length >= min && shape.length <= max) return;
  const range = max === min + 1 ? `${min} or ${max} axes` : `${min} to ${max} axes`;
  const wanted = max === min ? countOfAxes(min) : max === Infinity ? `at least ${countOfAxes(min)}` : range;
  fail('rank', `needs ${what} with ${wanted}`);
}

export function requireSameRank(a: Shape, b: Shape): void {
  if (a.length !== b.length) fail('rank', 'needs the same number of axes on both sides');
}

export function reduce(shape: Shape, axes: readonly number[], keepAxes: boolean): Shape {
  const reduced = resolveAxes(axes, shape.length);
  if (keepAxes) return shape.map((size, axis) => (reduced.includes(axis) ? 1 : size));
  return shape.filter((_, axis) => !reduced.includes(axis));
}
