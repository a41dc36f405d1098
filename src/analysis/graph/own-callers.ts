import type TS from 'typescript';
import { isInvocation, lastName } from '../syntax/nodes.js';
import type { Effect } from './effects.js';
import type { Callers } from './flows.js';
import type { Project } from './project.js';

/** A function's callers, without the calls whose types name a method of another class, as most of a model's `forward`s do. */
export function ownCallersOf({ ts, checker, classes, flows }: Project, unit: TS.Node): Callers {
  const callers = flows.callersOf(unit);
  const owner = ts.isMethodDeclaration(unit) ? classes.ofMember(unit) : undefined;
  if (!owner) return callers;
  const isOfOther = ({ kind, node }: Effect): boolean => {
    // In JavaScript a type may come from a comment.
    if (kind !== 'call' || !isInvocation(ts, node) || node.flags & ts.NodeFlags.JavaScriptFile) return false;
    const method = checker.valueDeclarationOf(lastName(ts, node.expression));
    const other = method && ts.isMethodDeclaration(method) && method.body ? classes.ofMember(method) : undefined;
    return other !== undefined && !classes.familyOf(owner).includes(other);
  };
  return { ...callers, sites: callers.sites.filter((site) => !isOfOther(site)) };
}
