import type TS from 'typescript';
import { globalValue } from '../builtins/globals.js';
import { handOut } from '../effects/handouts.js';
import { taintFromNowOn } from '../effects/later-uses.js';
import type { Machine } from '../machine.js';
import type { Binding } from '../../syntax/file-index.js';
import { mainModule } from '../../graph/specifiers.js';
import { escape } from '../../domain/state/escape.js';
import { VARIABLE } from '../../domain/state/join.js';
import { present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { nameValue } from '../../domain/values/numbers.js';
import type { Scope, Value, Variable } from '../../domain/values/value.js';
import { declaredValue, givingWrites } from './declarations.js';
import { hostGlobal, libraryValue } from './natives.js';

/** The run of the function or file that a binding lives in. */
export function scopeOf(from: Scope, binding: Binding): Scope | undefined {
  let scope: Scope | undefined = from;
  while (scope && scope.node !== binding.container) scope = scope.parent;
  return scope;
}

/** A function, or a `var`, exists before its declaration runs. */
function hoist(m: Machine, owner: Scope, binding: Binding): Variable | undefined {
  const { ts } = m;
  const node = binding.name.parent;
  const isFunction = ts.isFunctionDeclaration(node) || ts.isFunctionExpression(node);
  if (!isFunction && !binding.isVar) return undefined;
  const unset = ts.isBinaryExpression(node) ? readGlobal(m, binding.text) : UNDEFINED;
  const value: Value = isFunction ? { kind: 'closure', node, scope: owner } : unset;
  owner.variables.set(binding, m.store.cell(VARIABLE, { value, epoch: m.epoch }, owner.birth));
  return owner.variables.get(binding);
}

function findVariable(m: Machine, from: Scope, binding: Binding): Variable | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const variable = scope.variables.get(binding);
    if (variable) return variable;
    if (scope.node === binding.container) return scope.detached ? m.overlay?.get(binding) : hoist(m, scope, binding);
  }
  return undefined;
}

/** What a variable of a running scope holds, without working anything out. */
export function peekVariable(m: Machine, from: Scope, binding: Binding): Value | undefined {
  return findVariable(m, from, binding)?.content.value;
}

export function overlayVariable(m: Machine, binding: Binding, value: Value, epoch: number = m.epoch): Variable {
  const variable = m.store.cell(VARIABLE, { value, epoch }, 0);
  (m.overlay ??= new Map()).set(binding, variable);
  return variable;
}

function reassigned({ text }: Binding): Value {
  return unknown(`${text} is reassigned elsewhere`, text);
}

/** Whether code that was not followed may write a variable. */
function isShared(m: Machine, binding: Binding, variable: Variable): boolean {
  if ((binding.writes.length === 0 && !binding.isVar) || variable.content.epoch === Infinity) return false;
  const owner = scopeOf(m.scope, binding);
  if (owner?.shared?.has(binding)) return true;
  return m.overlay?.get(binding) === variable && givingWrites(m.ts, binding).length !== 1;
}

export function readGlobal(m: Machine, name: string, node?: TS.Node): Value {
  const library = m.project.globalOf(name, m.scope.node.getSourceFile());
  if (library) return libraryValue(mainModule(library));
  if (name === 'arguments') for (const { value } of m.frame.args) escape(m, value);
  return hostGlobal(m, name, node) ?? globalValue(name) ?? unknown(`${name} is not declared in this file`, name);
}

function readBinding(m: Machine, binding: Binding): Value {
  const { ts } = m;
  const variable = findVariable(m, m.scope, binding);
  if (variable) {
    if (variable.content.epoch !== m.epoch && isShared(m, binding, variable)) forgetVariable(m, binding);
    return variable.content.value;
  }
  const { parent } = binding.name;
  const isLexical = ts.isVariableDeclaration(parent) || ts.isBindingElement(parent);
  const isDetached = scopeOf(m.scope, binding)?.detached;
  const known = isLexical && !isDetached ? undefined : m.session.workedOut(binding);
  if (known) return known;
  if (binding.isAmbient) return readGlobal(m, binding.text);
  if (isLexical && !isDetached) return unknown(`${binding.text} is not set yet`);
  return declaredValue(m, binding) ?? overlayVariable(m, binding, reassigned(binding)).content.value;
}

export function readName(m: Machine, node: TS.Identifier): Value {
  const binding = m.frame.index.bindings.get(node);
  if (!binding) return readGlobal(m, node.text, node);
  const value = readBinding(m, binding);
  // Other scripts may write an undeclared name too. They seldom replace a model, but counters and lists are shared.
  const isImplicit = binding.isVar && m.ts.isBinaryExpression(binding.name.parent);
  if (!isImplicit || ['tensor', 'instance', 'native', 'closure', 'unknown'].includes(present(value).kind)) return value;
  const isFresh = findVariable(m, m.scope, binding)?.content.epoch === m.epoch;
  if (isFresh) return value;
  escape(m, value);
  return reassigned(binding);
}

function noteBound(m: Machine, binding: Binding, value: Value): void {
  nameValue(m, value, binding.name);
  const uses = scopeOf(m.scope, binding)?.exposed?.get(binding);
  if (uses) for (const use of uses) taintFromNowOn(m, value, use);
}

function writeBinding(m: Machine, binding: Binding, value: Value, write?: TS.Node): void {
  const variable =
    findVariable(m, m.scope, binding) ??
    (scopeOf(m.scope, binding)?.detached
      ? overlayVariable(m, binding, declaredValue(m, binding) ?? reassigned(binding))
      : undefined);
  if (!variable) return escape(m, value);
  m.store.write(variable, { value, epoch: m.epoch });
  noteBound(m, binding, value);
  if (write && m.overlay?.get(binding) === variable) handOut(m, value, write, binding.references);
}

export function forgetVariable(m: Machine, binding: Binding): void {
  const old = peekVariable(m, m.scope, binding);
  writeBinding(m, binding, reassigned(binding));
  if (old) escape(m, old);
}

export function writeName(m: Machine, node: TS.Identifier, value: Value): void {
  const binding = m.frame.index.bindings.get(node);
  if (binding && !binding.isAmbient) writeBinding(m, binding, value, node);
  else escape(m, value);
}

export function declareName(m: Machine, node: TS.Identifier, value: Value): void {
  const binding = m.frame.index.bindings.get(node);
  if (!binding) return;
  m.watcher?.bound(node, value);
  // A `var` may also declare a parameter again.
  if (
    binding.isVar ||
    (binding.name !== node && binding.block === binding.container && peekVariable(m, m.scope, binding))
  )
    return writeBinding(m, binding, value);
  m.scope.variables.set(binding, m.store.cell(VARIABLE, { value, epoch: m.epoch }));
  noteBound(m, binding, value);
}
