import type TS from 'typescript';
import { callBuiltin } from '../builtins/globals.js';
import { callValueMethod } from '../builtins/methods.js';
import { type Op, ownMember } from '../../contract/library.js';
import type { Machine } from '../machine.js';
import { type Arguments, type Operand, runOp } from '../ops/run-op.js';
import {
  type Access,
  accessedName,
  calleeName,
  type Invocation,
  isAccess,
  isInlineCallback,
  outermost,
  unwrap,
} from '../../syntax/nodes.js';
import { builtinMethod } from '../../graph/builtin-effects.js';
import { isCommonMethod } from '../../graph/vocabulary.js';
import { escape, isMutable } from '../../domain/state/escape.js';
import { fork, presuming } from '../../domain/state/paths.js';
import { concatStates, heldValues } from '../../domain/values/arrays.js';
import { boolean, isNullish, optional, present, promise, UNDEFINED, unknown } from '../../domain/values/make.js';
import { loseField } from '../../domain/values/objects.js';
import { certainTensor } from '../../domain/values/tensors.js';
import type { UnknownValue, Value } from '../../contract/value.js';
import { noteCheck } from './branches.js';
import { disturbGiven, interfere, lendAt } from '../sharing/interference.js';
import { MODULE_INTEROP } from '../../syntax/imports.js';
import { updateField } from './updates.js';
import { callSuper, construct } from './classes.js';
import { hasField } from './comparisons.js';
import { declaredMethod } from './declared-methods.js';
import { evaluate } from './expressions.js';
import { callClosure } from './functions.js';
import { iterate } from './iteration.js';
import { evaluateList } from './literals.js';
import { libraryBase, membersOf, readAccess } from './members.js';
import { loadModule } from './modules.js';
import { tryHost } from './natives.js';
import { HOST } from '../../contract/host.js';
import { hostMethod } from '../../graph/hosts.js';
import { typedNamespace, typedTensor, typeMayTell } from './typed.js';

export interface Application extends Arguments {
  readonly self?: Value;
  readonly site: TS.Node;
  /** The site calls it again and again, and waits for none of the calls. */
  readonly repeats?: boolean;
}

export function valuesOf({ args, rest }: Arguments): Value[] {
  const values = args.map(({ value }) => value);
  return rest ? values.concat(heldValues(rest)) : values;
}

export function describeCall(m: Machine, site: TS.Node): string {
  const name =
    m.ts.isCallExpression(site) || m.ts.isNewExpression(site) ? calleeName(m.ts, site.expression) : undefined;
  return `it comes from ${name ? `${name}()` : 'a call'}, which is not followed`;
}

/** `spyOn(loader, 'load')` replaces what an instance that has merely escaped would keep. */
function loseNamedMember(m: Machine, owner: Value | undefined, name: Value | undefined): void {
  if (owner?.kind === 'object' && owner.class && name?.kind === 'string' && name.value) loseField(m, owner, name.value);
}

export function notePassed({ recorder }: Machine, values: readonly Value[], site: TS.Node): void {
  if (recorder) for (let index = 0; index < values.length; index++) recorder.parameters.passedOn(values[index]!, site);
}

/** Whether a call that is not modelled is known to run none of the program's code before it returns. */
function isInert(
  m: Machine,
  callee: Value | undefined,
  { self, site }: Application,
  values: readonly Value[],
): boolean {
  const { ts, project } = m;
  const isOfLibrary = self?.kind === 'tensor' || (self?.kind === 'native' && self.library !== HOST);
  if (isOfLibrary || callee?.kind === 'builtin')
    return !values.some((value) => value.kind !== 'array' && value.kind !== 'tensor' && isMutable(value));
  return (
    self !== undefined &&
    ts.isCallExpression(site) &&
    project.hosts.inertMethods.has(calleeName(ts, site.expression) ?? '')
  );
}

/** An unknown receiver is an input, unless it only serves to look a named value up in, as a set or a pattern does. */
function noteOpaque({ ts, guards }: Machine, { self, args, site }: Application): void {
  if (self?.kind !== 'unknown') return guards.computedFrom(args);
  const looksUp = ts.isCallExpression(site) && builtinMethod(calleeName(ts, site.expression))?.looksUp;
  if (looksUp) guards.computedOnlyFrom(args.filter(({ node }) => !node || !ts.isLiteralExpression(node)));
}

