import { type Arg, type Call, isOpen, op, type Ops, type Repair } from '../../analysis/index.js';
import {
  countOfAxes,
  differs,
  insertAxis,
  multiply,
  product,
  promote,
  requireSizes,
  reshape,
  resolveAxis,
  type Shape,
} from '../../shape/index.js';
import { isProbed } from '../common/absent.js';
import { suggestion } from '../common/repairs.js';
import { readSizes } from '../onnxruntime/dims.js';
import { countOf } from '../onnxruntime/members.js';
import { suggestText, suggestWrap } from '../common/suggestions.js';
import { derive, inPlace, type ShapeRule } from './operands.js';

/** The arguments of a method that takes its numbers one by one. */
export function spreadArguments(call: Call, kind: 'shape' | 'axis'): Arg {
  const list = call.args[1];
  if (list?.kind === 'array' && call.args.length === 2) {
    call.fail(kind, `takes its numbers as separate arguments, but ${list.label} is an array`, {
      operands: [],
      repairs: [suggestWrap('Spread the array.', list, '...', '')],
    });
  }
  return call.rest(1);
}

function suggestFromFront(call: Call, x: Arg, axis: Arg): Repair | undefined {
  const rank = call.rank(x);
  if (typeof rank === 'number') {
    const index = rank + axis.number();
    return index < 0 ? undefined : suggestText(`Use axis ${index}.`, axis, String(index));
  }
  if (!x.node || !call.ts.isIdentifier(x.node)) return undefined;
  return suggestText('Count the axis from the front.', axis, `${x.node.text}.dims.length - ${-axis.number()}`);
}

/** An axis whose size is not 1 stays, as in PyTorch. */
const squeeze: ShapeRule = (call, x, axis) => {
  const chosen = axis.kind === 'missing' ? undefined : axis.asList().items();
  const negative = chosen?.find((item) => item.number() < 0);
  if (negative) {
    call.report('silent', `silently ignores the negative axis ${negative.number()}`, {
      operands: [],
      advice: 'Count the axis from the front.',
      repairs: [suggestFromFront(call, x, negative)],
    });
  }
  const shape = x.shape();
  const axes = chosen?.map((item) => item.number());
  const absent = axes?.find((index) => index >= shape.length);
  if (absent !== undefined) call.report('silent', `silently ignores axis ${absent}, which is not there`);
  return shape.filter((size, index) => {
    if ((axes && !axes.includes(index)) || differs(size, 1)) return true;
    return size === 1 ? false : call.giveUp(`${call.name} drops an axis only if its size is 1`);
  });
};

const unsqueeze: ShapeRule = (_call, x, axis) => {
  const index = axis.or(0).number();
  return insertAxis(x.shape(), index);
};

const flatten: ShapeRule = (call, x, start, end) => {
  const [from, to] = [start.or(0).number(), end.or(-1).number()];
  if (from === 0 && to === -1 && isOpen(x.anyShape())) return [countOf(x)];
  const shape = promote(x.shape(), 1);
  const advice = 'Transformers.js would silently give another shape.';
  const [first, last] = call.amend(
    () => [resolveAxis(from, shape.length), resolveAxis(to, shape.length)] as const,
    () => ({ advice }),
  );
  if (first > last) call.fail('axis', `cannot merge from axis ${first} back to axis ${last}`, { advice });
  return shape.toSpliced(first, last - first + 1, product(shape.slice(first, last + 1)));
};

const view: ShapeRule = (call, x) => {
  const target = readSizes(call, spreadArguments(call, 'shape'));
  const shape = x.anyShape();
  return call.amend(
    () => reshape(isOpen(shape) ? [countOf(x)] : x.shape(), target, call.facts),
    () => ({ operands: [] }),
  );
};

function repeated(shape: Shape, counts: Shape): Shape {
  const rank = Math.max(shape.length, counts.length);
  const times = promote(requireSizes(counts), rank);
  return promote(shape, rank).map((size, axis) => multiply(size, times[axis]!));
}

function readCounts(call: Call): Shape {
  // An array of one count works by accident, as JavaScript turns `[2]` into 2.
  const list = call.args[1];
  if (list?.kind === 'array' && !differs(list.length(), 1)) call.giveUp(`${call.name} was given an array`);
  return readSizes(call, spreadArguments(call, 'shape'));
}

const repeat: ShapeRule = (call, x) => {
  const counts = readCounts(call);
  const shape = x.shape();
  if (counts.length < shape.length) {
    call.fail('rank', `needs a count for each axis, and has counts for ${countOfAxes(counts.length)}`, {
      advice: 'Use tile to repeat only the last axes.',
    });
  }
  return repeated(shape, counts);
};

const tile: ShapeRule = (call, x) => {
  const counts = readCounts(call);
  return repeated(x.shape(), counts);
};

const reshapeIsView = op((call, _x, dims) => {
  const { ts, node } = call;
  const callee = ts.isCallExpression(node) ? node.expression : node;
  if (isProbed(ts, callee)) return undefined;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : undefined;
  const spread = dims.kind === 'array' ? suggestWrap('Spread the sizes.', dims, '...', '') : undefined;
  const rewrites = name && [
    { kind: 'replace', node: name, text: 'view' } as const,
    ...(spread ? [spread.rewrite] : []),
  ];
  return call.fail('operator', 'is no method of a Transformers.js tensor', {
    operands: [],
    advice: 'Use view, with the sizes as separate arguments.',
    repairs: [suggestion('Use view.', rewrites && { kind: 'all', rewrites })],
  });
});

export const layout: Ops = {
  reshape: reshapeIsView,
  squeeze: derive(squeeze),
  squeeze_: inPlace(squeeze),
  unsqueeze: derive(unsqueeze),
  unsqueeze_: inPlace(unsqueeze),
  flatten: derive(flatten),
  flatten_: inPlace(flatten),
  view: derive(view, { variadic: true }),
  repeat: derive(repeat, { variadic: true }),
  tile: derive(tile, { variadic: true }),
};
