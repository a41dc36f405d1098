// A condition that code which is not modelled computes from known values has one outcome, though it is not known
// which. What lies behind it may never run with those values, so no fault there is proven.
import type TS from 'typescript';
import type { State } from '../../domain/state/state.js';
import type { CellKind } from '../../domain/state/store.js';
import { heldValues } from '../../domain/values/arrays.js';
import { present } from '../../domain/values/make.js';
import type { Cell, Value } from '../../contract/value.js';
import { isAccess } from '../../syntax/nodes.js';
import type { Operand } from '../ops/run-op.js';

const ON_ANY_PATH: CellKind<boolean> = { join: (_, a, b) => a || b };

function isUndecided(given: Value): boolean {
  const value = present(given);
  if (value.kind === 'number') return typeof value.size !== 'number';
  return (
    value.kind === 'unknown' || ((value.kind === 'boolean' || value.kind === 'string') && value.value === undefined)
  );
}

function describesTensor(given: Value): boolean {
  const value = present(given);
  if (value.kind === 'array') return heldValues(value.cell.content).every(({ kind }) => kind === 'number');
  return value.kind === 'tensor' || value.kind === 'instance';
}

function isNamedSize(ts: typeof TS, { value, node }: Operand): boolean {
  return value.kind === 'number' && node !== undefined && (ts.isIdentifier(node) || isAccess(ts, node));
}

export class Guards {
  /** A part of the expression that is being evaluated was opaque. */
  hasOpaquePart = false;
  private opaque: WeakSet<Value> | undefined;
  private readonly isBehind: Cell<boolean>;

  constructor(private readonly m: State) {
    this.isBehind = m.store.cell(ON_ANY_PATH, false, 0);
  }

  /** The current path lies behind an opaque condition. */
  get isGuarded(): boolean {
    return this.isBehind.content;
  }

  set isGuarded(value: boolean) {
    this.m.store.write(this.isBehind, value);
  }

  get hasAny(): boolean {
    return this.opaque !== undefined;
  }

  isOpaque(value: Value): boolean {
    return this.opaque?.has(value) === true;
  }

  /** Notes that code which is not modelled has computed a result from these operands, and maybe from the world. */
  computedFrom(operands: readonly Operand[]): void {
    const concernsSizes = (operand: Operand): boolean =>
      describesTensor(operand.value) || isNamedSize(this.m.ts, operand);
    if (operands.some(concernsSizes)) this.computedOnlyFrom(operands);
  }

  /** The same for a result that nothing else decides. */
  computedOnlyFrom(operands: readonly Operand[]): void {
    if (operands.length === 0 || operands.some(({ value }) => isUndecided(value))) return;
    this.opaque ??= new WeakSet();
    this.hasOpaquePart = true;
  }

  /** Gives the value of an expression, marked if it rests on an opaque part. */
  ofExpression(given: Value): Value {
    if (this.isOpaque(given)) return ((this.hasOpaquePart = true), given);
    this.hasOpaquePart &&= isUndecided(given);
    if (!this.hasOpaquePart) return given;
    // Some values of these kinds are shared.
    const value = given.kind === 'unknown' ? given : { ...given };
    this.opaque!.add(value);
    return value;
  }
}
