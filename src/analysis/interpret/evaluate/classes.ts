import type TS from 'typescript';
import { HOST } from '../../contract/host.js';
import { escape } from '../../domain/state/escape.js';
import { present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { makeObject, setField } from '../../domain/values/objects.js';
import { classChain } from '../../domain/values/scopes.js';
import type { ClassValue, ObjectValue, Scope, Value } from '../../contract/value.js';
import { LIBRARY_BASE } from '../../graph/places.js';
import { type ClassNode, isClassNode } from '../../syntax/class-index.js';
import { hasBody } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import type { Arguments } from '../ops/run-op.js';
import { canFollow, shouldFollow } from '../policy.js';
import { disturbAliasedFields } from '../sharing/interference.js';
import { type Application, apply, callUnknown } from './calls.js';
import { evaluate } from './expressions.js';
import { argumentsOfAnyCall, bindParameters, inFrame, runBody } from './functions.js';
import { evaluateEnum, evaluateName } from './literals.js';
import { homeAt, selfAt } from './self.js';
import { readName } from './variables.js';

export function classValue(m: Machine, node: ClassNode, scope: Scope): ClassValue {
  const { base } = m.project.classes.indexOf(node);
  return { kind: 'class', node, scope, base: base && present(m.inScope(scope, () => evaluate(m, base))) };
}

/** A function that has methods on its prototype, or fills in `this`, is a class. */
export function functionValue(m: Machine, node: TS.FunctionLikeDeclaration, scope: Scope): Value {
  return isClassNode(m.ts, node) ? classValue(m, node, scope) : { kind: 'closure', node, scope };
}

/** The value of a function, class or enum. */
export function evaluateDeclaration(m: Machine, node: TS.Node): Value {
  const { ts, scope } = m;
  if (hasBody(ts, node)) return functionValue(m, node, scope);
  if (ts.isEnumDeclaration(node)) return evaluateEnum(m, node);
  return ts.isClassLike(node) ? classValue(m, node, scope) : unknown('namespaces are not modelled');
}

function initialise(m: Machine, self: ObjectValue, target: TS.Node, name: string | undefined, value: Value): void {
  m.probe?.wrote(target, value);
  if (name === undefined) escape(m, value);
  else setField(m, self, name, value);
}

function initialiseFields(m: Machine, home: ClassValue, self: ObjectValue): void {
  const { ts } = m;
  const fields = [...m.project.classes.indexOf(home.node).declarations.values()];
  for (const { name } of fields.filter(ts.isParameter))
    initialise(m, self, name, (name as TS.Identifier).text, readName(m, name as TS.Identifier));
  for (const field of fields.filter(ts.isPropertyDeclaration)) {
    const name = evaluateName(m, field.name);
    const value = m.inScope(m.newScope(field, home.scope, { self, home }), () => evaluate(m, field.initializer!));
    m.watcher?.bound(field.name, value);
    initialise(m, self, field.name, name, value);
  }
}

/** A host's constructor gives the fields that it sets, and a library's the object that the instance also is. */
function constructNative(m: Machine, base: Value, self: ObjectValue, application: Application): void {
  const made = apply(m, base, application);
  if (made.kind === 'instance') initialise(m, self, application.site, LIBRARY_BASE, made);
  else if (made.kind === 'object' && base.kind === 'native' && base.library === HOST)
    for (const [name, value] of made.cell.content.fields) setField(m, self, name, value);
  escape(m, self);
}

function constructBase(m: Machine, home: ClassValue, self: ObjectValue, application: Application): void {
  const { base } = home;
  if (!base) return;
  m.budget.noteArguments(application);
  m.probe?.called(application.site, base, application);
  if (base.kind === 'class' && canFollow(m, base.node))
    inFrame(m, base.node, application, () => runConstructor(m, base, self, application));
  else if (base.kind === 'native' && base.op) constructNative(m, base, self, application);
  else callUnknown(m, base, { ...application, self });
}

/** Without arguments, the constructor's parameters are those of any call. */
function runConstructor(m: Machine, home: ClassValue, self: ObjectValue, given: Arguments | undefined): void {
  const node = m.project.classes.indexOf(home.node).construct;
  const { base } = home;
  m.inScope(m.newScope(node ?? home.node, home.scope, { self, home }), () => {
    if (node) bindParameters(m, node, given);
    else if (!given && base?.kind === 'class')
      inFrame(m, base.node, { args: [], site: home.node }, () => runConstructor(m, base, self, undefined));
    else
      constructBase(m, home, self, { ...(given ?? argumentsOfAnyCall(m, home.node)), site: m.frame.site ?? home.node });
    if (!node || !base) initialiseFields(m, home, self);
    if (!node || !m.live) return;
    const result = runBody(m, node);
    if (result.kind === 'undefined' || result === self) return;
    // It returned another object in place of this one.
    for (const value of self.cell.content.fields.values()) escape(m, value);
    m.store.write(self.cell, { fields: new Map(), open: true, escaped: true });
  });
}

export function callSuper(m: Machine, application: Application): Value {
  const [home, self] = [homeAt(m, m.scope), selfAt(m, m.scope)];
  if (!home || self.kind !== 'object' || self.symbolic) return callUnknown(m, undefined, application);
  constructBase(m, home, self, application);
  initialiseFields(m, home, self);
  return UNDEFINED;
}

function instantiate(m: Machine, owner: ClassValue, run: (self: ObjectValue) => void): ObjectValue {
  const self = makeObject(
    m,
    { fields: new Map(), open: classChain(owner).at(-1)!.base !== undefined },
    { class: owner },
  );
  m.underConstruction.push(self);
  run(self);
  m.underConstruction.pop();
  return self;
}

export function construct(m: Machine, owner: ClassValue, application: Application): Value {
  m.budget.noteArguments(application);
  m.probe?.called(application.site, owner, application);
  if (!m.live || owner.node.getSourceFile().isDeclarationFile || !shouldFollow(m, owner.node, application))
    return callUnknown(m, owner, application);
  return instantiate(m, owner, (self) =>
    inFrame(m, owner.node, application, () => runConstructor(m, owner, self, application)),
  );
}

/** An instance as any call of its constructor leaves it. */
export function constructAlone(m: Machine, owner: ClassValue): ObjectValue {
  return instantiate(m, owner, (self) => {
    self.mayBeSubclass = true;
    runConstructor(m, owner, self, undefined);
    if (m.purpose === 'values') disturbAliasedFields(m, self);
  });
}