/** A call of code that is not followed: it may keep and change whatever it gets. */
export function callUnknown(m: Machine, callee: Value | undefined, application: Application): Value {
  const owned = m.lifetimes?.called(application);
  if (owned) return owned;
  const { self, site } = application;
  const values = valuesOf(application);
  const runsCode = !isInert(m, callee, application, values);
  notePassed(m, values, site);
  loseNamedMember(m, values[0], values[1]);
  noteOpaque(m, application);
  if (callee && m.sharing.given.includes(callee)) disturbGiven(m);
  if (callee) escape(m, callee);
  if (self) escape(m, self);
  for (let index = 0; index < values.length; index++) escape(m, values[index]!);
  if (runsCode) interfere(m);
  return unknown(describeCall(m, site));
}

function callHost(m: Machine, op: Op, name: string, { site: node, args, rest }: Application): Value | undefined {
  const result = tryHost(m, { op, name, node, args, rest });
  m.sharing.hasMetPersistent ||= op.options.flow?.persists === true;
  // A declaration makes places of the names that it gives to such a result.
  if (result && op.options.flow?.persists && !m.ts.isVariableDeclaration(outermost(m.ts, node).parent)) {
    lendAt(m, result, node);
    interfere(m);
  }
  return result;
}

function handedOn(m: Machine, callee: TS.Node, application: Application): Application {
  const { environment, frame } = m;
  return environment.handOn && frame.inRoot && !isInlineCallback(m.ts, callee)
    ? environment.handOn(application)
    : application;
}

/** Whether the run is about what a promise is resolved with, and this call resolves it. That changes nothing. */
function isResolution({ ts, project, probe, frame }: Machine, site: TS.Node): boolean {
  const declaration = probe && ts.isCallExpression(site) && frame.index.bindings.get(site.expression)?.name.parent;
  return !!declaration && ts.isParameter(declaration) && probe.solves(project.places.resolution(declaration));
}

export function apply(m: Machine, given: Value, application: Application): Value {
  const callee = present(given);
  if (m.live) m.probe?.called(application.site, callee, application);
  if (!m.live) return unknown('it is never reached');
  if (callee.kind === 'closure') return callClosure(m, callee, handedOn(m, callee.node, application));
  if (callee.kind === 'unknown' && isResolution(m, application.site)) return UNDEFINED;
  if (callee.kind === 'native' && callee.op) {
    const { args, rest, site: node } = application;
    if (callee.library === HOST)
      return callHost(m, callee.op, callee.name, application) ?? callUnknown(m, callee, application);
    return runOp(m, {
      library: callee.library,
      op: callee.op,
      name: callee.name,
      node,
      args,
      rest,
      receiver: undefined,
    });
  }
  return (
    (callee.kind === 'builtin' ? callBuiltin(m, callee.path, application) : undefined) ??
    callUnknown(m, callee, application)
  );
}

function evaluateArguments(m: Machine, site: Invocation, self?: Value): Application {
  const { ts } = m;
  const nodes = site.arguments ?? ([] as readonly TS.Expression[]);
  if (!nodes.some(ts.isSpreadElement))
    return { site, self, args: nodes.map((node) => ({ value: evaluate(m, node), node })), rest: undefined };
  const args: Operand[] = [];
  for (const [index, node] of nodes.entries()) {
    if (!ts.isSpreadElement(node)) {
      args.push({ value: evaluate(m, node), node });
      continue;
    }
    const list = iterate(m, evaluate(m, node.expression), node.expression);
    if (!list.items)
      return { site, self, args, rest: concatStates(m, [list, ...evaluateList(m, nodes.slice(index + 1))]) };
    args.push(...list.items.map((value) => ({ value })));
  }
  return { site, self, args, rest: undefined };
}

