// The scopes that are open on the current path, and what each frees when it ends.
import type TS from 'typescript';
import type { Cell, Value } from '../../contract/value.js';
import type { CellKind } from '../../domain/state/store.js';
import { type Depth, leavesOf } from './contents.js';
import type { Death, Handle, TensorScope } from './handles.js';
import type { Tracker } from './tracker.js';

interface Current {
  readonly scope: TensorScope | undefined;
}

/** Where two paths have different scopes open, whatever is made has an owner that is not known. */
const CURRENT: CellKind<Current> = {
  join: (_, a, b) =>
    a.scope === b.scope ? a : { scope: { ...(a.scope ?? b.scope)!, kind: 'opaque', parent: undefined, handles: [] } },
};

export class Scopes {
  private readonly cell: Cell<Current>;

  constructor(private readonly tracker: Tracker) {
    this.cell = tracker.m.store.cell(CURRENT, { scope: undefined }, 0);
  }

  get current(): TensorScope | undefined {
    return this.cell.content.scope;
  }

  /** Innermost first. */
  private get chain(): TensorScope[] {
    const chain: TensorScope[] = [];
    for (let scope = this.current; scope; scope = scope.parent) chain.push(scope);
    return chain;
  }

  get isTaped(): boolean {
    return this.chain.some(({ isTaped }) => isTaped);
  }

  open(kind: TensorScope['kind'], name: string, node: TS.Node, isTaped: boolean = false): TensorScope {
    const scope = { kind, name, node, parent: this.current, isTaped, handles: [] };
    this.tracker.m.store.write(this.cell, { scope });
    return scope;
  }

  private ownedBy(scope: TensorScope): Handle[] {
    return scope.handles.filter(({ life: { content } }) => content.kind === 'live' && content.owner === scope);
  }

  /** Ends a scope, unless an `await` has. The tensors in `result` pass to the scope around it. */
  close(scope: TensorScope, result: Value, depth: Depth, node: TS.Node = scope.node): void {
    const { handles, m } = this.tracker;
    if (this.current === scope && scope.kind !== 'opaque') {
      this.pass(scope, result, depth);
      this.end(scope, this.tracker.death('scope', scope.name, node));
    } else {
      for (const handle of this.ownedBy(scope)) handles.release(handle);
      if (this.chain.includes(scope)) m.store.write(this.cell, { scope: scope.parent });
    }
  }

  private pass(scope: TensorScope, result: Value, depth: Depth): void {
    const { handles, m } = this.tracker;
    const owned = new Set(this.ownedBy(scope));
    for (const { value, isOptional } of leavesOf(m.ts, result, depth)) {
      // A getter may give the library a tensor to leave alive.
      if (value.kind === 'closure' && value.isGetter) this.tracker.escapes.releaseAll(value);
      const handle = value.kind === 'tensor' ? handles.find(value) : undefined;
      if (!handle || value.kind !== 'tensor') continue;
      const life = handle.life.content;
      const candidates = [...handle.candidates()].filter(({ parts }) => parts.length === 0);
      if (life.kind === 'live' && owned.has(handle) && (!isOptional || life.isConditional)) {
        handles.set(handle, { ...life, owner: scope.parent });
        scope.parent?.handles.push(handle);
      } else if (life.kind === 'dead' || !candidates.some((one) => owned.has(one))) continue;
      else {
        for (const candidate of candidates) if (owned.has(candidate)) handles.release(candidate);
        // Whichever of them it is, that one lives on.
        if (!isOptional && candidates.every((one) => owned.has(one)))
          handles.make(value, candidates.at(-1)!.birth!, scope.parent).share(undefined);
      }
    }
  }

  private end(scope: TensorScope, death: Death): void {
    const { handles, m } = this.tracker;
    for (const handle of this.ownedBy(scope)) handles.free(handle, death);
    m.store.write(this.cell, { scope: scope.parent });
  }

  /** The callback of a scope returns at its first `await`, with a promise. */
  suspend(): void {
    const { handles, m } = this.tracker;
    for (let scope = this.current; scope && scope.kind === 'callback'; scope = this.current) {
      const isOwnCallback = m.frames.findLast(({ site }) => site === scope.node) === m.frame;
      // A callback that has only started an async function may yet return what that function is using.
      if (!isOwnCallback) for (const handle of this.ownedBy(scope)) handles.release(handle);
      this.end(scope, this.tracker.death('await', scope.name, scope.node));
    }
  }
}
