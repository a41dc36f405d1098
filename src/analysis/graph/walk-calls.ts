// Where a value goes that is given to a call, or to a JSX element.
import type TS from 'typescript';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import type { FileIndex } from '../syntax/file-index.js';
import {
  type Access,
  calleeName,
  type Invocation,
  isAccess,
  isIntrinsicTag,
  memberName,
  unwrap,
} from '../syntax/nodes.js';
import { storeAt } from './stores.js';
import { builtinFunction, builtinMethod, onlyReads } from './builtin-effects.js';
import { ANY } from './effects.js';
import { kept, type Link, select, type Walk, wrapped, yielded } from './walk.js';

function followAssign(walk: Walk, call: Invocation, position: number | undefined, link: Link): void {
  const { ts } = walk;
  const [target, ...sources] = call.arguments!;
  const own = position === 0 ? link : yielded(link, 'copy')[0];
  walk.follow(call, own);
  if (position !== 0) return own && !ts.isObjectLiteralExpression(target!) ? walk.store(target!, own, call) : undefined;
  const keys = sources.flatMap((source) =>
    ts.isObjectLiteralExpression(source) ? source.properties.map(({ name }) => memberName(ts, name) ?? ANY) : ANY,
  );
  if (link.wrap.length === 0) for (const key of keys) walk.emit('write', call, select(link, key));
}

/** Gives whether the function is one of those that are known. */
function followIntoBuiltin(
  walk: Walk,
  call: Invocation,
  path: string,
  position: number | undefined,
  link: Link,
): boolean {
  if (path === 'Object.assign') return (followAssign(walk, call, position, link), true);
  const gives = builtinFunction(path);
  if (!gives && !onlyReads(path)) return false;
  if (!gives || position !== 0) return (walk.emit('lend', call, link), true);
  for (const result of yielded(link, gives)) walk.follow(call, result);
  if (path === 'Array.from') walk.passToCallback(call.arguments![1], 0, select(link, ANY));
  return true;
}

/** A set's `add` keeps what it gets, and the project's own methods may share a name with a tensor's. */
function mayBeOwnMethod({ ts, project }: Walk, { expression }: Invocation, name: string): boolean {
  const receiver = project.callees.denotationOf((unwrap(ts, expression) as Access).expression);
  return receiver?.kind === 'made' || methodNamesOf(indexOf(ts, expression.getSourceFile()), ts).has(name);
}

const methodNamesOf = memoised(({ units, unbound }: FileIndex, ts: typeof TS) => {
  const names = new Set(units.filter(ts.isMethodDeclaration).map(({ name }) => memberName(ts, name)));
  return unbound.has('Set') ? names.add('add') : names;
});

/** `[].concat.apply([], rows)` and `Array.prototype.slice.call(row)` give a new list of what they get. */
function isBorrowedCopy({ ts }: Walk, { expression }: Access): boolean {
  return isAccess(ts, expression) && /^(\[\]|Array\.prototype)\.(concat|slice)$/.test(expression.getText());
}

/** The same for a method, on a receiver that is none of the project's objects. */
function followIntoMethod(walk: Walk, call: Invocation, position: number | undefined, link: Link): boolean {
  const { ts, project } = walk;
  const callee = unwrap(ts, call.expression);
  if (!isAccess(ts, callee)) return false;
  const name = calleeName(ts, callee);
  if (storeAt(project, callee.expression)) return false;
  if (isBorrowedCopy(walk, callee) && name !== 'bind') {
    for (const result of [wrapped(link, ANY), ...yielded(link, 'flattened')]) walk.follow(call, result);
    return (walk.emit('lend', call, link), true);
  }
  const method = builtinMethod(name);
  if (method?.stores === 'receiver') walk.store(callee.expression, wrapped(link, ANY)!, call);
  else if (method?.stores) {
    for (const result of [link, wrapped(link, ANY)]) walk.follow(call, result);
    if (method.passes && position === 1) walk.passToCallback(call.arguments![0], 0, link);
  }
  const isOp = name !== undefined && project.vocabulary.allMethods.has(name) && !mayBeOwnMethod(walk, call, name);
  if (method || isOp) walk.emit('lend', call, link);
  return method !== undefined || isOp;
}

