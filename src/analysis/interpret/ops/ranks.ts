// Models see only shapes of known rank. For an operand of unknown rank, a model is run for each rank it could have.
import {
  differs,
  freshSize,
  keyOf,
  same,
  type Shape,
  type Size,
  soleAtom,
  standIn,
  substitute,
} from '../../../shape/index.js';
import { BUDGETS } from '../../budgets.js';
import type { Machine } from '../machine.js';
import { joinAll } from '../../domain/state/join.js';
import { listOf, stateOf } from '../../domain/values/arrays.js';
import { makeObject, ownFields } from '../../domain/values/objects.js';
import { isOpen, leastRank, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { makeTensor, sizesAtRank } from '../../domain/values/tensors.js';
import type { TensorValue, Value } from '../../contract/value.js';
import { failure, GiveUp, type Outcome, success } from './outcome.js';
import { type OpSite, runModel } from './run-op.js';

interface Choice {
  readonly open: OpenShape;
  readonly shape: Shape;
  /** The highest rank that the model takes for it. */
  readonly most: number;
}

/** The ranks that one run of a model assumes, in the order in which it read the operands. */
export class RankChoices {
  readonly made: Choice[] = [];
  /** What is known of the two ends of an operand rules the assumed rank out. */
  impossible = false;

  constructor(
    private readonly m: Machine,
    private readonly ranks: readonly number[],
    /** Ranks that the model says it refuses are tried too. */
    private readonly triesAll: boolean,
  ) {}

  shapeFor(open: OpenShape, least: number = 0, most: number = Infinity): Shape {
    const { m } = this;
    // Nested data gets a new open shape at each read, so the same shape may be chosen for twice. That is only slower.
    const earlier = this.made.find((choice) => choice.open === open);
    if (earlier) return earlier.shape;
    const rank = this.ranks[this.made.length] ?? Math.max(open.minRank, this.triesAll ? 0 : least);
    const shape = sizesAtRank(m, open, rank);
    this.made.push({ open, shape, most: this.triesAll ? Infinity : most });
    // Only a size known from the back can disagree with one from the front.
    this.impossible ||=
      open.back.length > 0 && shape.some((size, axis) => differs(size, m.facts.resolve(open.at(axis))));
    if (this.impossible) throw new GiveUp('it cannot have this rank');
    return shape;
  }

  /** The ranks of the next run, counting like an odometer. */
  next(highest: number): number[] | undefined {
    const ranks = this.made.map(({ shape }) => shape.length);
    const position = this.made.findLastIndex(
      ({ open, shape, most }) => shape.length < Math.min(most, Math.max(highest, open.minRank + 1)),
    );
    return position < 0 ? undefined : [...ranks.slice(0, position), ranks[position]! + 1];
  }

  /** `size` in terms of the symbols that count from the operands' last axes. */
  fromBack(size: Size): Size {
    return substitute(size, (atom) => {
      for (const { open, shape } of this.made) {
        const axis = shape.findIndex((candidate) => soleAtom(candidate)?.key === atom.key);
        if (axis >= 0) return this.m.facts.resolve(open.at(axis - shape.length));
      }
      return undefined;
    });
  }
}

/** The size that every trial has at one place, counted from the operands' first axes or from their last. */
function commonSize(trials: readonly Outcome[], sizes: readonly Size[], isOneAxis: boolean): Size | undefined {
  if (sizes.every((size) => same(size, sizes[0]!))) return sizes[0];
  const first = trials[0]!.call.choices.fromBack(sizes[0]!);
  if (sizes.every((size, index) => same(trials[index]!.call.choices.fromBack(size), first))) return first;
  // The name that the code gave an axis holds at every rank.
  const names = sizes.flatMap((size) => soleAtom(size)?.meant ?? []);
  const isNamed = isOneAxis ? names.length > 0 : names.length === sizes.length;
  return isNamed && names.every((name) => same(name, names[0]!)) ? standIn(names[0]!) : undefined;
}

function mergeShapes(trials: readonly Outcome[], shapes: readonly TensorShape[]): TensorShape {
  const minRank = Math.min(...shapes.map(leastRank));
  const hasOneRank = shapes.every((shape) => !isOpen(shape) && shape.length === minRank);
  const end = (offset: number): Size[] =>
    Array.from(
      { length: minRank },
      (_, axis) =>
        commonSize(
          trials,
          shapes.map((shape) => shape.at(axis - offset)!),
          hasOneRank,
        ) ?? freshSize(),
    );
  if (hasOneRank) return end(0);
  return new OpenShape(trials[0]!.call.choices.made[0]!.open.reason, { front: end(0), back: end(minRank) });
}

function mergeValues(m: Machine, trials: readonly Outcome[], values: readonly Value[]): Value {
  const first = values[0]!;
  if (values.every((value) => value === first)) return first;
  if (first.kind === 'tensor' && values.every((value) => value.kind === 'tensor' && value.library === first.library)) {
    const states = (values as TensorValue[]).map(({ cell }) => cell.content);
    const dtype = states.every((state) => state.dtype === states[0]!.dtype) ? states[0]!.dtype : undefined;
    return makeTensor(
      m,
      first.library,
      {
        shape: mergeShapes(
          trials,
          states.map(({ shape }) => shape),
        ),
        dtype,
      },
      first.origin,
    );
  }
  const lists = values.map((value) =>
    value.kind === 'array' && value.type === 'Array' ? stateOf(m, value).items : undefined,
  );
  if (lists.every((items) => items && items.length === lists[0]!.length)) {
    return listOf(
      m,
      lists[0]!.map((_, index) =>
        mergeValues(
          m,
          trials,
          lists.map((items) => items![index]!),
        ),
      ),
    );
  }
  const records = values.map((value) => (value.kind === 'object' ? ownFields(m, value) : undefined));
  const names = [...(records[0]?.keys() ?? [])];
  if (records.every((fields) => fields?.size === names.length && names.every((name) => fields.has(name)))) {
    const merged = names.map(
      (name) =>
        [
          name,
          mergeValues(
            m,
            trials,
            records.map((fields) => fields!.get(name)!),
          ),
        ] as const,
    );
    return makeObject(m, { fields: new Map(merged) });
  }
  return joinAll(m, values)!;
}

/** The equalities that every trial established, including the rank of an operand that only one rank suits. */
function commonEqualities(trials: readonly Outcome[], highest: number): (readonly [Size, Size])[] {
  const [first] = trials as [Outcome];
  const common: (readonly [Size, Size])[] = [];
  for (const [index, { open, shape }] of first.call.choices.made.entries()) {
    const isOnlyRank = trials.every(
      ({ call: { choices } }) =>
        choices.made[index]?.open === open && choices.made[index].shape.length === shape.length,
    );
    if (isOnlyRank && shape.length < highest) common.push([open.rank, shape.length]);
  }
  const views = [
    (_: Outcome, size: Size): Size => size,
    ({ call }: Outcome, size: Size): Size => call.choices.fromBack(size),
  ];
  for (const view of first.call.equalities.length > 0 ? views : []) {
    const seen = (trial: Outcome): (readonly [Size, Size])[] =>
      trial.call.equalities.map(([a, b]) => [view(trial, a), view(trial, b)]);
    const others = trials.slice(1).map((trial) => seen(trial).map((pair) => pair.map(keyOf).join('=')));
    common.push(...seen(first).filter((pair) => others.every((keys) => keys.includes(pair.map(keyOf).join('=')))));
  }
  return common;
}

/** Gives one outcome instead of a list if no rank was chosen, or if nothing can be said for some rank. */
function runTrials(m: Machine, site: OpSite, highest: number, limit: number): Outcome[] | Outcome {
  const trials: Outcome[] = [];
  for (let ranks: number[] | undefined = [], count = 0; ranks; count++) {
    const choices: RankChoices = new RankChoices(m, ranks, highest > BUDGETS.rank);
    const outcome = runModel(m, site, choices);
    m.budget.spend(BUDGETS.opSteps);
    if (choices.made.length === 0) return outcome;
    const { call } = outcome;
    const reason = choices.impossible ? undefined : outcome.reason;
    if (reason !== undefined || count >= limit || call.hasInvoked) {
      call.equalities.length = call.reports.length = 0;
      return failure(call, reason ?? choices.made[0]!.open.reason);
    }
    if (!choices.impossible) trials.push(outcome);
    ranks = choices.next(highest);
  }
  return trials;
}

function blameEveryRank(trials: readonly Outcome[]): Outcome {
  // The trial that got furthest has the rank that was meant.
  const most = Math.max(...trials.map((trial) => trial.call.operands.length));
  const furthest = trials.filter((trial) => trial.call.operands.length === most);
  const { call, fault } = furthest.find((trial) => !/rank|axis/.test(trial.fault!.kind)) ?? furthest.at(-1)!;
  call.reports.length = 0;
  return failure(call, { ...fault!, repairs: fault!.repairs.map((repair) => ({ ...repair, safe: false })) });
}

function mergeTrials(m: Machine, trials: readonly Outcome[], highest: number): Outcome {
  const passed = trials.filter(({ value }) => value);
  if (passed.length === 0) return blameEveryRank(trials);
  const { call } = passed[0]!;
  call.equalities = commonEqualities(passed, highest);
  call.reports = call.reports.filter(({ kind }) =>
    passed.every((trial) => trial.call.reports.some((other) => other.kind === kind)),
  );
  const values = passed.map(({ value }) => value!);
  return success(call, mergeValues(m, passed, values));
}

/** What a model says for every rank that its operands could have. */
export function tryEveryRank(m: Machine, site: OpSite): Outcome {
  let highest: number = BUDGETS.rank;
  let trials = runTrials(m, site, highest, BUDGETS.rankTrials);
  // Before blaming an op for every rank, make sure that it does not simply want a higher one.
  if (Array.isArray(trials) && trials.every(({ fault }) => fault))
    trials = runTrials(m, site, (highest *= 2), BUDGETS.rankTrials * 4);
  return Array.isArray(trials) ? mergeTrials(m, trials, highest) : trials;
}
