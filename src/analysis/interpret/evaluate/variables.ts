import type TS from 'typescript';
import { escape } from '../../domain/state/escape.js';
import { VARIABLE } from '../../domain/state/join.js';
import { UNDEFINED, unknown } from '../../domain/values/make.js';
import { nameValue } from '../../domain/values/numbers.js';
import { detachedScope } from '../../domain/values/scopes.js';
import { staled, staleOf } from '../../domain/values/stale.js';
import type { Scope, Value, Variable } from '../../contract/value.js';
import { summaryOfEffects } from '../../graph/effects.js';
import { indexOf } from '../../syntax/binder.js';
import { lend } from '../sharing/interference.js';
import { mainModule } from '../../graph/specifiers.js';
import type { Binding } from '../../syntax/file-index.js';
import { globalValue } from '../builtins/globals.js';
import type { Machine } from '../machine.js';
import { readPlace, readVariable, sourceOf, viewOf, writePlace } from '../sharing/views.js';
import { functionValue } from './classes.js';
import { importedValue, ownExports } from './modules.js';
import { hostGlobal, libraryValue } from './natives.js';

/** The run of the function or file that a binding lives in. A file's top level runs only once. */
export function scopeOf(m: Machine, from: Scope, binding: Binding): Scope | undefined {
  const { container } = binding;
  if (container === m.topLevel?.node) return m.topLevel;
  let scope: Scope | undefined = from;
  while (scope && scope.node !== container) scope = scope.parent;
  return scope ?? (m.ts.isSourceFile(container) ? detachedScope(container, m.ts) : undefined);
}

function addVariable(m: Machine, scope: Scope, binding: Binding, value: Value, birth?: number): Variable {
  const variable = m.store.cell(VARIABLE, value, birth);
  scope.variables.set(binding, variable);
  m.probe?.declared(binding, variable);
  return variable;
}

function isFunction(ts: typeof TS, { name: { parent } }: Binding): boolean {
  return ts.isFunctionDeclaration(parent) || ts.isFunctionExpression(parent);
}

/** The variable that this run has for a binding, if it has one yet. A function, or a `var`, exists before its declaration runs. */
export function findVariable(m: Machine, from: Scope, binding: Binding): Variable | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const variable = scope.variables.get(binding);
    if (variable) return variable;
    if (scope.node === binding.container) break;
  }
  const owner = scopeOf(m, from, binding);
  if (!owner || owner.variables.has(binding)) return owner?.variables.get(binding);
  if (owner.detached)
    return m.sharing.views.size > 0 ? m.sharing.views.get(m.project.places.variable(binding)) : undefined;
  if (!isFunction(m.ts, binding))
    return binding.isVar && !binding.isAmbient ? addVariable(m, owner, binding, UNDEFINED, owner.birth) : undefined;
  return addVariable(
    m,
    owner,
    binding,
    functionValue(m, binding.name.parent as TS.FunctionDeclaration, owner),
    owner.birth,
  );
}

export function readGlobal(m: Machine, name: string, node?: TS.Node): Value {
  const { project } = m;
  const file = m.scope.node.getSourceFile();
  const library = project.globalOf(name, file);
  if (library) return libraryValue(mainModule(library));
  if (name === 'arguments') for (const { value } of m.frame.args) escape(m, value);
  if (name === 'exports') return ownExports(m, file);
  const known = hostGlobal(m, name, node) ?? globalValue(name);
  if (known) return known;
  const binding = project.globals.declarationOf(name, file);
  if (binding) return readBinding(m, binding);
  const place = project.places.global(name, file);
  return place ? readPlace(m, place) : unknown(`${name} is not declared in this file`, name);
}

