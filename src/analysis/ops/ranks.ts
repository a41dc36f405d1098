// Models see only shapes of known rank. For an operand of unknown rank, a model is run for each rank it could have.
import { differs, freshSize, keyOf, same, type Shape, type Size, soleAtom, substitute } from '../../shape/index.js';
import { BUDGETS } from '../budgets.js';
import type { Machine } from '../machine.js';
import { joinAll } from '../state/join.js';
import { listOf, stateOf } from '../values/arrays.js';
import { makeObject, ownFields } from '../values/objects.js';
import { isOpen, leastRank, OpenShape, type TensorShape } from '../values/open-shape.js';
import { makeTensor, sizesAtRank } from '../values/tensors.js';
import type { TensorValue, Value } from '../values/value.js';
import { GiveUp, type Outcome } from './outcome.js';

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
    this.impossible ||= shape.some((size, axis) => differs(size, m.facts.resolve(open.at(axis))));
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

interface Trial extends Outcome {
  readonly choices: RankChoices;
}

/** The size that every trial has at one place, counted from the operands' first axes or from their last. */
function commonSize(trials: readonly Trial[], sizes: readonly Size[]): Size | undefined {
  if (sizes.every((size) => same(size, sizes[0]!))) return sizes[0];
  const first = trials[0]!.choices.fromBack(sizes[0]!);
  return sizes.every((size, index) => same(trials[index]!.choices.fromBack(size), first)) ? first : undefined;
}

function mergeShapes(trials: readonly Trial[], shapes: readonly TensorShape[]): TensorShape {
  const minRank = Math.min(...shapes.map(leastRank));
  const end = (offset: number): Size[] =>
    Array.from(
      { length: minRank },
      (_, axis) =>
        commonSize(
          trials,
          shapes.map((shape) => shape.at(axis - offset)!),
        ) ?? freshSize(),
    );
  if (shapes.every((shape) => !isOpen(shape) && shape.length === minRank)) return end(0);
  return new OpenShape(trials[0]!.choices.made[0]!.open.reason, { front: end(0), back: end(minRank) });
}

function mergeValues(m: Machine, trials: readonly Trial[], values: readonly Value[]): Value {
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
function commonEqualities(trials: readonly Trial[], highest: number): (readonly [Size, Size])[] {
  const [first] = trials as [Trial];
  const common: (readonly [Size, Size])[] = [];
  for (const [index, { open, shape }] of first.choices.made.entries()) {
    const isOnlyRank = trials.every(
      ({ choices }) => choices.made[index]?.open === open && choices.made[index].shape.length === shape.length,
    );
    if (isOnlyRank && shape.length < highest) common.push([open.rank, shape.length]);
  }
  const views = [
    (_: Trial, size: Size): Size => size,
    ({ choices }: Trial, size: Size): Size => choices.fromBack(size),
  ];
  for (const view of first.call.equalities.length > 0 ? views : []) {
    const seen = (trial: Trial): (readonly [Size, Size])[] =>
      trial.call.equalities.map(([a, b]) => [view(trial, a), view(trial, b)]);
    const others = trials.slice(1).map((trial) => seen(trial).map((pair) => pair.map(keyOf).join('=')));
    common.push(...seen(first).filter((pair) => others.every((keys) => keys.includes(pair.map(keyOf).join('=')))));
  }
  return common;
}

function runTrials(
  m: Machine,
  run: (choices: RankChoices) => Outcome,
  highest: number,
  limit: number,
): Trial[] | Outcome {
  const trials: Trial[] = [];
  for (let ranks: number[] | undefined = [], count = 0; ranks; count++) {
    const choices: RankChoices = new RankChoices(m, ranks, highest > BUDGETS.rank);
    const outcome = run(choices);
    m.spend(BUDGETS.opSteps);
    if (choices.made.length === 0) return outcome;
    const reason = choices.impossible ? undefined : outcome.reason;
    if (reason !== undefined || count >= limit || outcome.call.hasInvoked) {
      outcome.call.equalities.length = outcome.call.reports.length = 0;
      return { call: outcome.call, reason: reason ?? choices.made[0]!.open.reason };
    }
    if (!choices.impossible) trials.push({ call: outcome.call, value: outcome.value, fault: outcome.fault, choices });
    ranks = choices.next(highest);
  }
  return trials;
}

/** What a model says for every rank that its operands could have. */
export function tryEveryRank(m: Machine, run: (choices: RankChoices) => Outcome): Outcome {
  let highest: number = BUDGETS.rank;
  let trials = runTrials(m, run, highest, BUDGETS.rankTrials);
  // Before blaming an op for every rank, make sure that it does not simply want a higher one.
  if (Array.isArray(trials) && trials.every(({ fault }) => fault))
    trials = runTrials(m, run, (highest *= 2), BUDGETS.rankTrials * 4);
  if (!Array.isArray(trials)) return trials;

  const passed = trials.filter(({ value }) => value);
  if (passed.length === 0) {
    const { call, fault } = trials.find((trial) => !/rank|axis/.test(trial.fault!.kind)) ?? trials.at(-1)!;
    call.reports.length = 0;
    return { call, fault: { ...fault!, repairs: fault!.repairs.map((repair) => ({ ...repair, safe: false })) } };
  }
  const { call } = passed[0]!;
  const equalities = commonEqualities(passed, highest);
  const reports = call.reports.filter(({ kind }) =>
    passed.every((trial) => trial.call.reports.some((other) => other.kind === kind)),
  );
  call.equalities.splice(0, Infinity, ...equalities);
  call.reports.splice(0, Infinity, ...reports);
  return {
    call,
    value: mergeValues(
      m,
      passed,
      passed.map(({ value }) => value!),
    ),
  };
}