/** The tensor that an unknown receiver is, if its type or its earlier use can tell. Types are asked for sparingly. */
function identifyReceiver(
  m: Machine,
  value: UnknownValue,
  name: string,
  node: TS.Expression,
  { args }: Arguments,
): Value {
  if (!m.project.vocabulary.methods.has(name)) return value;
  const isCommon = isCommonMethod(name);
  const hasShapedArgument = args.some((arg) => ['tensor', 'array'].includes(certainTensor(arg.value).kind));
  // A loader's `expectShape([rows, columns])` is where a model's sizes begin.
  const givesSizes = hasShapedArgument && !isCommon;
  if (!givesSizes && !m.frame.inRoot && (m.budget.isSpeculative || !m.budget.hasTensors)) return value;
  if ((isCommon && !m.budget.hasTensors) || !m.project.reach.hasTensorMethod(m.file, name)) return value;
  const operand = value.views?.tensor;
  if (
    operand &&
    ownMember(operand.library.tensor.methods, name) &&
    !(name in Float32Array.prototype || name in Array.prototype)
  )
    return operand;
  // `list.slice(1)` is far more common than the same on a tensor, where nothing would be learned from it.
  if (isCommon && !operand && !hasShapedArgument && !typeMayTell(m, name)) return value;
  return typedTensor(m, value, node, !isCommon || hasShapedArgument) ?? value;
}

/** An unknown value with the name of a library's namespace may be one by its type. */
function orNamespace(m: Machine, value: Value, node: TS.Expression): Value {
  const mayBe = value.kind === 'unknown' && m.project.vocabulary.namespaces.has(calleeName(m.ts, node) ?? '');
  return (mayBe ? typedNamespace(m, node) : undefined) ?? value;
}

function callMethod(m: Machine, owner: Value, access: Access, site: TS.CallExpression): Value {
  const name = accessedName(m.ts, access);
  let self = orNamespace(m, certainTensor(owner), access.expression);
  const { kind } = self;
  if (kind === 'object' && name === 'hasOwnProperty' && site.arguments.length === 1)
    return boolean(hasField(m, self, evaluate(m, site.arguments[0]!)));
  const hasMembers =
    kind === 'native' ||
    kind === 'builtin' ||
    kind === 'module' ||
    kind === 'class' ||
    (self.kind === 'object' && !self.isMap);
  if (self.kind === 'object' && self.class && name !== undefined) {
    const updated = updateField(m, self, name, () => evaluateArguments(m, site));
    if (updated) return updated;
    self = libraryBase(m, self, name, access) ?? self;
  }
  if ((hasMembers && self.kind !== 'instance') || (name === undefined && kind !== 'tensor' && kind !== 'instance'))
    return callWith(m, readAccess(m, self, access), site, self);

  const application = evaluateArguments(m, site, self);
  const method = self.kind === 'unknown' ? declaredMethod(m, access.expression, name!) : undefined;
  if (method) return apply(m, method, application);
  if (self.kind === 'unknown') self = identifyReceiver(m, self, name!, access.expression, application);
  if (self.kind === 'unknown' && m.project.vocabulary.modelCalls.has(name!)) m.recorder?.metUnknownModel();
  if (self.kind !== 'tensor' && self.kind !== 'instance')
    return (
      (m.live ? callValueMethod(m, self, name!, application) : undefined) ?? callWritten(m, undefined, application)
    );
  const { args, rest } = application;
  const op = ownMember(membersOf(self).methods, name ?? '');
  const receiver = { value: self, node: access.expression };
  const opSite =
    op && m.live ? { library: self.library, op, name: name!, node: site, args, rest, receiver } : undefined;
  const result = opSite && (self.library === HOST ? tryHost(m, opSite) : runOp(m, opSite));
  if (result) return result;
  m.recorder?.parameters.passedOn(self, site);
  m.guards.computedFrom([receiver, ...args]);
  return callUnknown(m, undefined, { site, self, args, rest });
}

/** Lets each library look at a call that is none of its own. */
function showToLibraries(m: Machine, { args, site }: Application, name: string): void {
  // A file whose own text has a call that they look for is analysed by force.
  if (m.purpose === 'values' || !(m.frame.inRoot ? m.purpose === 'everything' : !m.unsure)) return;
  for (const library of m.project.libraries) {
    if (library.foreignCall) runOp(m, { library, op: library.foreignCall, name, node: site, args, foreign: true });
  }
}

