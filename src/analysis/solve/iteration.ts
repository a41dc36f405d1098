// Runs the writers of a place until they have nothing more to add.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { unknown } from '../domain/values/make.js';
import { type Effect, isReplacement } from '../graph/effects.js';
import type { Invariant } from '../interpret/environment.js';
import { append } from '../memo.js';
import type { Approximation } from './approximation.js';
import type { Inquiry } from './solver.js';
import type { Contribution } from './writers.js';

export interface Solution extends Invariant {
  /** The units that change it after it is declared. */
  readonly writers: ReadonlySet<TS.Node>;
}

/** Runs one writer, in the first round or a later one. */
export type Writer = (inquiry: Inquiry, isFirstRound: boolean) => Contribution;

export const NOBODY: ReadonlySet<TS.Node> = new Set();

export function open(reason: string, writers: ReadonlySet<TS.Node> = NOBODY): Solution {
  return { value: unknown(reason), isConstant: false, writers };
}

export function groupedByUnit(
  { project }: Inquiry,
  effects: readonly Effect[],
  pick: (effect: Effect) => TS.Node,
): Map<TS.Node, Effect[]> {
  const groups = new Map<TS.Node, Effect[]>();
  for (const effect of effects) append(groups, project.callees.runningUnitOf(pick(effect)), effect);
  return groups;
}

/** Runs writers until none has more to add. `update` may bring in others once it sees the value. Gives whether that ended. */
export function iterate(
  inquiry: Inquiry,
  approximation: Approximation,
  writers: ReadonlyMap<unknown, Writer>,
  update: () => void = () => {},
): boolean {
  const own = inquiry.forWriters(approximation);
  if (!own) return false;
  /** The version of the value that each writer last saw, or Infinity if it does not look at it. */
  const versions = new Map<Writer, number>();
  for (let round = 0; round <= BUDGETS.rounds; round++) {
    const isDue = (writer: Writer): boolean => (versions.get(writer) ?? -1) < approximation.version;
    if (approximation.isUnknown || ![...writers.values()].some(isDue)) return true;
    if (round === BUDGETS.rounds || writers.size > BUDGETS.writers) return false;
    for (const writer of writers.values()) {
      if (!isDue(writer) || approximation.isUnknown) continue;
      const { reads, version } = approximation;
      const { values, unseen = [], isPartial } = writer(own, !versions.has(writer));
      versions.set(writer, isPartial ? -1 : approximation.reads === reads ? Infinity : version);
      for (const value of values) approximation.add(value);
      if (unseen.some(isReplacement)) approximation.add(unknown('code that is not followed may replace it'));
      approximation.disturb(unseen);
      update();
    }
  }
  return false;
}
