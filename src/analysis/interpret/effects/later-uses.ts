// Code that may run at any time also reaches what is put into a list or an object after it was weighed.
import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { remembered } from '../../memo.js';
import { hasEscaped } from '../../domain/state/escape.js';
import type { Cell } from '../../domain/state/store.js';
import type { HeapValue, Value } from '../../domain/values/value.js';
import { canLoseMore, taint } from './taint.js';

/** The places in such code where each list or object is used. */
export type LaterUses = Map<Cell<unknown>, Set<TS.Node>>;

export function taintFromNowOn(m: Machine, value: Value, use: TS.Node): void {
  taint(m, value, use)?.forEach((nodes, reached) => {
    if (!('cell' in reached) || hasEscaped(reached)) return;
    m.laterUses ??= new Map();
    const known = remembered(m.laterUses, reached.cell, () => new Set<TS.Node>());
    for (const node of nodes) known.add(node);
  });
}

export function taintAdded(m: Machine, container: HeapValue, added: readonly Value[]): void {
  const uses = m.laterUses?.get(container.cell);
  if (uses && added.some(canLoseMore)) for (const use of [...uses]) taintFromNowOn(m, container, use);
}
