// What follows when code may run at times, or numbers of times, that the interpreter does not see.
import type TS from 'typescript';
import { selfAt } from '../evaluate/self.js';
import { forgetVariable, peekVariable, scopeOf } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { indexOf } from '../../syntax/binder.js';
import { type Binding, type Mention, mentionsWithin } from '../../syntax/file-index.js';
import { contains, runtimeParameters, thisContainerOf } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import type { ClassValue, ClosureValue, ObjectValue, Scope } from '../../domain/values/value.js';
import { exposeFields } from './fields.js';
import { taintFromNowOn } from './later-uses.js';
import { selvesIn, taint } from './taint.js';

/** Visits what `node` uses from outside itself. Its uses of `this` are accounted for here. */
function forEachOuterUse(
  m: Machine,
  node: TS.Node,
  scope: Scope,
  visit: (binding: Binding, use: Mention) => void,
): void {
  const { ts } = m;
  const ownHead = ts.isForStatement(node) ? node : undefined;
  let hasExposedFields = false;
  for (const mention of mentionsWithin(indexOf(ts, node.getSourceFile()), node)) {
    const { binding, kind, use } = mention;
    if (binding) {
      const isLocal = binding.block !== ownHead && contains(node, binding.block);
      if ((use !== 'declared' || binding.isVar) && !isLocal) visit(binding, mention);
    } else if (kind === 'this' && !hasExposedFields && !contains(node, thisContainerOf(ts, mention.node))) {
      const self = selfAt(m, scope);
      hasExposedFields = self.kind === 'object' && self.symbolic === true;
      if (hasExposedFields) exposeFields(m, self as ObjectValue, node);
      else taint(m, self, mention.node);
    }
  }
}

/** Lets the code in `node` run at any time from now on. */
export function exposeCode(m: Machine, node: TS.Node, scope: Scope): void {
  // The variables of a scope that did not run are already taken to be at the mercy of their whole file.
  if (scope.detached) return;
  forEachOuterUse(m, node, scope, (binding, { use, node: name }) => {
    const owner = scopeOf(scope, binding);
    if (!owner || owner.detached || use === 'declared') return;
    if (use === 'written') {
      (owner.shared ??= new Set()).add(binding);
      return m.runUnknownCode();
    }
    owner.exposed ??= new Map();
    owner.exposed.set(binding, (owner.exposed.get(binding) ?? new Set<TS.Node>()).add(name));
    const value = peekVariable(m, scope, binding);
    if (value) taintFromNowOn(m, value, name);
  });
}

export function exposeClosure(m: Machine, closure: ClosureValue): void {
  if (closure.escaped) return;
  closure.escaped = true;
  if (closure.boundThis) escape(m, closure.boundThis);
  exposeCode(m, closure.node, closure.scope);
}

/** The running call goes on at some later time, with its `this` and its arguments. */
export function exposeCall(m: Machine, closure: ClosureValue): void {
  const { self } = m.scope;
  const { args } = m.frame;
  exposeClosure(m, closure);
  if (self?.kind === 'object' && self.class) escape(m, self);
  else if (self) for (const use of selvesIn(m, closure)) taintFromNowOn(m, self, use);
  runtimeParameters(m.ts, closure.node).forEach(
    ({ name }, index) => args[index] && taintFromNowOn(m, args[index].value, name),
  );
}

export function exposeClass(m: Machine, value: ClassValue): void {
  if (value.escaped) return;
  value.escaped = true;
  if (value.base) escape(m, value.base);
  exposeCode(m, value.node, value.scope);
}

/** Forgets whatever running `node` could change, without running it. */
export function forgetEffects(m: Machine, node: TS.Node): void {
  forEachOuterUse(m, node, m.scope, (binding, { use, node: name }) => {
    const value = peekVariable(m, m.scope, binding);
    if (use === 'written' || use === 'declared') forgetVariable(m, binding);
    else if (value?.kind === 'unknown' && use !== 'read') escape(m, value);
    else if (value) taint(m, value, name);
  });
  m.runUnknownCode();
}

/** The same for code that is never run, so that the closures it makes and its use of `arguments` are not seen either. */
export function passOver(m: Machine, node: TS.Node): void {
  const { index, unit, args } = m.frame;
  const mentions = mentionsWithin(index, node);
  forgetEffects(m, node);
  if (mentions.some(({ container }) => container !== unit)) exposeCode(m, node, m.scope);
  if (mentions.some(({ text }) => text === 'arguments')) for (const { value } of args) escape(m, value);
}
