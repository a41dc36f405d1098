// Follows a value through code that is not run, and gives up the parts of it that this code could change.
import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import { ARRAY_MUTATORS } from '../builtins/array-mutators.js';
import { NON_RETAINING_BUILTINS } from '../builtins/globals.js';
import { hostMethod } from '../../graph/hosts.js';
import { ownMember } from '../../contract/library.js';
import type { Machine } from '../machine.js';
import { indexOf } from '../../syntax/binder.js';
import { classIndexOf } from '../../syntax/class-index.js';
import { isModuleExports } from '../../syntax/exports.js';
import { mentionsWithin } from '../../syntax/file-index.js';
import {
  type Access,
  accessedName,
  calleeName,
  containerOf,
  hasBody,
  type Invocation,
  isAccess,
  isInvocation,
  isWrapper,
  isWriteTarget,
  memberName,
  outermost,
  runtimeParameters,
  unwrap,
} from '../../syntax/nodes.js';
import { escape, hasEscaped, isMutable } from '../../domain/state/escape.js';
import { heldValues, listOf } from '../../domain/values/arrays.js';
import { awaited, present } from '../../domain/values/make.js';
import { loseField, makeObject, recordOf } from '../../domain/values/objects.js';
import type { ObjectValue, Value } from '../../domain/values/value.js';
import { declaredCallee, fieldAccesses, mayBeOp } from './declared-callee.js';
import { classChain } from './fields.js';
import { distrustPlaceholders } from './placeholders.js';

/** Aliases of aliases are followed this far. */
const MAX_DEPTH = 24;
const COPYING_BUILTIN = /^(Object\.(assign|values)|Array\.from|Promise\.all)$/;
const READING_METHOD = /^(includes|indexOf|lastIndexOf|has|join|toString|keys|log|hasOwnProperty)$/;

function childrenOf(value: Value, name?: string): readonly Value[] {
  if (value.kind === 'object') {
    const { fields } = value.cell.content;
    return name === undefined ? [...fields.values()] : fields.has(name) ? [fields.get(name)!] : [];
  }
  if (value.kind !== 'array' || name === 'length') return [];
  return heldValues(value.cell.content);
}

export function canLoseMore(given: Value): boolean {
  const value = present(awaited(given));
  if (value.kind === 'closure' || value.kind === 'class') return !value.escaped && !value.scope.detached;
  // What an escaped object keeps has been weighed against the whole file already.
  return value.kind !== 'unknown' && isMutable(value) && !hasEscaped(value);
}

function hasAccessor({ ts }: Machine, object: ObjectValue, name: string): boolean {
  const classes = object.class ? classChain(object.class) : [];
  return classes.some(({ node }) => classIndexOf(node, ts).members.get(name)?.some(ts.isAccessor));
}

/** The method of an object literal does to it what it does to `this`. */
export function selvesIn({ ts }: Machine, member: Value): TS.Node[] {
  if (member.kind !== 'closure' || ts.isArrowFunction(member.node)) return [];
  const mentions = mentionsWithin(indexOf(ts, member.node.getSourceFile()), member.node);
  return mentions.filter(({ kind }) => kind === 'this').map(({ node }) => node);
}

class Tainter {
  private readonly ts: typeof TS;
  readonly seen = new Map<Value, Set<TS.Node>>();
  private depth = 0;
  private visits = 0;

  constructor(private readonly m: Machine) {
    this.ts = m.ts;
  }

  /** `node` evaluates to `value`. */
  follow(given: Value, node: TS.Node): void {
    const value = present(awaited(given));
    if (!canLoseMore(value) || this.seen.get(value)?.has(node)) return;
    this.seen.set(value, (this.seen.get(value) ?? new Set<TS.Node>()).add(node));
    if (
      !('cell' in value) ||
      this.depth > MAX_DEPTH ||
      this.visits++ > (this.m.overBudget ? BUDGETS.aliasUses / 20 : BUDGETS.aliasUses)
    )
      return escape(this.m, value);
    this.m.spend(1);
    this.depth++;
    this.followParent(value, node, node.parent);
    this.depth--;
  }