function callHostMethod(m: Machine, name: string, { self, site: node, args, rest }: Application): Value | undefined {
  const op = hostMethod(m.project.hosts, name);
  const callee = unwrap(m.ts, (node as Invocation).expression);
  const receiver = {
    value: self ?? unknown('it has no receiver'),
    node: isAccess(m.ts, callee) ? callee.expression : undefined,
  };
  return op && tryHost(m, { op, name, node, args, rest, receiver });
}

/** Makes a call as the source writes it. Without a callee, it is a method that nothing is known of. */
function callWritten(m: Machine, callee: Value | undefined, application: Application): Value {
  const kind = callee?.kind ?? 'unknown';
  if (m.live && kind !== 'native' && kind !== 'builtin') {
    const name = calleeName(m.ts, (application.site as Invocation).expression) ?? '';
    const second = application.args[1]?.value.kind;
    if (second === 'array' || (second === 'unknown' && m.frame.inRoot)) showToLibraries(m, application, name);
    const result = kind === 'unknown' ? callHostMethod(m, name, application) : undefined;
    if (result) return result;
  }
  if (callee) return apply(m, callee, application);
  m.probe?.called(application.site, undefined, application);
  return callUnknown(m, undefined, application);
}

function callWith(m: Machine, callee: Value, site: TS.CallExpression, self?: Value): Value {
  if (!site.questionDotToken) return callWritten(m, callee, evaluateArguments(m, site, self));
  const call = (): Value => callWritten(m, callee, evaluateArguments(m, site, self));
  return isNullish(callee) ? UNDEFINED : callee.kind === 'optional' ? fork(m, [call, () => UNDEFINED]) : call();
}

const CHECKING_NAME = /assert|ensure|invariant|^check|^expect|^validate|^verify/i;

function evaluateInvocation(m: Machine, node: TS.CallExpression, name: string): Value {
  const { ts } = m;
  const callee = unwrap(ts, node.expression);
  if (callee.kind === ts.SyntaxKind.ImportKeyword) return promise(loadModule(m, node.arguments[0]));
  if (callee.kind === ts.SyntaxKind.SuperKeyword) return callSuper(m, evaluateArguments(m, node));
  if (name === 'require' && ts.isIdentifier(callee)) return loadModule(m, node.arguments[0]);
  if (name[0] === '_' && MODULE_INTEROP.test(name) && node.arguments[0]) return evaluate(m, node.arguments[0]);
  if (!isAccess(ts, callee)) return callWith(m, evaluate(m, callee), node);

  const owner = evaluate(m, callee.expression);
  if (!ts.isOptionalChain(callee)) return callMethod(m, owner, callee, node);
  if (isNullish(owner)) return UNDEFINED;
  if (owner.kind !== 'optional') return callMethod(m, owner, callee, node);
  const call = (): Value => callMethod(m, owner, callee, node);
  // Another name for a list or an object must see that the call may not be made.
  const isData = owner.value.kind === 'array' || owner.value.kind === 'object';
  return isData ? fork(m, [() => presuming(m, call), () => UNDEFINED]) : optional(call());
}

export function evaluateCall(m: Machine, node: TS.CallExpression): Value {
  const { recorder } = m;
  const name = calleeName(m.ts, node.expression) ?? '';
  if (!recorder || !CHECKING_NAME.test(name)) return evaluateInvocation(m, node, name);
  // Whether or not it can be followed, a function with such a name is the author's check of what it is given.
  const since = recorder.parameters.position;
  const result = recorder.parameters.whileChecking(() => evaluateInvocation(m, node, name));
  noteCheck(m, undefined, true, since);
  return result;
}

export function evaluateNew(m: Machine, node: TS.NewExpression): Value {
  const { ts } = m;
  const target = unwrap(ts, node.expression);
  let callee = present(evaluate(m, target));
  if (callee.kind === 'unknown' && isAccess(ts, target)) {
    const namespace = orNamespace(m, callee, target.expression);
    if (namespace !== callee) callee = readAccess(m, namespace, target);
  }
  const application = evaluateArguments(m, node);
  if (callee.kind === 'class' && m.live) return construct(m, callee, handedOn(m, callee.node, application));
  return callee.kind === 'closure' ? callUnknown(m, callee, application) : apply(m, callee, application);
}
