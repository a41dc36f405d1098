// The method of an object that is known only by its annotation, as a constructor's `weights: Weights` is.
import type TS from 'typescript';
import type { ClassValue, Value } from '../../contract/value.js';
import { annotatedClass } from '../../graph/annotated-class.js';
import { accessedName, isAccess, isStatic, thisContainerOf, unwrap } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { findMember } from './class-members.js';
import { declaredClass, homeAt } from './self.js';

function declarationOf(m: Machine, node: TS.Expression): TS.Node | undefined {
  const { ts, project } = m;
  if (!isAccess(ts, node)) return m.frame.index.bindings.get(node)?.name.parent;
  const home = node.expression.kind === ts.SyntaxKind.ThisKeyword ? homeAt(m, m.scope) : undefined;
  const name = accessedName(ts, node);
  const index = home && project.classes.indexOf(home.node);
  return name === undefined ? undefined : (index?.members.get(name)?.[0] ?? index?.declarations.get(name));
}

function declaredClassOf(m: Machine, node: TS.Expression): ClassValue | undefined {
  const { ts } = m;
  if (node.kind === ts.SyntaxKind.ThisKeyword)
    return isStatic(ts, thisContainerOf(ts, node)) ? undefined : homeAt(m, m.scope);
  const owner = annotatedClass(m.project, declarationOf(m, node));
  return owner && declaredClass(m, owner);
}

/** Undefined unless it runs ops, and is the same for every instance. */
export function declaredMethod(m: Machine, receiver: TS.Expression, name: string): Value | undefined {
  const { ts, project } = m;
  const owner = receiver.flags & ts.NodeFlags.JavaScriptFile ? undefined : declaredClassOf(m, unwrap(ts, receiver));
  const method = owner && findMember(m, owner, name, true);
  if (method?.kind !== 'closure' || method.isGetter || project.relevance.ofUnit(method.node) === 'none')
    return undefined;
  return project.places.field(owner!.node, name).writes().length === 0 ? method : undefined;
}
