// A handle is one tensor as the program owns it. Its life is a cell, so it is undone and joined with the rest of a path.
import type TS from 'typescript';
import type { Library } from '../../contract/library.js';
import type { Cell, InstanceValue, TensorValue } from '../../contract/value.js';
import type { Sides } from '../../domain/state/join.js';
import { type CellKind, contentIn, type Snapshot, type Store } from '../../domain/state/store.js';
import type { Frame } from '../machine.js';

/** What can be freed. */
export type Owned = TensorValue | InstanceValue;

/** Frees the tensors that are made while it is open. */
export interface TensorScope {
  /** A `callback` ends at an `await` too. Nothing is known of what an `opaque` one frees. */
  readonly kind: 'callback' | 'manual' | 'opaque';
  readonly name: string;
  readonly node: TS.Node;
  readonly parent: TensorScope | undefined;
  readonly isTaped: boolean;
  readonly handles: Handle[];
}

/** How a tensor came to be gone. */
export interface Death {
  readonly how: 'freed' | 'moved' | 'scope' | 'await' | 'using';
  /** The op or scope that did it. */
  readonly name: string;
  readonly node: TS.Node;
  /** The tensor's expression there. */
  readonly operand?: TS.Expression;
  readonly wantsUnique?: boolean;
  readonly frames: readonly Frame[];
  readonly time: number;
}

interface Live {
  readonly kind: 'live';
  readonly owner: TensorScope | undefined;
  /** It has at most this many. */
  readonly references: number;
  /** It was made on only some of the paths that lead here. */
  readonly isConditional: boolean;
  /** The last use that took a reference which it had not added itself. */
  readonly taken?: Death;
}

/** An `absent` tensor was not made on this path, or has been counted as lost. */
export type Life = Live | { readonly kind: 'absent' | 'unknown' } | { readonly kind: 'dead'; readonly death: Death };

export const ABSENT: Life = { kind: 'absent' };
export const UNKNOWN: Life = { kind: 'unknown' };

function joinLives(a: Life, b: Life): Life {
  if (a.kind === 'absent' || b.kind === 'absent') {
    const other = a.kind === 'absent' ? b : a;
    return other.kind === 'live' && !other.isConditional ? { ...other, isConditional: true } : other;
  }
  if (a.kind === 'dead' && b.kind === 'dead') return a.death.time < b.death.time ? a : b;
  if (a.kind !== 'live' || b.kind !== 'live' || a.owner !== b.owner || a.references !== b.references) return UNKNOWN;
  return a.isConditional ? a : b;
}

const LIFE: CellKind<Life> = { join: (_, a, b) => joinLives(a, b) };

/** Where a tensor that this run made came from. */
export interface Birth {
  readonly node: TS.Node;
  /** The calls that led there, outermost first. */
  readonly frames: readonly Frame[];
  readonly time: number;
  /** The same for the tensor that this code makes the next time round. */
  readonly key: string;
  /** It stands for one tensor or more. */
  readonly isMany: boolean;
}

/** The tensors that may share one block of data. */
export interface Storage {
  readonly handles: Handle[];
  /** Others may too. */
  isOpen: boolean;
}

export class Handle {
  /** It is one of these, since a join or a read from a list made it. */
  parts: readonly Handle[] = [];
  /** The handles that it is a part of. */
  readonly wholes: Handle[] = [];
  storage: Storage = { handles: [this], isOpen: true };
  /** The expression that gives it to its owner, and how many frames deep that is. Both move out as it is returned. */
  site: TS.Node | undefined;
  depth = 0;
  /** The variables that were declared with it. */
  readonly names: TS.Identifier[] = [];
  /** On some path it was freed, or given to code that may free it. */
  mayBeFreed = false;
  /** On some path it was read after that, which works while another tensor shares its data. */
  mayOutlive = false;
  /** The model whose weight it is. */
  model: Handle | undefined;

  constructor(
    readonly library: Library,
    readonly life: Cell<Life>,
    readonly birth: Birth | undefined,
  ) {}

  /** Itself, and every handle that it may be. */
  candidates(): Set<Handle> {
    const found = new Set<Handle>([this]);
    for (const handle of found) for (const part of handle.parts) found.add(part);
    return found;
  }

  /** How it died, if it is certainly gone. */
  get death(): Death | undefined {
    const { content } = this.life;
    if (content.kind === 'dead') return content.death;
    const made = [...this.candidates()].filter(({ parts }) => parts.length === 0);
    const [first] = made.map(({ life }) => life.content);
    return made.every(({ life }) => life.content.kind === 'dead') && first?.kind === 'dead' ? first.death : undefined;
  }

