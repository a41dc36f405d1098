// Applies the ownership column of a library's table to each op that runs.
import type TS from 'typescript';
import { differs, freshSize, nextSymbolId } from '../../../shape/index.js';
import { ownMember, type Op } from '../../contract/library.js';
import { isOpen, leastRank, OpenShape } from '../../contract/open-shape.js';
import type { Ownership } from '../../contract/ownership.js';
import type { TensorValue, Value } from '../../contract/value.js';
import { escape } from '../../domain/state/escape.js';
import { heldValues, itemsOf, makeArray } from '../../domain/values/arrays.js';
import { awaited } from '../../domain/values/make.js';
import { setField } from '../../domain/values/objects.js';
import { makeTensor, shapeOf } from '../../domain/values/tensors.js';
import { isPackageBorrower } from '../../graph/borrowing.js';
import { calleeName, isInlineCallback, isInvocation } from '../../syntax/nodes.js';
import type { Application } from '../evaluate/calls.js';
import type { Frame, Machine } from '../machine.js';
import type { OpSite, Operand } from '../ops/run-op.js';
import { isFloating } from '../sharing/deferral.js';
import { type Content, isOwned, leavesOf, Reachable } from './contents.js';
import { type Death, type Handle, type Owned, UNKNOWN } from './handles.js';
import type { Tracker } from './tracker.js';

/** An op that is given a tensor which is gone. */
export interface DeadUse {
  readonly site: OpSite;
  readonly value: Owned;
  readonly handle: Handle;
  readonly operand: TS.Expression | undefined;
  readonly death: Death;
  readonly frames: readonly Frame[];
  /** The outermost call that was handed the tensor when it was gone already. */
  readonly handedTo: Frame | undefined;
}

type Column = Ownership & Required<Pick<Ownership, 'takes' | 'gives'>>;

/** What was seen of the op at one place, for those who repair it. */
export interface SeenOp {
  readonly column: Column;
  readonly isReadBack: boolean;
  readonly givesPromise: boolean;
  /** It gives a library's object or function, which may hold on to its operands. */
  readonly givesObject: boolean;
  /** Its result is one tensor for certain. */
  readonly givesTensor: boolean;
}

interface Taken extends Content {
  readonly isReceiver: boolean;
}

interface Running {
  readonly site: OpSite;
  readonly column: Column;
  readonly time: number;
  readonly operands: readonly Taken[];
  /** Each argument with what the callback got in its place. */
  readonly standIns: (readonly [Taken, Handle])[];
  hasFailed?: true;
}

