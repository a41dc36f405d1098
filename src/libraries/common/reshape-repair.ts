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

function freesByHand(ts: typeof TS, node: TS.Node): boolean {
  const frees = ts.isIdentifier(node)
    ? /dispose/i.test(node.text)
    : ts.isVariableDeclarationList(node) && (node.flags & ts.NodeFlags.Using) !== 0;
  return frees || ts.forEachChild(node, (child) => freesByHand(ts, child)) === true;
}

/** Whether the flat tensor, which has no name, would keep memory that the code can free today. */
function leavesHandle({ ts, node, library, inScope }: Call): boolean {
  if (!library.spelling.viewsHoldMemory || inScope) return false;
  const { parent } = outermost(ts, node);
  const isNameless = ts.isPropertyAccessExpression(parent) && parent.name.text !== 'dispose';
  const repeats = ts.findAncestor(
    node,
    (outer) => ts.isFunctionLike(outer) || ts.isClassLike(outer) || ts.isIterationStatement(outer, false),
  );
  return !isNameless && (repeats !== undefined || freesByHand(ts, node.getSourceFile()));
}

/**
 * Builds one axis from the data's real length, and then reshapes, which counts.
 * @param foreign The constructor is of no modelled library: it may need a shape, and its `reshape` may do anything.
 * @param throws The length is wrong, so the repaired code throws before memory matters.
 */
export function reshapeRepair(
  call: Call,
  shapeArg: Arg,
  { foreign, throws }: { readonly foreign: boolean | undefined; readonly throws: boolean },
): Repair | undefined {
  const { ts, node } = call;
  if (!shapeArg.node || !ts.isCallExpression(node) || node.arguments.some(ts.isSpreadElement)) return undefined;
  const shape = outermost(ts, shapeArg.node);
  const flat = (foreign ? withLengthAsShape : withoutShape)(ts, node, shape);
  if (!flat) return undefined;
  const parts = [...flat.parts, '.reshape(', { argument: shape }, ')'];
  const keepsMeaning = !node.typeArguments && flat.later.every((later) => canSwap(ts, shape, later));
  const safe = keepsMeaning && !foreign && (throws || !leavesHandle(call));
  return fix('Build one axis from the data, then reshape.', { kind: 'rebuild', node, parts }, safe);
}
