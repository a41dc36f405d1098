// Applies the ownership column of a library's table to each op that runs.
import type TS from 'typescript';
import { freshSize, nextSymbolId } from '../../../shape/index.js';
import { OpenShape } from '../../contract/open-shape.js';
import type { TensorValue, Value } from '../../contract/value.js';
import { escape } from '../../domain/state/escape.js';
import { itemsOf, makeArray } from '../../domain/values/arrays.js';
import { awaited } from '../../domain/values/make.js';
import { setField } from '../../domain/values/objects.js';
import { makeTensor } from '../../domain/values/tensors.js';
import { isPackageBorrower } from '../../graph/borrowing.js';
import { isInvocation } from '../../syntax/nodes.js';
import type { Application } from '../evaluate/calls.js';
import type { OpSite } from '../ops/run-op.js';
import { type Column, columnOf, isDerived, mayBeOperand, operandsOf, type Taken } from './columns.js';
import { type Content, isOwned, leavesOf, Reachable } from './contents.js';
import { type Handle, type Owned, UNKNOWN } from './handles.js';
import type { Tracker } from './tracker.js';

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

interface Running {
  readonly site: OpSite;
  readonly column: Column;
  readonly time: number;
  readonly operands: readonly Taken[];
  /** Each argument with what the callback got in its place. */
  readonly standIns: (readonly [Taken, Handle])[];
  hasFailed?: true;
}

export class Transfers {
  readonly seen = new Map<TS.Node, SeenOp>();
  private readonly running: Running[] = [];

  constructor(private readonly tracker: Tracker) {}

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

    const column = columnOf(m, site);
    const { runs } = column;
    const operands = operandsOf(m, site, column);
    let running: Running = { site, column, operands, time: tracker.tick(), standIns: [] };
    const isFollowedInside = runs === 'on-stand-ins' || runs === 'on-arguments';
    if (!isFollowedInside && column.gives !== 'new-or-argument') this.take(running, operands);
    // The library may call these later, or never.
    if (!runs && column.takes !== 'inspects' && column.takes !== 'frees' && column.gives !== 'variable')
      for (const value of given) for (const closure of new Reachable(false).add(value).closures) escape(m, closure);
    const mayRunCode =
      isDerived(site) || operands.some(({ value }) => value.kind === 'closure' || value.kind === 'instance');
    const kind = runs === 'scoped' || runs === 'taped' ? 'callback' : !runs && mayRunCode ? 'opaque' : undefined;
    const scope = kind && lifetimes.names ? scopes.open(kind, site.name, site.node, runs === 'taped') : undefined;

    this.running.push(running);
    const result = run();
    this.running.pop();

    if (scope) scopes.close(scope, result, lifetimes.walksMaps ? 'maps' : 'objects');
    if (isFollowedInside) this.takeStandIns(running);
    if (running.hasFailed) tracker.uses.retract(site);
    const isLostSightOf = column.gives === 'argument' && awaited(result).kind === 'unknown';
    if (running.hasFailed || isLostSightOf) return (given.forEach((value) => tracker.escaped(value)), result);
    if (column.gives === 'new-or-argument' && !mayBeOperand(m, result, operands)) {
      running = { ...running, column: { ...column, gives: lifetimes.usual.gives } };
      this.take(running, operands);
    }
    const value = m.live ? this.give(running, result) : result;
    const isReadBack = site.op.options.role === 'read-back';
    this.seen.set(site.node, {
      column,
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
    this.tracker.uses.take(running.site, running.column, operands, (handle) => this.isCapturedByTrace(handle, running));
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
      const references = runs === 'on-arguments' ? this.mostReferences(operand ? [operand] : running.operands) : 1;
      if (references === undefined) continue;
      const handle = this.make(value, site, !isCertain, references);
      if (operand) running.standIns.push([operand, handle]);
    }
  }

  private mostReferences(operands: readonly Taken[]): number | undefined {
    const lives = operands
      .filter(({ value }) => value.kind === 'tensor' || value.kind === 'unknown')
      .map(({ value }) => (isOwned(value) ? this.tracker.handles.find(value)?.life.content : undefined));
    const counts = lives.map((life) => (life?.kind === 'live' ? life.references : Infinity));
    return counts.includes(Infinity) ? undefined : Math.max(1, ...counts);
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
    handles.weights.push(handle);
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
