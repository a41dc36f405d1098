// Finds the tensors that nothing refers to any more, where a call or an iteration ends.
import type TS from 'typescript';
import type { Scope, Value } from '../../contract/value.js';
import type { Frame } from '../machine.js';
import { Reachable } from './contents.js';
import { ABSENT, type Handle } from './handles.js';
import type { Tracker } from './tracker.js';

/** One call of a function, or one iteration of a loop. */
export interface Activation {
  /** The loop, or the call of a list's method or of the function itself, that makes it one of many. */
  readonly repeatedBy: TS.Node | undefined;
  readonly frame: Frame;
  /** The scope that is left when an iteration ends. Undefined for a call. */
  readonly outer: Scope | undefined;
  readonly time: number;
  /** The tensors made from this time on are judged when it ends. */
  readonly since: number;
  /** The undecided conditions at its start. */
  readonly conditions: number;
}

export interface Loss {
  readonly handle: Handle;
  /** The expression that gave the tensor to the function that lost it. */
  readonly site: TS.Node;
  /** The loops and the repeated calls that it lies in, innermost first. */
  readonly repetitions: readonly TS.Node[];
  /** Its iteration, or its call in a recursion, stands for many. */
  readonly isSummarised: boolean;
  /** The `return`, `continue` or `break` at which it is lost. */
  readonly exit: TS.Node | undefined;
  /** The same for the tensors that are lost together. */
  readonly occasion: object;
}

export class Losses {
  private readonly certain: Loss[] = [];
  /** A tensor that only some paths make may be kept or freed on just those, which a join does not show. */
  private readonly doubtful: (readonly [Loss, Set<Handle>])[] = [];
  private readonly held = new WeakMap<Activation, Set<Handle>>();

  constructor(private readonly tracker: Tracker) {}

  all(): Loss[] {
    const confirmed = this.doubtful.filter(([{ handle }, held]) => !handle.mayBeFreed && !held.has(handle));
    return [...this.certain, ...confirmed.map(([loss]) => loss)];
  }

  private candidates({ since }: Activation): Handle[] {
    const { made } = this.tracker.handles;
    const found: Handle[] = [];
    for (let index = made.length - 1; index >= 0; index--) {
      const handle = made[index]!;
      const life = handle.life.content;
      const isOwn = handle.library.lifetimes!.leaks && !handle.model && handle.birth!.time >= since;
      if (isOwn && life.kind === 'live' && !life.owner) found.push(handle);
    }
    return found.reverse();
  }

  private reachable({ outer, frame }: Activation, result: Value | undefined): Set<Handle> {
    const { m, handles } = this.tracker;
    const reachable = new Reachable(true).add(result).addScope(m.topLevel);
    if (outer) reachable.addScope(outer);
    else {
      let own: Scope | undefined = m.scope;
      while (own && own.node !== frame.unit) own = own.parent;
      reachable.add(own?.self).addScope(own?.parent, true);
    }
    for (const { callerScope, args, yields = [] } of m.frames) {
      reachable.addScope(callerScope);
      for (const { value } of [...args, ...yields]) reachable.add(value);
    }
    for (const instance of m.underConstruction) reachable.add(instance);
    for (const { content } of m.sharing.views.values()) reachable.add(content);
    return new Set(reachable.owned.flatMap((value) => [...(handles.find(value)?.candidates() ?? [])]));
  }

  /** Judges the current path, which leaves `activation` with `result`. */
  check(activation: Activation, result: Value | undefined, exit?: TS.Node): void {
    const { tracker } = this;
    if (this.candidates(activation).length === 0) return;
    tracker.escapes.releaseCaptured();
    const reachable = this.reachable(activation, result);
    const held = this.held.get(activation) ?? this.held.set(activation, new Set()).get(activation)!;
    const { activations } = tracker;
    const repetitions = activations
      .slice(0, activations.indexOf(activation) + 1)
      .flatMap(({ repeatedBy }) => repeatedBy ?? [])
      .reverse();
    const { counters, budget, frames } = tracker.m;
    const isRecursive = new Set(frames.map(({ unit }) => unit)).size < frames.length;
    const isSummarised = isRecursive || counters.length + budget.openEndedLoops > 0;
    const occasion = {};
    for (const handle of this.candidates(activation)) {
      const life = handle.life.content;
      if (reachable.has(handle)) held.add(handle);
      else {
        const loss = { handle, site: handle.site!, repetitions, isSummarised, exit, occasion };
        if (life.kind === 'live' && life.isConditional) this.doubtful.push([loss, held]);
        else this.certain.push(loss);
        tracker.handles.set(handle, ABSENT);
      }
    }
  }
}