  private followParent(value: Value, node: TS.Node, parent: TS.Node): void {
    const { ts, m } = this;
    if (isWrapper(ts, parent) || ts.isAwaitExpression(parent)) return this.follow(value, parent);
    if (isAccess(ts, parent)) return parent.expression === node ? this.followAccess(value, parent) : undefined;
    if (isInvocation(ts, parent))
      return this.followArgument(value, parent, parent.arguments?.indexOf(node as TS.Expression) ?? -1);
    if (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent))
      return this.followPattern(value, parent.name);
    if (ts.isBinaryExpression(parent)) return this.followOperand(value, node, parent);
    if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : this.follow(value, parent);
    if (ts.isArrayLiteralExpression(parent)) return this.follow(listOf(m, [value]), parent);
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
      return this.follow(recordOf(m, { [memberName(ts, parent.name) ?? '']: value }), parent.parent);
    }
    if (ts.isSpreadAssignment(parent)) return this.follow(this.copy(value), parent.parent);
    if (ts.isSpreadElement(parent)) {
      if (ts.isArrayLiteralExpression(parent.parent)) return this.follow(this.copy(value), parent.parent);
      return childrenOf(value).forEach((child) => escape(m, child));
    }
    if (ts.isForOfStatement(parent)) {
      if (!ts.isVariableDeclarationList(parent.initializer))
        return childrenOf(value).forEach((child) => escape(m, child));
      const { name } = parent.initializer.declarations[0]!;
      const entry = (child: Value): Value => (value.kind === 'object' ? listOf(m, [child]) : child);
      return childrenOf(value).forEach((child) => this.followPattern(entry(child), name));
    }
    if (ts.isExportSpecifier(parent) || ts.isExportAssignment(parent)) return this.followExport(value);
    if (ts.isPropertyDeclaration(parent)) return this.followField(value, memberName(ts, parent.name), parent);
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent))
      return this.followResult(value, containerOf(ts, node));
    if (ts.isYieldExpression(parent) || ts.isThrowStatement(parent) || ts.isJsxExpression(parent)) escape(m, value);
  }

  private followExport(value: Value): void {
    distrustPlaceholders(this.m, value, (owner, use) => this.follow(owner, use));
  }

  private copy(value: Value): Value {
    return value.kind === 'object' ? makeObject(this.m, value.cell.content) : listOf(this.m, childrenOf(value));
  }

  private followResult(value: Value, fn: TS.Node): void {
    if (this.ts.isGetAccessor(fn)) this.followField(value, memberName(this.ts, fn.name), fn);
    else escape(this.m, value);
  }

  private followOperand(value: Value, node: TS.Node, parent: TS.BinaryExpression): void {
    const { ts } = this;
    const { SyntaxKind: Kind } = ts;
    const { kind } = parent.operatorToken;
    if ([Kind.BarBarToken, Kind.QuestionQuestionToken, Kind.AmpersandAmpersandToken, Kind.CommaToken].includes(kind))
      return this.follow(value, parent);
    if (kind < Kind.FirstAssignment || kind > Kind.LastAssignment || parent.left === node) return;
    this.follow(value, parent);
    const target = unwrap(ts, parent.left);
    if (ts.isIdentifier(target)) return this.followPattern(value, target);
    if (isModuleExports(ts, target) || (isAccess(ts, target) && isModuleExports(ts, target.expression)))
      return this.followExport(value);
    const isOwnField = isAccess(ts, target) && target.expression.kind === Kind.ThisKeyword;
    this.followField(value, isOwnField ? accessedName(ts, target) : undefined, target);
  }

  private followField(value: Value, name: string | undefined, place: TS.Node): void {
    if (name === undefined) return escape(this.m, value);
    for (const access of fieldAccesses(this.m, place.getSourceFile(), name)) this.followUse(value, access);
  }

  private followUse(value: Value, use: TS.Node): void {
    if (!isWriteTarget(this.ts, use)) this.follow(value, use);
  }

  private followPattern(value: Value, pattern: TS.BindingName): void {
    const { ts } = this;
    if (ts.isIdentifier(pattern)) {
      const binding = indexOf(ts, pattern.getSourceFile()).bindings.get(pattern);
      const { parent } = pattern;
      if (ts.isParameter(parent) && ts.isParameterPropertyDeclaration(parent, parent.parent))
        this.followField(value, pattern.text, pattern);
      return binding ? binding.references.forEach((use) => this.followUse(value, use)) : escape(this.m, value);
    }
    for (const element of pattern.elements) {
      if (ts.isOmittedExpression(element)) continue;
      const name = ts.isObjectBindingPattern(pattern)
        ? memberName(ts, element.propertyName ?? element.name)
        : undefined;
      for (const child of element.dotDotDotToken ? [this.copy(value)] : childrenOf(value, name))
        this.followPattern(present(child), element.name);
    }
  }

  private followAccess(value: Value, access: Access): void {
    const { ts, m } = this;
    const name = accessedName(ts, access);
    if (value.kind === 'object' && name !== undefined && hasAccessor(m, value, name)) return escape(m, value);
    const setter = value.kind === 'instance' ? ownMember(value.type.setters ?? {}, name ?? '') : undefined;
    if (setter && !setter.options.mutates && isWriteTarget(ts, access)) return;
    if (isWriteTarget(ts, access))
      return value.kind === 'object' && name !== undefined ? loseField(m, value, name, access) : escape(m, value);
    const { parent } = outermost(ts, access);
    if (ts.isCallExpression(parent) && unwrap(ts, parent.expression) === access)
      return this.followMethod(value, name ?? '', parent);
    for (const child of childrenOf(value, name)) this.follow(child, access);
  }

  private followMethod(value: Value, name: string, call: TS.CallExpression): void {
    const { m } = this;
    // A promise is followed as the value that it holds.
    if (name === 'then') return escape(m, value);
    if (value.kind === 'tensor' || value.kind === 'instance') {
      const method = ownMember((value.kind === 'tensor' ? value.library.tensor : value.type).methods, name);
      const mutates = method?.options.mutates;
      if (typeof mutates === 'function' && value.kind === 'instance') {
        const { content } = value.cell;
        if (content.state !== undefined)
          m.store.write(value.cell, { ...content, state: mutates(content.state as never) });
      } else if (!method || mutates) escape(m, value);
      // An in-place method returns its receiver.
      else if (value.kind === 'tensor') this.follow(value, call);
    } else if (value.kind === 'array' && !ownMember(ARRAY_MUTATORS, name)) {
      this.followItems(value, name, call);
    } else if (value.kind === 'object' && value.isMap && name === 'get') {
      for (const child of childrenOf(value)) this.follow(child, call);
    } else if (value.kind !== 'object' || value.class || !READING_METHOD.test(name)) {
      const [member] = value.kind === 'object' ? childrenOf(value, name) : [];
      const isKnown =
        member && member.kind !== 'unknown' && member.kind !== 'optional' && !(value.kind === 'object' && value.class);
      escape(m, isKnown ? member : value);
      if (isKnown) for (const self of selvesIn(m, member)) this.follow(value, self);
    }
  }

  /** A method that leaves its array alone still hands the items to its callback and its result. */
  private followItems(array: Value, name: string, call: Invocation, position: number = 0): void {
    const given = call.arguments?.[position];
    const callback = given && unwrap(this.ts, given);
    const whole =
      callback && hasBody(this.ts, callback) ? callback.parameters[name.startsWith('reduce') ? 3 : 2] : undefined;
    if (whole) this.followPattern(array, whole.name);
    const items = childrenOf(array).filter((item) => canLoseMore(item));
    if (items.length === 0 || READING_METHOD.test(name)) return;
    for (const item of items) {
      if (name === 'at' || name.startsWith('find')) this.follow(item, call);
      if (!callback || /^(at|slice|concat|flat)$/.test(name)) continue;
      const parameters = hasBody(this.ts, callback) ? callback.parameters.slice(0, 2) : undefined;
      if (parameters) parameters.forEach((parameter) => this.followPattern(item, parameter.name));
      else escape(this.m, item);
    }
    if (/^(slice|concat|filter|values|to\w+)$/.test(name)) this.follow(this.copy(array), call);
    else if (/^(flat|entries)$/.test(name)) items.forEach((item) => escape(this.m, item));
  }

  private followArgument(value: Value, call: Invocation, position: number): void {
    const { ts, m } = this;
    const callee = position < 0 ? undefined : declaredCallee(m, call.expression);
    if (callee?.kind === 'library') return;
    if (callee?.kind === 'builtin') {
      if (callee.path === 'Object.freeze' || callee.path === 'Promise.resolve') return this.follow(value, call);
      if (callee.path === 'Object.assign' && position === 0) return escape(m, value);
      if (callee.path === 'Object.assign' && !ts.isObjectLiteralExpression(call.arguments![0]!))
        return childrenOf(value).forEach((child) => escape(m, child));
      if (callee.path === 'Array.from' && position === 0) this.followItems(value, 'map', call, 1);
      if (callee.path === 'Object.entries')
        return this.follow(
          listOf(
            m,
            childrenOf(value).map((child) => listOf(m, [child])),
          ),
          call,
        );
      if (COPYING_BUILTIN.test(callee.path))
        return this.follow(callee.path === 'Object.assign' ? this.copy(value) : listOf(m, childrenOf(value)), call);
      if (NON_RETAINING_BUILTINS.test(callee.path)) return;
    }
    if (callee?.kind === 'function' && !call.arguments!.slice(0, position).some(ts.isSpreadElement)) {
      const parameter = runtimeParameters(ts, callee.node)[position];
      if (parameter && !parameter.dotDotDotToken) return this.followPattern(value, parameter.name);
    }
    const method = !callee && isAccess(ts, unwrap(ts, call.expression)) ? calleeName(ts, call.expression) : undefined;
    // A list of numbers given to something called `reshape` or `concat` is read, not kept.
    const isFlat = value.kind === 'array' && !childrenOf(value).some(isMutable);
    if (
      !method ||
      !(READING_METHOD.test(method) || hostMethod(m.project.hosts, method) || (isFlat && mayBeOp(m, call, method)))
    )
      escape(m, value);
  }
}

/** The places that each value was followed to. */
type Trail = ReadonlyMap<Value, ReadonlySet<TS.Node>>;

/** Gives up whatever the code around `use`, which evaluates to `value`, could change in it. */
export function taint(m: Machine, value: Value, use: TS.Node): Trail | undefined {
  if (!canLoseMore(value)) return undefined;
  const tainter = new Tainter(m);
  tainter.follow(value, use);
  return tainter.seen;
}

export function taintByUses(m: Machine, value: Value, uses: readonly TS.Node[]): void {
  for (const use of uses) if (!isWriteTarget(m.ts, use)) taint(m, value, use);
}
