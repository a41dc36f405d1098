import type TS from 'typescript';
import { type Arg, type Call, outermost, type Part, type Repair, unwrap } from '../../analysis/index.js';
import { fix } from './repairs.js';
import { canSwap, hasEffects } from './evaluation-order.js';

function commaSeparated(items: readonly (readonly Part[])[]): Part[] {
  return items.flatMap((item, index) => (index > 0 ? [', ', ...item] : item));
}

function kept(nodes: readonly TS.Node[]): Part[][] {
  return nodes.map((argument) => [{ argument }]);
}

function construction(node: TS.CallExpression, args: readonly (readonly Part[])[]): Part[] {
  return [{ argument: node.expression }, node.questionDotToken ? '?.(' : '(', ...commaSeparated(args), ')'];
}

/** The call with no shape, and what was evaluated after the shape. */
interface FlatCall {
  readonly parts: Part[];
  readonly later: readonly TS.Node[];
}

function withoutShape(ts: typeof TS, node: TS.CallExpression, shape: TS.Node): FlatCall | undefined {
  const [data, second, ...rest] = node.arguments;
  if (!data || !second) return undefined;
  if (second === shape) return { parts: construction(node, kept([data, ...rest])), later: rest };
  if (!ts.isObjectLiteralExpression(second) || shape.parent.parent !== second) return undefined;
  const { properties } = second;
  // A spread may hold a shape of its own, which would then take effect.
  if (properties.some(ts.isSpreadAssignment)) return undefined;
  const others = properties.filter((property) => property !== shape.parent);
  const options = others.length > 0 ? [['{ ', ...commaSeparated(kept(others)), ' }']] : [];
  const later = [...others.filter(({ pos }) => pos > shape.pos), ...rest];
  return { parts: construction(node, [...kept([data]), ...options, ...kept(rest)]), later };
}

function withLengthAsShape(ts: typeof TS, node: TS.CallExpression, shape: TS.Node): FlatCall | undefined {
  const [data, second, ...later] = node.arguments;
  if (!data || second !== shape) return undefined;
  const source = unwrap(ts, data);
  const withLength = (...length: Part[]): FlatCall => ({
    parts: construction(node, [...kept([data]), ['[', ...length, ']'], ...kept(later)]),
    later,
  });
  if (ts.isArrayLiteralExpression(source) && !source.elements.some(ts.isSpreadElement))
    return withLength(String(source.elements.length));
  const isNamed = ts.isIdentifier(source) || ts.isPropertyAccessExpression(source);
  if (isNamed && !hasEffects(ts, data)) return withLength({ receiver: data }, '.length');
  // A function names the data, so that it is evaluated once. What moves into it must not notice.
  const moved = [node.expression, ...later];
  if (ts.isOptionalChain(node) || moved.some((part) => hasEffects(ts, part))) return undefined;
  let name = 'data';
  while (moved.some((part) => part.getText().includes(name))) name = `_${name}`;
  const inner = construction(node, [[name], [`[${name}.length]`], ...kept(later)]);
  return { parts: [`((${name}) => `, ...inner, ')(', { argument: data }, ')'], later };
}

/**
 * Builds one axis from the data's real length, and then reshapes, which counts.
 * @param needsShape The constructor cannot be called without a shape.
 */
export function reshapeRepair(call: Call, shapeArg: Arg, needsShape: boolean): Repair | undefined {
  const { ts, node } = call;
  if (!shapeArg.node || !ts.isCallExpression(node) || node.arguments.some(ts.isSpreadElement)) return undefined;
  const shape = outermost(ts, shapeArg.node);
  const flat = (needsShape ? withLengthAsShape : withoutShape)(ts, node, shape);
  if (!flat) return undefined;
  const parts = [...flat.parts, '.reshape(', { argument: shape }, ')'];
  const safe = !node.typeArguments && flat.later.every((later) => canSwap(ts, shape, later));
  return fix('Build one axis from the data, then reshape.', { kind: 'rebuild', node, parts }, safe);
}
