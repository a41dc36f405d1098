// What follows when code may run at times, or numbers of times, that the interpreter does not see.
import type TS from 'typescript';
import { selfAt } from '../evaluate/self.js';
import { forgetVariable, peekVariable, scopeOf } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { type Binding, indexOf, usesWithin } from '../program/binder.js';
import { contains, isWriteTarget, thisContainerOf } from '../program/syntax.js';
import { escape } from '../state/escape.js';
import type { ClassValue, ClosureValue, Scope } from '../values/value.js';
import { taint } from './taint.js';

/** Visits what `node` uses from outside itself. Its uses of `this` are accounted for here. */
function forEachOuterUse(
  m: Machine,
  node: TS.Node,
  scope: Scope,
  visit: (binding: Binding, use: TS.Identifier) => void,
): void {
  const { ts } = m;
  const index = indexOf(ts, node.getSourceFile());
  for (const use of usesWithin(index, node)) {
    if (ts.isIdentifier(use)) {
      const binding = index.bindings.get(use);
      const isLocal = binding && contains(node, binding.block) && !(ts.isForStatement(node) && binding.block === node);
      if (binding && !isLocal) visit(binding, use);
    } else if (!contains(node, thisContainerOf(ts, use))) {
      const self = selfAt(m, scope);
      if (self.kind !== 'object' || !self.symbolic) taint(m, self, use);
    }
  }
}

function expose(m: Machine, node: TS.Node, scope: Scope): void {
  // The variables of a scope that did not run are already taken to be at the mercy of their whole file.
  if (scope.detached) return;
  forEachOuterUse(m, node, scope, (binding, use) => {
    const owner = scopeOf(scope, binding);
    if (!owner || owner.detached) return;
    if (isWriteTarget(m.ts, use)) {
      (owner.shared ??= new Set()).add(binding);
      return m.runUnknownCode();
    }
    owner.exposed ??= new Map();
    owner.exposed.set(binding, (owner.exposed.get(binding) ?? new Set<TS.Identifier>()).add(use));
    const value = peekVariable(m, scope, binding);
    if (value) taint(m, value, use);
  });
}

export function exposeClosure(m: Machine, closure: ClosureValue): void {
  if (closure.escaped) return;
  closure.escaped = true;
  if (closure.boundThis) escape(m, closure.boundThis);
  expose(m, closure.node, closure.scope);
}

export function exposeClass(m: Machine, value: ClassValue): void {
  if (value.escaped) return;
  value.escaped = true;
  if (value.base) escape(m, value.base);
  expose(m, value.node, value.scope);
}

/** Forgets whatever running `node` could change, without running it. */
export function forgetEffects(m: Machine, node: TS.Node): void {
  forEachOuterUse(m, node, m.scope, (binding, use) => {
    const value = peekVariable(m, m.scope, binding);
    if (isWriteTarget(m.ts, use)) forgetVariable(m, binding);
    else if (value) taint(m, value, use);
  });
  m.runUnknownCode();
}
