import type TS from 'typescript';
import { memoised } from '../../memo.js';
import { containerOf } from '../../syntax/nodes.js';
import type { ClassValue, Scope } from '../../contract/value.js';

/** Stands for any run of a function or file. Its variables are read as places. */
export const detachedScope: (node: TS.Node, ts: typeof TS) => Scope = memoised(
  (node: TS.Node, ts: typeof TS): Scope => ({
    parent: ts.isSourceFile(node) ? undefined : scopeAround(ts, node),
    node,
    birth: 0,
    variables: new Map(),
    self: undefined,
    home: undefined,
    detached: true,
  }),
);

export function scopeAround(ts: typeof TS, node: TS.Node): Scope {
  return detachedScope(ts.isSourceFile(node) ? node : containerOf(ts, node), ts);
}

/** Whether it holds nothing of any one run. */
export function isGeneric(scope: Scope | undefined): boolean {
  return !scope || (scope.detached && scope.variables.size === 0 && !scope.self && isGeneric(scope.parent));
}

export const classChain = memoised((value: ClassValue): readonly ClassValue[] => [
  value,
  ...(value.base?.kind === 'class' ? classChain(value.base) : []),
]);