  /** Whether all that may share its data are gone too. */
  get isDataGone(): boolean {
    return [...this.candidates()].every(
      ({ parts, storage }) =>
        parts.length > 0 || (!storage.isOpen && storage.handles.every(({ life }) => life.content.kind === 'dead')),
    );
  }

  /** From now on, it may share data with `other`, or with a tensor that is not known. */
  share(other: Handle | undefined): void {
    const sources = other ? [...other.candidates()].filter(({ parts }) => parts.length === 0) : [];
    this.storage.isOpen ||= !other;
    for (const { storage } of sources) {
      const own = this.storage;
      if (storage === own) continue;
      storage.isOpen ||= own.isOpen;
      for (const handle of own.handles) storage.handles.push(((handle.storage = storage), handle));
    }
  }

  openStorage(): void {
    for (const { storage } of this.candidates()) storage.isOpen = true;
  }
}

/** The handles of one run. */
export class Handles {
  /** Those that the run made, oldest first. */
  readonly made: Handle[] = [];
  readonly weights: Handle[] = [];
  private readonly byCell = new Map<object, Handle>();

  constructor(private readonly store: Store) {}

  get isEmpty(): boolean {
    return this.byCell.size === 0;
  }

  find({ cell }: Owned): Handle | undefined {
    return this.byCell.get(cell);
  }

  /** A value from outside the run gets a handle of which nothing is known. */
  of(value: Owned): Handle {
    return this.find(value) ?? this.add(value, UNKNOWN, undefined);
  }

  /** The same for one that is known to be alive, with one reference and in no scope. */
  adopt(value: Owned, mayShare: boolean): Handle {
    const handle = this.add(value, { kind: 'live', owner: undefined, references: 1, isConditional: false }, undefined);
    handle.storage.isOpen = mayShare;
    return handle;
  }

  private add(value: Owned, life: Life, birth: Birth | undefined): Handle {
    // It counts as older than every branch, so that each join sees on which paths it exists.
    const handle = new Handle(value.library, this.store.cell(LIFE, life, 0), birth);
    this.byCell.set(value.cell, handle);
    return handle;
  }

  make(value: Owned, birth: Birth, owner: TensorScope | undefined, references: number = 1): Handle {
    const handle = this.add(value, ABSENT, birth);
    handle.storage.isOpen = false;
    handle.site = birth.node;
    handle.depth = birth.frames.length;
    this.made.push(handle);
    owner?.handles.push(handle);
    this.set(handle, { kind: 'live', owner, references, isConditional: false });
    return handle;
  }

  set(handle: Handle, life: Life): void {
    this.store.write(handle.life, life);
  }

  /** `value` is one of `parts`, each as it is on its own path. */
  derive(value: Owned, parts: readonly (readonly [Owned, Snapshot | undefined])[]): void {
    if (!parts.some(([part]) => this.find(part))) return;
    const lives = parts.map(([part, path]) => contentIn(path, this.of(part).life));
    const joined = lives.some(({ kind }) => kind === 'absent') ? UNKNOWN : lives.reduce(joinLives);
    // Scopes free the parts, so only a count of references can be kept for the whole.
    const isKept = joined.kind === 'dead' || value.library.lifetimes?.reference !== undefined;
    const handle = this.add(value, isKept ? joined : UNKNOWN, undefined);
    handle.parts = parts.map(([part]) => this.of(part));
    for (const part of handle.parts) part.wholes.push(handle);
  }

  joined({ left, right }: Sides, merged: Owned, a: Owned, b: Owned): void {
    this.derive(merged, [
      [a, left],
      [b, right],
    ]);
  }

  /** Gives up what is known of it, as code that is not followed has it. */
  release(handle: Handle): void {
    const related = handle.candidates();
    // A reference may be added through any other name for it.
    if (handle.library.lifetimes?.reference)
      for (const each of related) for (const whole of each.wholes) related.add(whole);
    for (const each of related) {
      each.mayBeFreed = each.storage.isOpen = true;
      if (each.life.content.kind !== 'absent') this.set(each, UNKNOWN);
    }
  }

  /** It may have been freed, and may not. */
  mayFree(handle: Handle): void {
    for (const each of handle.candidates()) {
      each.mayBeFreed = true;
      if (each.life.content.kind === 'live') this.set(each, UNKNOWN);
    }
  }

  free(handle: Handle, death: Death): void {
    this.mayFree(handle);
    if (handle.life.content.kind !== 'dead') this.set(handle, { kind: 'dead', death });
  }
}