export function followArgument(walk: Walk, call: Invocation, argument: TS.Node, link: Link): void {
  const { ts, project } = walk;
  const { callees } = project;
  const args = call.arguments!;
  const index = args.indexOf(argument as TS.Expression);
  const position = args.slice(0, index + 1).some(ts.isSpreadElement) ? undefined : index;
  const functions = callees.functionsCalledBy(call.expression);
  if (functions) return functions.forEach((fn) => walk.passTo(fn, position, link));

  const callee = callees.denotationOf(call.expression);
  if (callee?.kind === 'setter') return walk.wrapIn(callee.node, callee.op.options.flow!, link);
  const op = callees.hostOpOf(call);
  if (op || callee?.kind === 'library') {
    if (op?.options.flow?.handsOn) return walk.emit('escape', call, link);
    const flow = position === 0 ? op?.options.flow : undefined;
    if (flow?.store) return walk.emit('escape', call, link);
    if (flow?.unwraps) return walk.follow(call, flow.unwraps.reduce(select, link));
    if (flow) walk.wrapIn(call, flow, link);
    return flow?.wraps && !flow.runs ? undefined : walk.emit('lend', call, link);
  }
  if (callee?.kind === 'global' && followIntoBuiltin(walk, call, callee.path, position, link)) return;
  if (!followIntoMethod(walk, call, position, link)) walk.emit('escape', call, link);
  // `spyOn(loader, 'load')` and `gui.add(this, 'size')` name the member that they will write.
  const next = args[index + 1];
  const isDefinition = /^(defineProperty|defineProperties|setPrototypeOf)$/.test(calleeName(ts, call.expression) ?? '');
  const key = next && ts.isStringLiteralLike(next) ? next.text : isDefinition ? ANY : undefined;
  if (key !== undefined && link.wrap.length === 0 && !builtinMethod(calleeName(ts, call.expression))?.gives)
    walk.emit('write', call, kept(select(link, key)));
}

/** An element calls its component with one object of its attributes. */
export function followAttribute(walk: Walk, node: TS.JsxExpression | TS.JsxSpreadAttribute, link: Link): void {
  const { ts, project } = walk;
  const { parent } = node;
  const attributes = ts.isJsxSpreadAttribute(node)
    ? node.parent
    : ts.isJsxAttribute(parent)
      ? parent.parent
      : undefined;
  const element = attributes?.parent ?? (ts.isJsxElement(parent) ? parent.openingElement : undefined);
  const name = ts.isJsxAttribute(parent) ? parent.name.getText() : 'children';
  const props = kept(ts.isJsxSpreadAttribute(node) ? yielded(link, 'copy')[0] : wrapped(link, name));
  const tag = element && !isIntrinsicTag(ts, element.tagName) ? (element.tagName as TS.Expression) : undefined;
  if (!props) return;
  const functions = tag && project.callees.functionsCalledBy(tag);
  const isComponent = functions?.every((fn) => !ts.isConstructorDeclaration(fn)) === true;
  if (isComponent) return functions.forEach((fn) => walk.passTo(fn, 0, props));
  const owner = tag && ts.isPropertyAccessExpression(tag) ? tag.expression : tag;
  const made = owner && project.callees.denotationOf(owner);
  if (made?.kind === 'class' && owner === tag)
    return project.hosts.propsFields.forEach((field) => walk.putInMember(made.node, field, false, props));
  if (made?.kind === 'made' && made.op?.options.flow?.slot?.attribute) return walk.follow(made.node, props);
  walk.emit('escape', node, link);
}