export function writeGlobal(m: Machine, name: string, value: Value): void {
  const { globals, places, ts } = m.project;
  const file = m.scope.node.getSourceFile();
  const own = indexOf(ts, file).blocks.get(file)?.get(name);
  const binding =
    own?.isVar && !own.isAmbient && globals.isClassicScript(file) ? own : globals.declarationOf(name, file);
  const place = binding ? undefined : places.global(name, file);
  if (binding) writeBinding(m, binding, value);
  else if (place) writePlace(m, place, value);
  // The browser calls what is put in `onload` and its kin.
  if (!binding && (!place || value.kind === 'closure')) escape(m, value);
}

export function readBinding(m: Machine, binding: Binding): Value {
  const { ts, project } = m;
  const variable = findVariable(m, m.scope, binding);
  if (variable && staleOf(variable.content)) nameAfter(m, readVariable(m, variable), binding);
  if (variable) return variable.content;
  if (binding.isAmbient) return readGlobal(m, binding.text);
  if (project.origins.isImport(binding)) return importedValue(m, binding);
  const owner = scopeOf(m, m.scope, binding);
  const { parent } = binding.name;
  if (!owner?.detached && (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)))
    return unknown(`${binding.text} is not set yet`);
  const place = project.places.variable(binding);
  const isPlainFunction = owner && isFunction(ts, binding) && place.writes().length === 0;
  return isPlainFunction ? functionValue(m, parent as TS.FunctionDeclaration, owner) : readPlace(m, place);
}

export function readName(m: Machine, node: TS.Identifier): Value {
  const binding = m.frame.index.bindings.get(node);
  return binding ? readBinding(m, binding) : readGlobal(m, node.text, node);
}

/** Lets a size take the name of the root's variable that holds it. Helpers lend none. */
export function nameAfter(m: Machine, value: Value, { name: { parent }, text }: Binding): void {
  const { ts } = m;
  if (!m.frame.inRoot) return;
  const isSetting = ts.isBindingElement(parent)
    ? ts.isObjectBindingPattern(parent.parent)
    : ts.isParameter(parent) && m.frames.length === 1;
  nameValue(m, value, text, isSetting);
}

function writeBinding(m: Machine, binding: Binding, value: Value): void {
  const isPlace = (): boolean => scopeOf(m, m.scope, binding)?.detached === true;
  const variable =
    findVariable(m, m.scope, binding) ?? (isPlace() ? viewOf(m, m.project.places.variable(binding)) : undefined);
  if (!variable) return escape(m, value);
  m.store.write(variable, value);
  nameAfter(m, value, binding);
}

export function writeName(m: Machine, node: TS.Identifier, value: Value): void {
  const binding = m.frame.index.bindings.get(node);
  if (binding && !binding.isAmbient) writeBinding(m, binding, value);
  else writeGlobal(m, node.text, value);
}

export function declareName(m: Machine, node: TS.Identifier, value: Value): void {
  const binding = m.frame.index.bindings.get(node);
  if (!binding) return;
  m.watcher?.bound(node, value);
  // A `var` may also declare a parameter again.
  const isDeclaredAgain =
    binding.name !== node && binding.block === binding.container && findVariable(m, m.scope, binding);
  if (binding.isVar || isDeclaredAgain) return writeBinding(m, binding, value);
  if (m.project.origins.isImport(binding)) return;
  addVariable(m, m.scope, binding, value);
  nameAfter(m, value, binding);
}

/** Makes a variable hold what it may in any run of its scope, as a framework's state does. */
export function persist(m: Machine, node: TS.Identifier): void {
  const binding = m.frame.index.bindings.get(node);
  const place = binding && m.project.places.variable(binding);
  const variable = place?.isPersistent() && findVariable(m, m.scope, binding!);
  if (!binding || !place || !variable) return;
  // What it held may have other names, or run code on this run's variables.
  if (!m.probe?.solves(place)) lend(m, variable.content, () => summaryOfEffects(place.effects()));
  const view = viewOf(m, place);
  m.store.write(view, staled(m.probe?.solves(place) ? variable.content : undefined, sourceOf(place)));
  (binding.isVar ? scopeOf(m, m.scope, binding)! : m.scope).variables.set(binding, view);
}
