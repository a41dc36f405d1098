// Writes to an object's fields that are not spelled `object.name = ...`.
import type TS from 'typescript';
import { indexOf, referencesOf } from './binder.js';
import { calleeName, isWriteTarget, memberName, outermost } from './nodes.js';

export interface IndirectWrite {
  readonly node: TS.Node;
  /** Undefined if it may be of any field. */
  readonly name: string | undefined;
}

/** How far an object is followed through variables and the parameters of its file's functions. */
const MAX_ALIAS_DEPTH = 2;

/** Whether `use` is the `object` of `object[key]`. */
export function hasComputedKey(ts: typeof TS, use: TS.Node): boolean {
  const { parent } = use;
  return (
    ts.isElementAccessExpression(parent) &&
    parent.expression === use &&
    !ts.isStringLiteralLike(parent.argumentExpression)
  );
}

/** The fields that a call may write in its first argument. */
function namesWrittenBy(ts: typeof TS, call: TS.CallExpression): (string | undefined)[] {
  const [, ...others] = call.arguments;
  // `gui.add(this, 'size')` names the field that it will write.
  if (others[0] && ts.isStringLiteralLike(others[0])) return [others[0].text];
  const callee = calleeName(ts, call.expression);
  if (callee !== 'assign') return callee === 'defineProperty' ? [undefined] : [];
  return others.flatMap((source) =>
    ts.isObjectLiteralExpression(source) ? source.properties.map(({ name }) => memberName(ts, name)) : [undefined],
  );
}

/** Those to the object that `given` evaluates to. */
export function indirectWritesTo(ts: typeof TS, given: TS.Node, depth: number = 0): IndirectWrite[] {
  const node = outermost(ts, given);
  const { parent } = node;
  if (hasComputedKey(ts, node)) return isWriteTarget(ts, parent) ? [{ node, name: undefined }] : [];
  if (!ts.isVariableDeclaration(parent) && !ts.isCallExpression(parent)) return [];
  const { bindings } = indexOf(ts, node.getSourceFile());
  // Each counts as made at `node`, so that a helper which a constructor calls is part of the construction.
  const through = (alias: TS.Node | undefined): IndirectWrite[] =>
    (depth < MAX_ALIAS_DEPTH ? referencesOf(ts, alias) : [])
      .flatMap((use) => indirectWritesTo(ts, use, depth + 1))
      .map(({ name }) => ({ node, name }));
  if (ts.isVariableDeclaration(parent)) return through(parent.name);
  const position = parent.arguments.indexOf(node as TS.Expression);
  const declaration = bindings.get(parent.expression)?.name.parent;
  const callee = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  const direct = position === 0 ? namesWrittenBy(ts, parent).map((name) => ({ node, name })) : [];
  return ts.isFunctionLike(callee) ? direct.concat(through(callee.parameters[position]?.name)) : direct;
}

export function mayWrite(write: IndirectWrite, name: string): boolean {
  return write.name === undefined || write.name === name;
}
