// A stack of like blocks: once an iteration hands on what it was given, the others need not be run.
import type TS from 'typescript';
import { nextSymbolId, same, type Size, termsOf } from '../../../shape/index.js';
import { BUDGETS } from '../../budgets.js';
import { isOpen } from '../../contract/open-shape.js';
import type { ArrayState, ArrayValue, Cell, ObjectState, Value, Variable } from '../../contract/value.js';
import { ON_EVERY_PATH, VARIABLE } from '../../domain/state/join.js';
import { Counterpart, Likeness } from '../../domain/state/likeness.js';
import { isFact } from '../../domain/state/size-facts.js';
import type { Snapshot, Write } from '../../domain/state/store.js';
import { present, UNDEFINED } from '../../domain/values/make.js';
import { closeShape } from '../../domain/values/tensors.js';
import type { Binding } from '../../syntax/file-index.js';
import { contains, outermost, unwrap } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { evaluate } from './expressions.js';

/** A loop whose iterations may differ only in the items that they take from some lists. */
export interface Stack {
  /** Undefined if they differ in more. */
  lists(): readonly ArrayValue[] | undefined;
  /** The variable that holds the index, which the loop itself moves on. */
  readonly counter?: Variable;
}

/** `settled`: the other iterations are accounted for. `settling`: they are alike, so the next one may settle it. */
export type Progress = 'settled' | 'settling' | undefined;

function isPath(ts: typeof TS, given: TS.Expression): boolean {
  const node = unwrap(ts, given);
  return ts.isPropertyAccessExpression(node)
    ? isPath(ts, node.expression)
    : ts.isIdentifier(node) || node.kind === ts.SyntaxKind.ThisKeyword;
}

/** The lists that `body` subscripts with an index, if it does nothing else with that. */
export function listsIndexedBy(m: Machine, index: Binding | undefined, body: TS.Node): ArrayValue[] | undefined {
  const { ts } = m;
  const lists: ArrayValue[] = [];
  for (const use of index?.references.filter((one) => contains(body, one)) ?? []) {
    const { parent } = outermost(ts, use);
    const isSubscript = ts.isElementAccessExpression(parent) && unwrap(ts, parent.argumentExpression) === use;
    const list = isSubscript && isPath(ts, parent.expression) ? present(evaluate(m, parent.expression)) : undefined;
    if (list?.kind === 'array') lists.push(list);
    // Whatever the index, nothing is known of an item of this.
    else if (list?.kind !== 'unknown') return undefined;
  }
  return lists;
}

/** For each later iteration, how its items match those at `index`. */
function likenesses(m: Machine, lists: readonly ArrayValue[], index: number, left: number): Likeness[] | undefined {
  const rows = lists.flatMap(({ cell }) => (cell.content.items ? [cell.content.items] : []));
  if (left > BUDGETS.stackDepth) return undefined;
  const all = Array.from({ length: left }, () => new Likeness(m));
  const areAlike = all.every((likeness, offset) =>
    rows.every((items) => likeness.holds(items[index] ?? UNDEFINED, items[index + offset + 1] ?? UNDEFINED)),
  );
  return areAlike ? all : undefined;
}

/** Whether a variable, as the store has it, and as `after` has it, holds tensors of one shape. */
function isSteady(m: Machine, { content: old }: Variable, next: Value, after: Snapshot, others: Likeness[]): boolean {
  if (old.kind !== 'tensor' || next.kind !== 'tensor' || old.library !== next.library) return false;
  const [a, b] = [old, next].map(({ cell }) => closeShape(m, cell.content.shape, after));
  // What holds for any dtype holds for the one that the block gives.
  const { dtype = next.cell.content.dtype } = old.cell.content;
  if (isOpen(a!) || isOpen(b!) || a!.length !== b!.length || dtype !== next.cell.content.dtype) return false;
  const isOfBlock = (size: Size): boolean =>
    termsOf(size).some(({ atoms }) => atoms.some(({ key }) => others.some(({ symbols }) => symbols.has(key))));
  return a!.every((size, axis) => same(size, b![axis]!) && !isOfBlock(size));
}

interface Iteration {
  readonly index: number;
  readonly after: Snapshot;
  readonly lists: readonly ArrayValue[];
  readonly others: Likeness[];
}

