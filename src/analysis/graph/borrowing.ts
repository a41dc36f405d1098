// Whether code can do more with a tensor than read it, as far as its text shows.
import type TS from 'typescript';
import { type Library, ownMember } from '../contract/library.js';
import type { Ownership } from '../contract/ownership.js';
import { memoised } from '../memo.js';
import { indexOf, referencesOf } from '../syntax/binder.js';
import { importsOf } from '../syntax/imports.js';
import {
  type Access,
  accessedName,
  calleeName,
  contains,
  type Invocation,
  isAccess,
  isCallee,
  isDeclared,
  isInvocation,
  isWriteTarget,
  memberName,
  outermost,
  runtimeParameters,
  unwrap,
} from '../syntax/nodes.js';
import { onlyReads } from './builtin-effects.js';
import type { Place } from './place.js';
import type { Project } from './project.js';
import { mentionsWithin } from '../syntax/file-index.js';

const MAX_CALLS = 3;

function mayOwn({ takes, gives, runs }: Ownership): boolean {
  const isPassedOn = gives === 'argument' || gives === 'new-or-argument' || runs !== undefined;
  return isPassedOn || takes === 'frees' || takes === 'keeps' || takes === 'references' || takes === 'holds';
}

/** Whether an op of this name, as a function or as the member of a tensor or another object, may do more than borrow. */
function isOwning({ lifetimes }: Library, name: string, on: 'namespace' | 'tensor' | 'any'): boolean {
  const ops = lifetimes?.ops ?? {};
  const own = (on === 'namespace' ? undefined : ownMember(ops, `#${name}`)) ?? ownMember(ops, name);
  const others = on === 'any' ? Object.entries(ops).filter(([key]) => key.endsWith(`#${name}`)) : [];
  return (own !== undefined && mayOwn(own)) || others.some(([, ownership]) => mayOwn(ownership));
}

const methodNamesOf = memoised((file: TS.SourceFile, ts: typeof TS) => {
  const members = indexOf(ts, file).units.map((unit) => (ts.isExpression(unit) ? unit.parent : unit));
  return new Set(
    members.flatMap((one) =>
      ts.isClassElement(one) || ts.isObjectLiteralElement(one) ? [memberName(ts, one.name)] : [],
    ),
  );
});

/** Whether a class or an object of the application has a method of this name. */
function mayBeOwnMethod({ ts, globals }: Project, call: Invocation, name: string): boolean {
  return globals
    .filesAround(call.getSourceFile())
    .some((file) => file.text.includes(name) && methodNamesOf(file, ts).has(name));
}

/** Whether a method of this name is that of a package which the project uses, and which only borrows. */
export function isPackageBorrower(project: Project, { lifetimes }: Library, call: Invocation, name: string): boolean {
  const { ts, globals, pages } = project;
  const prefixes = Object.entries(lifetimes?.borrowers ?? {}).flatMap(([prefix, methods]) =>
    methods.test(name) ? prefix : [],
  );
  if (prefixes.length === 0 || !isAccess(ts, unwrap(ts, call.expression)) || mayBeOwnMethod(project, call, name))
    return false;
  const sources = [
    ...globals.filesAround(call.getSourceFile()).flatMap((file) => importsOf(file, ts).names),
    ...pages.of(call.getSourceFile()).flatMap(({ scripts }) => scripts.flatMap(({ src }) => src ?? [])),
  ];
  return sources.some((source) => prefixes.some((prefix) => source.includes(prefix)));
}

class Borrowing {
  private readonly ts: typeof TS;

  constructor(
    private readonly project: Project,
    private readonly library: Library,
    private readonly isDone: ((call: Invocation) => boolean) | undefined,
  ) {
    this.ts = project.ts;
  }

  ofName(use: TS.Node, depth: number): boolean {
    const { ts, project } = this;
    if (isDeclared(ts, use) || isWriteTarget(ts, use)) return true;
    const declared = this.isDone && indexOf(ts, use.getSourceFile()).bindings.get(use)?.name;
    const isPutOff = declared && project.callees.runningUnitOf(declared) !== project.callees.runningUnitOf(use);
    return !isPutOff && this.ofValue(use, depth);
  }

  private ofValue(given: TS.Node, depth: number): boolean {
    const { ts } = this;
    const node = outermost(ts, given);
    const { parent } = node;
    if (isAccess(ts, parent)) return parent.expression !== node || this.ofMember(parent, depth);
    if (isInvocation(ts, parent))
      return parent.expression !== node && this.ofArgument(parent, node, depth) && this.isDone?.(parent) !== false;
    if (ts.isArrayLiteralExpression(parent)) return this.ofValue(parent, depth);
    if (ts.isConditionalExpression(parent)) return parent.condition === node || this.ofValue(parent, depth);
    if (ts.isBinaryExpression(parent)) {
      const operator = ts.tokenToString(parent.operatorToken.kind)!;
      return /^(&&|\|\||\?\?)$/.test(operator) ? this.ofValue(parent, depth) : /^([!=]==?|instanceof)$/.test(operator);
    }
    return (
      ts.isIfStatement(parent) ||
      ts.isPrefixUnaryExpression(parent) ||
      ts.isTypeOfExpression(parent) ||
      ts.isTemplateSpan(parent) ||
      ts.isExpressionStatement(parent)
    );
  }

