// Which variables of running scopes are within reach of code that is not followed.
import type TS from 'typescript';
import { escape, ESCAPED } from '../../domain/state/escape.js';
import { UNDEFINED, unknown } from '../../domain/values/make.js';
import { setField } from '../../domain/values/objects.js';
import { isGeneric } from '../../domain/values/scopes.js';
import type { Scope, Value } from '../../contract/value.js';
import { ANY, summaryOfEffects } from '../../graph/effects.js';
import { remembered } from '../../memo.js';
import { indexOf } from '../../syntax/binder.js';
import type { ClassNode } from '../../syntax/class-index.js';
import { type Binding, type Mention, mentionsWithin } from '../../syntax/file-index.js';
import { contains, thisContainerOf } from '../../syntax/nodes.js';
import { selfInRun } from '../evaluate/self.js';
import { findVariable, scopeOf } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { changeableIn } from './changes.js';
import { disturb, interfere, lendAt } from './interference.js';
import type { Capture } from './sharing.js';

/** Visits what `node` uses from outside itself: variables, and a `this` that this run has made. */
function forEachOuterUse(
  m: Machine,
  node: TS.Node,
  scope: Scope,
  visit: (binding: Binding, use: Mention) => void,
  visitSelf: (self: Value, use: TS.Node) => void,
): void {
  const { ts } = m;
  const ownHead = ts.isForStatement(node) ? node : undefined;
  for (const mention of mentionsWithin(indexOf(ts, node.getSourceFile()), node)) {
    const { binding, kind, use } = mention;
    if (binding) {
      const isLocal = binding.block !== ownHead && contains(node, binding.block);
      if ((use !== 'declared' || binding.isVar) && !isLocal) visit(binding, mention);
    } else if (kind === 'this' && !contains(node, thisContainerOf(ts, mention.node))) {
      const self = selfInRun(m, scope);
      if (self) visitSelf(self, mention.node);
    }
  }
}

function captureOf(m: Machine, scope: Scope, binding: Binding): Capture | undefined {
  const owner = scopeOf(m, scope, binding);
  if (!owner || isGeneric(owner) || m.project.origins.isImport(binding)) return undefined;
  // A variable of a block is another one in each iteration of a loop.
  const home = binding.block === binding.container || binding.isVar ? owner : scope;
  const captures = remembered(m.sharing.captures, home, () => new Map<Binding, Capture>());
  return remembered(captures, binding, () => ({
    binding,
    scope,
    uses: new Set(),
    isExposed: false,
    isAssigned: false,
    summary: undefined,
  }));
}

/** Interference leaves out what a constructor does to its fields, so a part of one that is not run is applied here. */
function skipConstruction(m: Machine, self: Value | undefined, use: TS.Node): void {
  if (self?.kind !== 'object' || !m.underConstruction.includes(self)) return;
  const { callees, classes, flows } = m.project;
  if (!classes.chainOf(self.class!.node).includes(callees.runningUnitOf(use) as ClassNode)) return;
  const summary = summaryOfEffects(flows.of(use));
  const { fields } = self.cell.content;
  for (const name of new Set([...fields.keys(), ...summary.keys()])) {
    const member = summary.member(name);
    disturb(m, fields.get(name) ?? UNDEFINED, member);
    if (member.has('write') && name !== ANY) setField(m, self, name, unknown(ESCAPED));
  }
}

/** Lets the code in `node` run at any time from now on. */
function shareCode(m: Machine, node: TS.Node, scope: Scope): void {
  // The variables of a scope that did not run are places already.
  if (isGeneric(scope)) return;
  const share = (binding: Binding, { use, node: name }: Mention): void => {
    if (m.underConstruction.length > 0) skipConstruction(m, findVariable(m, scope, binding)?.content, name);
    const capture = captureOf(m, scope, binding);
    if (!capture || capture.uses.has(name)) return;
    capture.uses.add(name);
    capture.isAssigned ||= use === 'written' || use === 'declared';
    capture.summary = undefined;
  };
  forEachOuterUse(m, node, scope, share, (self, use) => (skipConstruction(m, self, use), lendAt(m, self, use)));
}

export function shareEscapedCode(m: Machine): void {
  for (let code = m.escapedCode.pop(); code; code = m.escapedCode.pop()) {
    const { node, scope } = code;
    if (m.ts.isExpression(node)) m.probe?.skipped(node);
    const definitions =
      code.kind === 'class' && !m.ts.isClassLike(node)
        ? [...m.project.classes.indexOf(code.node).members.values()].flat()
        : [];
    for (const part of [node, ...definitions]) shareCode(m, part, scope);
  }
}

/** Once a file's top level waits, whoever imports it, or shares its page, may use what it declares. */
export function exposeTopLevel(m: Machine, scope: Scope): void {
  const { places, globals, pages, hosts } = m.project;
  const file = scope.node as TS.SourceFile;
  const isOnPage = globals.isClassicScript(file)
    ? pages.of(file).length > 0
    : pages.of(file).some(({ kind }) => hosts.templates.get(kind)?.seesTopLevel);
  for (const binding of indexOf(m.ts, file).blocks.get(file)?.values() ?? []) {
    const capture = isOnPage || places.isExported(binding) ? captureOf(m, scope, binding) : undefined;
    if (capture) capture.isExposed = true;
  }
}

/** Gives up whatever running `node` could change, without running it. */
export function skipEffects(m: Machine, node: TS.Node): void {
  const { flows } = m.project;
  const skipUse = (value: Value, use: TS.Node): void => {
    skipConstruction(m, value, use);
    m.lifetimes?.skipped(value, use);
    const changeable = changeableIn(value);
    if (!changeable || !('cell' in changeable)) return changeable && escape(m, changeable);
    const effects = flows.of(use);
    disturb(m, changeable, summaryOfEffects(effects));
    // What is stored in it later is within reach of the aliases that were kept.
    if (effects.some(({ isDirect }) => !isDirect)) lendAt(m, changeable, use);
  };
  const skipVariable = (binding: Binding, { use, node: name }: Mention): void => {
    const variable = findVariable(m, m.scope, binding);
    if (!variable) return;
    const old = variable.content;
    if (use === 'written' || use === 'declared') {
      m.store.write(variable, unknown(`${binding.text} is reassigned elsewhere`, binding.text));
      escape(m, old);
    } else if (use !== 'read') skipUse(old, name);
  };
  if (!m.sharing.isAhead) m.probe?.skipped(node);
  forEachOuterUse(m, node, m.scope, skipVariable, skipUse);
  interfere(m);
}

/** The same for code that is never run, so that the closures it makes and its use of `arguments` are not seen either. */
export function skip(m: Machine, node: TS.Node): void {
  const { index, unit, args } = m.frame;
  const mentions = mentionsWithin(index, node);
  if (mentions.some(({ container }) => container !== unit)) shareCode(m, node, m.scope);
  if (mentions.some(({ text }) => text === 'arguments')) for (const { value } of args) escape(m, value);
  skipEffects(m, node);
}
