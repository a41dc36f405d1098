// Code that the run does not follow may free or keep the tensors within its reach, unless its text shows that it only borrows.
import type TS from 'typescript';
import type { Library } from '../../contract/library.js';
import type { ClosureValue, Scope, Value } from '../../contract/value.js';
import { escape } from '../../domain/state/escape.js';
import { isBorrowedByAll, onlyBorrows, onlyFrees } from '../../graph/borrowing.js';
import type { Place } from '../../graph/place.js';
import { remembered } from '../../memo.js';
import { contains } from '../../syntax/nodes.js';
import { findVariable } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { shareEscapedCode } from '../sharing/captures.js';
import { Reachable } from './contents.js';
import type { Handle, Handles } from './handles.js';

export class Escapes {
  /** The functions that share each iteration's own variables. The run's captures have those of one iteration only. */
  private readonly iterations = new Map<Scope, Set<TS.Node>>();
  private readonly shared = new WeakSet<ClosureValue>();

  constructor(
    private readonly m: Machine,
    private readonly handles: Handles,
  ) {}

  private noteShared(closure: ClosureValue): void {
    const { node, scope: innermost } = closure;
    this.shared.add(closure);
    for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
      if (this.m.ts.isIterationStatement(scope.node, false))
        remembered(this.iterations, scope, () => new Set()).add(node);
    }
  }

  private release({ owned }: Reachable): void {
    for (const handle of owned.flatMap((value) => this.handles.find(value) ?? [])) this.handles.release(handle);
  }

  /** What the functions use is given up when they are shared. */
  private letRun({ closures }: Reachable): void {
    for (const closure of closures) if (!this.shared.has(closure)) escape(this.m, closure);
  }

  escaped(value: Value): void {
    if (value.kind === 'closure') this.noteShared(value);
    const reachable = new Reachable(false).add(value);
    this.release(reachable);
    this.letRun(reachable);
  }

  /** Gives up at once all that a value leads to, through functions too. */
  releaseAll(value: Value): void {
    this.release(new Reachable(true).add(value));
  }

  /** Every handle that a tensor in the value may be. */
  handlesIn(value: Value | undefined): Handle[] {
    const owned = this.handles.isEmpty ? [] : new Reachable(false).add(value).owned;
    return owned.flatMap((one) => [...(this.handles.find(one)?.candidates() ?? [])]);
  }

  /** Those of the tensors in a value that are known to be alive. */
  private librariesIn(value: Value): Library[] {
    const alive = this.handlesIn(value).filter(({ life }) => life.content.kind === 'live');
    return [...new Set(alive.map(({ library }) => library))];
  }

  /** Code that is not run has these uses of a value. */
  skipped(value: Value, uses: readonly TS.Node[]): void {
    const { project } = this.m;
    for (const library of this.librariesIn(value)) {
      const owning = uses.filter((use) => !onlyBorrows(project, library, use));
      if (owning.some((use) => !onlyFrees(project, library, use))) this.escaped(value);
      else if (owning.length > 0) for (const handle of this.handlesIn(value)) this.handles.mayFree(handle);
    }
  }

  private inPlace(value: Value, place: Place): void {
    if (this.librariesIn(value).some((library) => !isBorrowedByAll(this.m.project, library, place)))
      this.escaped(value);
  }

  /** Gives up what the functions that may run at any time could free or keep. */
  releaseCaptured(): void {
    const { m } = this;
    do {
      shareEscapedCode(m);
      for (const captures of m.sharing.captures.values()) {
        for (const { binding, scope, uses, isExposed } of captures.values()) {
          const value = findVariable(m, scope, binding)?.content;
          if (!value) continue;
          this.letRun(new Reachable(false).add(value));
          if (isExposed) this.inPlace(value, m.project.places.variable(binding));
          else this.skipped(value, [...uses]);
        }
      }
      for (const [{ variables }, code] of this.iterations) {
        for (const [{ isCaptured, references }, { content }] of variables) {
          const uses = isCaptured ? references.filter((use) => [...code].some((node) => contains(node, use))) : [];
          if (uses.length === 0) continue;
          this.letRun(new Reachable(false).add(content));
          this.skipped(content, uses);
        }
      }
      for (const { value } of m.sharing.loans) this.escaped(value);
    } while (m.escapedCode.length > 0);
  }

  /** The same for all that other code can reach. */
  releaseShared(): void {
    const { m } = this;
    this.releaseCaptured();
    for (const [place, { content }] of m.sharing.views) this.inPlace(content, place);
    for (const { cell, class: owner } of m.escapedInstances)
      for (const [name, field] of cell.content.fields) this.inPlace(field, m.project.places.field(owner!.node, name));
  }
}