  private ofMember(access: Access, depth: number): boolean {
    const { ts, library } = this;
    const name = accessedName(ts, access) ?? '';
    const user = outermost(ts, access);
    if (isWriteTarget(ts, user)) return true;
    if (isOwning(library, name, 'tensor')) return false;
    if (!isCallee(ts, user))
      return (
        !!ownMember(library.tensor.properties, name) ||
        library.lifetimes?.isFreed === name ||
        this.ofValue(access, depth)
      );
    // A list of tensors has some of a tensor's methods.
    return !!ownMember(library.tensor.methods, name) && (!(name in Array.prototype) || name === 'toString');
  }

  private ofArgument(call: Invocation, argument: TS.Node, depth: number): boolean {
    const { ts, project, library } = this;
    const name = calleeName(ts, call.expression) ?? '';
    const functions = project.callees.functionsCalledBy(call.expression);
    if (functions) {
      const index = call.arguments!.indexOf(argument as TS.Expression);
      const isAligned = depth < MAX_CALLS && !call.arguments!.some(ts.isSpreadElement);
      return isAligned && functions.every((fn) => this.ofParameter(runtimeParameters(ts, fn)[index], depth + 1));
    }
    const callee = project.callees.denotationOf(call.expression);
    if (callee?.kind === 'global') return onlyReads(callee.path);
    if (callee) return callee.kind === 'library' && !isOwning(library, name, 'namespace');
    const isKnown =
      ownMember(library.tensor.methods, name) ??
      Object.keys(library.lifetimes?.ops ?? {}).some((key) => key.endsWith(`#${name}`));
    const isOp = (isKnown || library.modelCalls?.includes(name)) && isAccess(ts, unwrap(ts, call.expression));
    if (!isOp) return isPackageBorrower(project, library, call, name);
    // The receiver may be a set, a list, or an object of the project's.
    const mayBeOther =
      name in Array.prototype || (name in Set.prototype && indexOf(ts, call.getSourceFile()).unbound.has('Set'));
    return !mayBeOther && !isOwning(library, name, 'any') && !mayBeOwnMethod(project, call, name);
  }

  private ofParameter(parameter: TS.ParameterDeclaration | undefined, depth: number): boolean {
    const { ts } = this;
    if (!parameter || !ts.isIdentifier(parameter.name) || parameter.dotDotDotToken) return false;
    return (
      !ts.isParameterPropertyDeclaration(parameter, parameter.parent) &&
      referencesOf(ts, parameter.name).every((use) => this.ofName(use, depth))
    );
  }
}

/**
 * Whether this use of a tensor, or of what holds one, neither frees it nor gives it another name.
 * With `isDone`, which says whether a call is over when it returns, the use must also be over with its statement.
 */
export function onlyBorrows(
  project: Project,
  library: Library,
  use: TS.Node,
  isDone?: (call: Invocation) => boolean,
): boolean {
  return new Borrowing(project, library, isDone).ofName(use, 0);
}

/** Whether all the program's uses of a place only borrow the tensors in it. */
export function isBorrowedByAll(project: Project, library: Library, place: Place): boolean {
  const { uses, holders, outside } = place.users();
  return (
    outside.length + project.flows.ofHolders(holders).length === 0 &&
    uses.every((use) => onlyBorrows(project, library, use))
  );
}

/** The call that a use is the receiver or an argument of, or an item of one. */
function consumerOf(ts: typeof TS, use: TS.Node): Invocation | undefined {
  const { parent } = outermost(ts, use);
  if (ts.isArrayLiteralExpression(parent)) return consumerOf(ts, parent);
  const call = isAccess(ts, parent) ? parent.parent : parent;
  return isInvocation(ts, call) && (call === parent || call.expression === parent) ? call : undefined;
}

/** Whether this use gives a tensor to the library's function or method that frees it. */
export function onlyFrees({ ts, callees }: Project, { lifetimes }: Library, use: TS.Node): boolean {
  const call = consumerOf(ts, use);
  if (!call || ownMember(lifetimes!.ops, calleeName(ts, call.expression) ?? '')?.takes !== 'frees') return false;
  return contains(call.expression, use) || callees.denotationOf(call.expression)?.kind === 'library';
}

/**
 * For the tensor that `origin` makes as a module's constant, whether others may share its data. Undefined if it is no
 * such constant, or if a use may keep it or add a reference to it.
 */
export function constantHandling(project: Project, library: Library, origin: TS.Node): 'alone' | 'shares' | undefined {
  const { ts, places } = project;
  const { ops, reference } = library.lifetimes!;
  const { parent } = outermost(ts, origin);
  const index = indexOf(ts, origin.getSourceFile());
  const binding = ts.isVariableDeclaration(parent) ? index.bindings.get(parent.name) : undefined;
  if (!binding || binding.writes.length > 0 || !ts.isSourceFile(binding.block)) return undefined;
  const { uses, holders, outside } = places.variable(binding).users();
  const isReference = (node: TS.Node): boolean => isAccess(ts, node) && accessedName(ts, node) === reference;
  const isPlain = (use: TS.Node): boolean =>
    onlyFrees(project, library, use) || onlyBorrows(project, library, isReference(use.parent) ? use.parent : use);
  const hasReferences = mentionsWithin(index, origin).some(
    ({ member }) => member !== undefined && member === reference,
  );
  if (hasReferences || holders.length + outside.length > 0 || !uses.every(isPlain)) return undefined;
  const computes = (call: TS.Node | undefined): boolean => {
    const name = (call && isInvocation(ts, call) && calleeName(ts, call.expression)) || '';
    const { gives, takes } = ownMember(ops, name) ?? {};
    return (
      !call ||
      gives === 'new' ||
      takes === 'frees' ||
      ownMember(library.tensor.methods, name)?.options.role === 'read-back'
    );
  };
  return [origin, ...uses.map((use) => consumerOf(ts, use))].every(computes) ? 'alone' : 'shares';
}