/** The cells that an iteration changed in its own items; undefined if it also changed what the next would see. */
function ownChanges(
  m: Machine,
  iteration: Iteration,
  { counter }: Stack,
  isFirst: boolean,
): Cell<unknown>[] | undefined {
  const { index, after, lists, others } = iteration;
  const changed = [...after.contents].filter(([cell, content]) => cell !== counter && cell.content !== content);
  const variables = changed.filter(([cell]) => cell.kind === VARIABLE) as [Variable, Value][];
  if (!variables.every(([variable, next]) => isSteady(m, variable, next, after, others))) return undefined;
  // Each block but the first may do as it likes with what the one before gave.
  const handedOn = isFirst ? [] : variables.map(([{ content }]) => (content as { cell: Cell<unknown> }).cell);
  const own = changed.filter(
    ([cell]) => cell.kind !== VARIABLE && cell.kind !== ON_EVERY_PATH && !isFact(cell) && !handedOn.includes(cell),
  );
  const isOwn = ([cell, content]: [Cell<unknown>, unknown]): boolean => {
    if (lists.some((list) => list.cell === cell)) {
      const [old, next] = [(cell.content as ArrayState).items, (content as ArrayState).items];
      return !!old && !!next && next.length >= old.length && next.every((item, at) => at === index || item === old[at]);
    }
    const twins = others.map(({ parts }) => parts.get(cell)?.cell);
    return (
      new Set(twins).size === twins.length && twins.every((twin) => twin && !twin.aliases && twin.floor === undefined)
    );
  };
  return own.every(isOwn) ? own.map(([cell]) => cell) : undefined;
}

/** Does to the later items what an iteration did to its own. Gives whether it could. */
function changeOthers(
  m: Machine,
  { index, lists, others }: Iteration,
  cells: readonly Cell<unknown>[],
  since: { time: number; symbol: number },
): boolean {
  const counterparts = others.map((likeness) => new Counterpart(m, likeness, since));
  const writes = cells.flatMap((cell): Write[] => {
    if (lists.some((list) => list.cell === cell)) {
      const items = (cell.content as ArrayState).items!;
      const later = counterparts.map((counterpart) => counterpart.value(items[index]!));
      return [{ cell, content: { items: items.toSpliced(index + 1, later.length, ...later) } }];
    }
    return counterparts.map((counterpart, offset) => {
      const twin = others[offset]!.parts.get(cell)!;
      if (twin.kind === 'array') return { cell: twin.cell, content: counterpart.list(cell.content as ArrayState) };
      counterpart.hasFailed ||= twin.kind !== 'object';
      return { cell: twin.cell, content: counterpart.hasFailed || counterpart.object(cell.content as ObjectState) };
    });
  });
  if (counterparts.some(({ hasFailed }) => hasFailed)) return false;
  for (const { cell, content } of writes) m.store.write(cell, content);
  return true;
}

/** Runs the iteration at `index`, after which `left` are to come, of a loop that has run `done`. */
export function runBlock(
  m: Machine,
  stack: Stack | undefined,
  { index, done, left }: { readonly index: Size | undefined; readonly done: number; readonly left: Size | undefined },
  iterate: () => void,
): Progress {
  const isWorthTrying = done < BUDGETS.stackTrials && m.budget.hasTensors && !m.lifetimes;
  if (!stack || !isWorthTrying || typeof index !== 'number' || typeof left !== 'number' || left < 1)
    return void iterate();
  const { store, conditions, budget } = m;
  const [mark, symbol, { steps }] = [store.mark(), nextSymbolId(), budget];
  iterate();
  if (!m.live || m.conditions !== conditions || budget.steps - steps < BUDGETS.blockSteps) return undefined;

  const after = store.snapshot(mark);
  store.rollback(mark);
  const lists = stack.lists();
  store.rollback(mark);
  m.live = true;
  const others = lists && likenesses(m, lists, index, left);
  const iteration = others && { index, after, lists, others };
  const cells = iteration && ownChanges(m, iteration, stack, done === 0);
  store.replay(after);
  if (cells && changeOthers(m, iteration, cells, { time: mark.time, symbol })) return 'settled';
  return others && done === 0 && !budget.isExhausted ? 'settling' : undefined;
}
