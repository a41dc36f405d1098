// Reads the ownership column of a library's table for one call.
import { differs } from '../../../shape/index.js';
import { type Library, Op, ownMember, type Table } from '../../contract/library.js';
import { isOpen, leastRank } from '../../contract/open-shape.js';
import type { Ownership } from '../../contract/ownership.js';
import type { Value } from '../../contract/value.js';
import { heldValues } from '../../domain/values/arrays.js';
import { shapeOf } from '../../domain/values/tensors.js';
import { memoised } from '../../memo.js';
import { isInvocation } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import type { Operand, OpSite } from '../ops/run-op.js';
import { type Content, leavesOf } from './contents.js';

export type Column = Ownership & Required<Pick<Ownership, 'takes' | 'gives'>>;

/** A part of what an op is given. */
export interface Taken extends Content {
  readonly isReceiver: boolean;
}

const exportsOf = memoised(({ modules }: Library): ReadonlySet<object> => {
  const entries = new Set<Table | Op>(Object.values(modules));
  for (const entry of entries) {
    const members = Object.values((entry instanceof Op ? entry.options.members : entry) ?? {});
    for (const member of members) if (typeof member === 'object') entries.add(member);
  }
  return entries;
});

/** Whether it calls a function that the library has made, as `jit` does. */
export function isDerived({ library, op, receiver }: OpSite): boolean {
  return !receiver && op !== library.operator && !exportsOf(library).has(op);
}

export function columnOf({ ts }: Machine, site: OpSite): Column {
  const { library, op, name, node, receiver } = site;
  const { ops, usual } = library.lifetimes!;
  if (op === library.operator) return { takes: 'holds', gives: 'variable' };
  if (isDerived(site)) return { ...usual, ...(ownMember(ops, `${name}()`) ?? { takes: 'holds' }) };
  const owner = receiver?.value;
  const own =
    owner?.kind === 'instance'
      ? ownMember(ops, `${owner.type.name}#${name}`)
      : ((owner && ownMember(ops, `#${name}`)) ?? ownMember(ops, name));
  const { role } = op.options;
  const isPassive =
    role === 'inert' || role === 'assertion' || (op !== library.tensor.iterate && !isInvocation(ts, node));
  return { ...usual, ...(isPassive && { takes: 'inspects', gives: 'variable' }), ...own };
}

export function operandsOf(
  { ts }: Machine,
  { receiver, args = [], rest, node }: OpSite,
  { onlyFirst, walksObjects }: Column,
): Taken[] {
  const spread = rest ? heldValues(rest).map((value): Operand => ({ value: { kind: 'optional', value } })) : [];
  const all = [...(receiver ? [receiver] : []), ...args, ...spread];
  const mayNotRun = ts.isOptionalChain(node);
  return all.slice(0, onlyFirst ? 1 : undefined).flatMap((operand) =>
    leavesOf(ts, operand.value, walksObjects ? 'objects' : 'lists', operand.node).map((leaf) => ({
      ...leaf,
      isCertain: leaf.isCertain && !mayNotRun,
      isReceiver: operand === receiver,
    })),
  );
}

/** An op has no tensor to give back if it combines two, or if it changes a shape or a dtype. */
export function mayBeOperand(m: Machine, result: Value, operands: readonly Taken[]): boolean {
  const certain = operands.flatMap(({ value, isCertain }) => (isCertain && value.kind === 'tensor' ? [value] : []));
  const [operand] = certain;
  if (!operand) return operands.some(({ value }) => value.kind === 'tensor' || value.kind === 'unknown');
  if (certain.length > 1 || result.kind !== 'tensor') return certain.length === 1;
  const dtypes = new Set([operand, result].flatMap(({ cell }) => cell.content.dtype ?? []));
  const [a, b] = [shapeOf(m, operand), shapeOf(m, result)];
  if (dtypes.size > 1) return false;
  if (isOpen(a) || isOpen(b)) return isOpen(b) || leastRank(a) <= b.length;
  return a.length === b.length && !a.some((size, axis) => differs(size, b[axis]!));
}
