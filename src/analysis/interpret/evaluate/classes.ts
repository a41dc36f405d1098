import type TS from 'typescript';
import { classChain } from '../effects/fields.js';
import type { Machine } from '../machine.js';
import type { Arguments } from '../ops/run-op.js';
import { classIndexOf } from '../../syntax/class-index.js';
import { hasBody, isStatic } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import { present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { makeObject, setField } from '../../domain/values/objects.js';
import type { ClassValue, ObjectValue, Value } from '../../domain/values/value.js';
import { type Application, callUnknown } from './calls.js';
import { evaluate } from './expressions.js';
import { bindParameters, canFollow, inFrame, noteArguments, runBody } from './functions.js';
import { evaluateEnum, evaluateName } from './literals.js';
import { homeAt, selfAt } from './self.js';
import { readName } from './variables.js';
import { worthFollowing } from './worth-following.js';

/** The value of a function, class or enum. */
export function evaluateDeclaration(m: Machine, node: TS.Node): Value {
  const { ts, scope } = m;
  if (hasBody(ts, node)) return { kind: 'closure', node, scope };
  if (ts.isEnumDeclaration(node)) return evaluateEnum(m, node);
  if (!ts.isClassLike(node)) return unknown('namespaces are not modelled');
  const heritage = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  return { kind: 'class', node, scope, base: heritage && present(evaluate(m, heritage.expression)) };
}

function constructorOf(ts: typeof TS, { node }: ClassValue): TS.ConstructorDeclaration | undefined {
  const candidates = classIndexOf(node, ts).members.get('constructor');
  return candidates?.filter(ts.isConstructorDeclaration).find(({ body }) => body);
}

function initialiseFields(m: Machine, home: ClassValue, self: ObjectValue): void {
  const { ts } = m;
  for (const parameter of constructorOf(ts, home)?.parameters ?? []) {
    if (ts.isParameterPropertyDeclaration(parameter, parameter.parent))
      setField(m, self, parameter.name.text, readName(m, parameter.name));
  }
  for (const member of home.node.members) {
    if (!ts.isPropertyDeclaration(member) || !member.initializer || isStatic(ts, member)) continue;
    const name = evaluateName(m, member.name);
    const value = m.inScope(m.newScope(member, home.scope, { self, home }), () => evaluate(m, member.initializer!));
    m.watcher?.bound(member.name, value);
    if (name === undefined) escape(m, value);
    else setField(m, self, name, value);
  }
}

function constructBase(m: Machine, home: ClassValue, self: ObjectValue, application: Application): void {
  const { base } = home;
  noteArguments(m, application);
  if (base?.kind === 'class' && canFollow(m, base.node))
    inFrame(m, base.node, application, () => runConstructor(m, base, self, application));
  else if (base) callUnknown(m, base, { ...application, self });
}

/** Without arguments, the constructor's parameters are symbolic. */
function runConstructor(m: Machine, home: ClassValue, self: ObjectValue, given: Arguments | undefined): void {
  const node = constructorOf(m.ts, home);
  m.inScope(m.newScope(node ?? home.node, home.scope, { self, home }), () => {
    if (node) bindParameters(m, node, given);
    else if (!given && home.base?.kind === 'class')
      inFrame(m, home.base.node, { args: [], site: home.node }, () =>
        runConstructor(m, home.base as ClassValue, self, undefined),
      );
    else constructBase(m, home, self, { args: [], ...given, site: m.frame.site ?? home.node });
    if (!node || !home.base) initialiseFields(m, home, self);
    if (!node || !m.live || runBody(m, node).kind === 'undefined') return;
    // It returned another object in place of this one.
    escape(m, self);
    m.store.write(self.cell, { fields: new Map(), open: true, escaped: true });
  });
}

export function callSuper(m: Machine, application: Application): Value {
  const [home, self] = [homeAt(m, m.scope), selfAt(m, m.scope)];
  if (!home || self.kind !== 'object') return callUnknown(m, undefined, application);
  constructBase(m, home, self, application);
  initialiseFields(m, home, self);
  return UNDEFINED;
}

function instantiate(m: Machine, owner: ClassValue, run: (self: ObjectValue) => void): ObjectValue {
  const chain = classChain(owner);
  const open = chain.at(-1)!.base !== undefined || chain.some(({ node }) => classIndexOf(node, m.ts).isPatched);
  const self = makeObject(m, { fields: new Map(), open }, { class: owner });
  m.underConstruction.push(self);
  run(self);
  m.underConstruction.pop();
  return self;
}

export function construct(m: Machine, owner: ClassValue, application: Application): Value {
  const isDeclaredOnly = owner.node.getSourceFile().isDeclarationFile;
  noteArguments(m, application);
  if (isDeclaredOnly || !canFollow(m, owner.node) || !worthFollowing(m, owner.node, application))
    return callUnknown(m, owner, application);
  return instantiate(m, owner, (self) =>
    inFrame(m, owner.node, application, () => runConstructor(m, owner, self, application)),
  );
}

/** An instance as any call of its constructor leaves it, with only what no method can change. */
export function constructAlone(m: Machine, owner: ClassValue): Value {
  const self = instantiate(m, owner, (instance) => {
    instance.mayBeHeir = true;
    runConstructor(m, owner, instance, undefined);
  });
  escape(m, self);
  return self;
}