/** An op has no tensor to give back if it combines two, or if it changes a shape or a dtype. */
function mayBeOperand(m: Machine, result: Value, operands: readonly Taken[]): boolean {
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

export class Transfers {
  readonly deadUses: DeadUse[] = [];
  readonly seen = new Map<TS.Node, SeenOp>();
  private readonly running: Running[] = [];
  /** The functions that libraries have returned. */
  private readonly derived = new WeakSet<Op>();

  constructor(private readonly tracker: Tracker) {}

  private columnOf({ library, op, name, node, receiver }: OpSite): Column {
    const { ops, usual } = library.lifetimes!;
    const owner = receiver?.value;
    const keys = this.derived.has(op)
      ? [`${name}()`]
      : owner?.kind === 'instance'
        ? [`${owner.type.name}#${name}`]
        : [...(owner ? [`#${name}`] : []), name];
    const own = keys.map((key) => ownMember(ops, key)).find(Boolean);
    const { role } = op.options;
    if (op === library.operator) return { takes: 'holds', gives: 'variable' };
    if (!own && this.derived.has(op)) return { takes: 'holds', gives: usual.gives };
    const isPassive =
      role === 'inert' ||
      role === 'assertion' ||
      (op !== library.tensor.iterate && !isInvocation(this.tracker.m.ts, node));
    return { ...usual, ...(isPassive && { takes: 'inspects', gives: 'variable' }), ...own };
  }

  private operandsOf({ receiver, args = [], rest, node }: OpSite, { onlyFirst, walksObjects }: Column): Taken[] {
    const { ts } = this.tracker.m;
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

  /** The model of the running op has found a fault. */
  failed(): void {
    const running = this.running.at(-1);
    if (running) running.hasFailed = true;
  }

  around(site: OpSite, run: () => Value): Value {
    const { tracker } = this;
    const { m, scopes } = tracker;
    const { lifetimes } = site.library;
    const given = [...(site.receiver ? [site.receiver] : []), ...(site.args ?? [])].map(({ value }) => value);
    if (!lifetimes) return (given.forEach((value) => tracker.escaped(value)), run());

    const column = this.columnOf(site);
    const { runs } = column;
    const operands = this.operandsOf(site, column);
    let running: Running = { site, column, operands, time: tracker.tick(), standIns: [] };
    const isFollowedInside = runs === 'on-stand-ins' || runs === 'on-arguments';
    if (!isFollowedInside && column.gives !== 'new-or-argument') this.take(running, operands);
    // The library may call these later, or never.
    if (!runs && column.takes !== 'inspects' && column.takes !== 'frees' && column.gives !== 'variable')
      for (const value of given) for (const closure of new Reachable(false).add(value).closures) escape(m, closure);
    const mayRunCode =
      this.derived.has(site.op) || operands.some(({ value }) => value.kind === 'closure' || value.kind === 'instance');
    const kind = runs === 'scoped' || runs === 'taped' ? 'callback' : !runs && mayRunCode ? 'opaque' : undefined;
    const scope = kind && lifetimes.names ? scopes.open(kind, site.name, site.node, runs === 'taped') : undefined;

    this.running.push(running);
    const result = run();
    this.running.pop();

    if (scope) scopes.close(scope, result, lifetimes.walksMaps ? 'maps' : 'objects');
    if (result.kind === 'native' && result.op && result.captured) this.derived.add(result.op);
    if (isFollowedInside) this.takeStandIns(running);
    const isLostSightOf = column.gives === 'argument' && awaited(result).kind === 'unknown';
    if (running.hasFailed || isLostSightOf) return (given.forEach((value) => tracker.escaped(value)), result);
    if (column.gives === 'new-or-argument' && !mayBeOperand(m, result, operands)) {
      running = { ...running, column: { ...column, gives: lifetimes.usual.gives } };
      this.take(running, operands);
    }
    const value = m.live ? this.give(running, result) : result;
    const isReadBack = site.op.options.role === 'read-back';
    this.seen.set(site.node, {
      column: running.column,
      isReadBack,
      givesPromise: value.kind === 'promise',
      givesObject: /instance|native/.test(value.kind),
      givesTensor: result.kind === 'tensor',
    });
    return value;
  }

  /** A function that is traced once uses what it captures only then, and one that is not known may run any number of times. */
  private isCapturedByTrace({ birth, library }: Handle, except: Running): boolean {
    return (
      library.lifetimes!.reference !== undefined &&
      this.running.some(
        (one) => one !== except && (one.column.runs ?? 'traced') === 'traced' && (birth?.time ?? 0) < one.time,
      )
    );
  }

  private take(running: Running, operands: readonly Taken[]): void {
    const { handles, m } = this.tracker;
    const { site, column } = running;
    const { takes, isLate, wantsUnique } = column;
    if (takes === 'inspects') return;
    if (takes === 'holds') return operands.forEach(({ value }) => this.tracker.escaped(value));
    for (const operand of operands) {
      const { value, node, isReceiver } = operand;
      if (!isOwned(value) || (value.kind === 'instance' && !isReceiver)) continue;
      const handle = takes === 'frees' ? handles.of(value) : handles.find(value);
      if (!handle) continue;
      if (value.library !== site.library || this.isCapturedByTrace(handle, running)) {
        handles.release(handle);
        continue;
      }
      const isCertain = operand.isCertain && !(isLate && isFloating(m, site.node));
      const death = (how: Death['how']): Death => ({
        ...this.tracker.death(how, site.name, site.node),
        operand: node,
        isReceiver,
        wantsUnique,
      });
      const life = handle.life.content;
      if (takes === 'borrows') for (const each of handle.candidates()) each.mayOutlive ||= each.mayBeFreed;
      if (takes === 'frees' && !site.library.lifetimes!.reference) this.free(handle, isCertain, death('freed'));
      else if (takes === 'keeps') {
        if (isCertain && life.kind === 'live') handles.set(handle, { ...life, owner: undefined });
        else if (!handle.death) handles.release(handle);
      } else if (this.isGone(site, operand, handle)) continue;
      else if (takes === 'references') this.addReference(handle, isCertain);
      else if (takes !== 'borrows' && isCertain && life.kind === 'live') {
        const references = life.references - 1;
        const how = takes === 'frees' ? 'freed' : 'moved';
        const isOwn = node !== undefined && calleeName(m.ts, node) === site.library.lifetimes!.reference;
        const taken = (isOwn && life.taken) || death(how);
        handles.set(handle, references > 0 ? { ...life, references, taken } : { kind: 'dead', death: taken });
      }
    }
  }

  private free(handle: Handle, isCertain: boolean, death: Death): void {
    const { handles, borrowedDead, m } = this.tracker;
    const weights = handles.made.filter(({ model }) => model && handle.candidates().has(model));
    for (const each of [handle, ...weights]) {
      if (isCertain && (each.model ?? handle) === handle) handles.free(each, death);
      else handles.mayFree(each);
    }
    const isNamed = death.operand && m.ts.isIdentifier(death.operand);
    if (!handle.birth && !isNamed) borrowedDead.push(handle);
  }

  private addReference(handle: Handle, isCertain: boolean): void {
    const { handles } = this.tracker;
    const life = handle.life.content;
    if (handle.parts.length + handle.wholes.length > 0 || !isCertain) handles.release(handle);
    if (isCertain && life.kind === 'live') handles.set(handle, { ...life, references: life.references + 1 });
  }

  /** Notes the use of a tensor that is gone, if that throws for certain. */
  private isGone(site: OpSite, { value, node, isReceiver, isOptional }: Taken, handle: Handle): boolean {
    const { m, scopes, activations, handles } = this.tracker;
    const { death } = handle;
    if (!death || !isOwned(value)) return false;
    if (value.kind === 'instance' && site.op.options.role !== 'model-call') return true;
    const survives = site.library.lifetimes!.outlivedByData && !isReceiver && (scopes.isTaped || !handle.isDataGone);
    // A call or an iteration that began since may test whether the tensor is still there.
    const later = activations.filter(({ time }) => time > death.time);
    const isGuarded = m.guards.isGuarded || (later[0] !== undefined && m.conditions > later[0].conditions);
    if (survives || isGuarded || isOptional) return true;
    const handedTo = later.find(
      ({ frame, outer }) =>
        !outer && !isInlineCallback(m.ts, frame.unit) && frame.args.some((arg) => arg.value === value && arg.node),
    )?.frame;
    this.deadUses.push({ site, value, handle, operand: node, death, frames: m.frames.slice(), handedTo });
    // The program stops here, so later uses say nothing new.
    handles.release(handle);
    return true;
  }

  /** A library calls a function of the program. */
  entered({ site, args }: Application): void {
    const { handles, m } = this.tracker;
    const running = this.running.at(-1);
    const runs = running?.site.node === site ? running.column.runs : undefined;
    if (!running || (runs !== 'traced' && runs !== 'on-stand-ins' && runs !== 'on-arguments')) return;
    const leaves = args.flatMap(({ value }) => leavesOf(m.ts, value, 'objects'));
    const isAligned = leaves.length === running.operands.length;
    for (const [index, { value, isCertain }] of leaves.entries()) {
      if (value.kind !== 'tensor' || value.origin !== site || handles.find(value)) continue;
      const operand = isAligned && isCertain ? running.operands[index] : undefined;
      const life = operand && isOwned(operand.value) ? handles.find(operand.value)?.life.content : undefined;
      const references = runs !== 'on-arguments' ? 1 : life?.kind === 'live' ? life.references : undefined;
      if (references === undefined) continue;
      const handle = this.make(value, site, !isCertain, references);
      if (operand) running.standIns.push([operand, handle]);
    }
  }

  private takeStandIns(running: Running): void {
    const { handles } = this.tracker;
    for (const operand of running.operands) {
      const life = running.standIns.findLast(([one]) => one === operand)?.[1].life.content;
      const handle = isOwned(operand.value) ? handles.find(operand.value) : undefined;
      if (life?.kind === 'dead') this.take(running, [operand]);
      else if (handle) handles.release(handle);
    }
  }

  private make(value: TensorValue, node: TS.Node, isMany: boolean, references?: number, part: number = 0): Handle {
    const { tracker } = this;
    const frames = tracker.m.frames.slice();
    const key = `${frames.map(({ site }) => site?.end).join()} ${node.end} ${part}`;
    const birth = { node, frames, key, time: tracker.tick(), isMany };
    const owner = value.library.lifetimes!.names ? tracker.scopes.current : undefined;
    const handle = tracker.handles.make(value, birth, owner, references);
    if (owner?.kind === 'opaque') tracker.handles.set(handle, UNKNOWN);
    return handle;
  }

  /** Puts a tensor wherever the model of an op could not tell how many it gives. */
  private withTensors(running: Running, result: Value, standIns: Set<Value>): Value {
    const { site, column } = running;
    const { m } = this.tracker;
    if (result.kind === 'promise') return { ...result, value: this.withTensors(running, result.value, standIns) };
    if (result.kind === 'object') {
      for (const [name, field] of result.cell.content.fields)
        if (field.kind === 'unknown') setField(m, result, name, this.withTensors(running, field, standIns));
    }
    if (result.kind !== 'unknown') return result;
    const tensor = makeTensor(m, site.library, { shape: new OpenShape(result.reason), dtype: undefined }, site.node);
    standIns.add(tensor);
    const list = { length: freshSize(), element: tensor, floor: nextSymbolId() };
    return column.gives === 'weights' ? makeArray(m, list, 'Array') : tensor;
  }

  private give(running: Running, given: Value): Value {
    const { handles, m } = this.tracker;
    const { site, column, operands } = running;
    const { gives, takes, runs } = column;
    const first = operands.find(({ value }) => value.kind !== 'instance')?.value;
    const sources = operands
      .filter(({ value }) => value.kind === 'tensor')
      .map(({ value }) => handles.find(value as Owned));
    if (gives === 'argument' || (gives === 'variable' && takes === 'inspects')) return given;
    const standIns = new Set<Value>();
    let result = gives === 'outputs' || gives === 'weights' ? this.withTensors(running, given, standIns) : given;
    // Where nothing changes, a model may give its operand back though the library makes a new handle.
    if (result.kind === 'tensor' && gives !== 'new-or-argument' && operands.some(({ value }) => value === result))
      result = makeTensor(m, result.library, result.cell.content, site.node);
    // Each item of a short list is a tensor of its own.
    const items =
      result.kind === 'array' &&
      result.cell.content.items === undefined &&
      result.cell.content.element?.kind === 'tensor'
        ? itemsOf(m, result.cell.content)
        : undefined;
    if (items && result.kind === 'array') m.store.write(result.cell, { items });
    const made = leavesOf(m.ts, awaited(result), 'objects').filter(
      ({ value }) => value.kind === 'tensor' && value.origin === site.node && !handles.find(value),
    );
    const mayHoldData =
      gives === 'variable' || (made.length === 0 && gives !== 'new' && site.op.options.role !== 'read-back');
    if (mayHoldData && takes === 'borrows' && !runs) for (const source of sources) source?.openStorage();
    if (gives === 'variable') return result;
    if (gives === 'new-or-argument') return this.mayGiveBack(running, result, made);

    for (const [part, { value, isCertain }] of made.entries()) {
      const handle = this.make(value as TensorValue, site.node, !isCertain || standIns.has(value), 1, part);
      if (gives === 'weights') this.lendWeight(handle, site);
      else if (gives !== 'new' && first?.kind === 'unknown') handle.share(undefined);
      else if (gives !== 'new') for (const source of sources) handle.share(source);
    }
    // Which scope has a tensor that comes later depends on what runs until then.
    if (result.kind === 'promise' && this.tracker.scopes.current?.kind === 'callback') this.tracker.escaped(result);
    return result;
  }

  private lendWeight(handle: Handle, { receiver }: OpSite): void {
    const { handles } = this.tracker;
    handle.model = handles.of(receiver!.value as Owned);
    handle.share(undefined);
    handles.set(handle, { kind: 'live', owner: undefined, references: 1, isConditional: false });
  }

  /** The result may be the operand under another name, so what was known of that is now known of the result alone. */
  private mayGiveBack({ site, operands }: Running, result: Value, made: readonly Content[]): Value {
    const { handles } = this.tracker;
    const tensors = operands.filter(({ value }) => value.kind === 'tensor' || value.kind === 'unknown');
    const source =
      tensors.length === 1 && tensors[0]!.isCertain && isOwned(tensors[0]!.value)
        ? handles.find(tensors[0]!.value)
        : undefined;
    const life = source?.life.content;
    for (const { value } of tensors) this.tracker.escaped(value);
    if (source && life && life.kind !== 'absent' && site.library.lifetimes!.reference && made[0]?.value === result) {
      const handle = this.make(result as TensorValue, site.node, false);
      handles.set(handle, life);
      source.wholes.push(handle);
    }
    return result;
  }

  /** Whether a call that is not modelled is one of a package that only borrows the tensors among its arguments. */
  lendToPackage(name: string, { site, args, rest }: Application): boolean {
    const { m } = this.tracker;
    if (rest || !isInvocation(m.ts, site) || !args.some(({ value }) => value.kind === 'tensor')) return false;
    if (
      !isPackageBorrower(
        m.project,
        (args.find(({ value }) => value.kind === 'tensor')!.value as TensorValue).library,
        site,
        name,
      )
    )
      return false;
    for (const { value } of args) {
      if (value.kind === 'tensor') this.tracker.handles.find(value)?.openStorage();
      else escape(m, value);
    }
    return true;
  }
}
