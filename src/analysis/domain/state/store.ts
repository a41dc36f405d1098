import type { HeapValue } from '../values/value.js';
import type { Sides } from './join.js';

export interface CellKind<T> {
  join(sides: Sides, a: T, b: T): T;
}

/** A mutable place. It is written only through a store, which can undo the write. */
export interface Cell<T> {
  content: T;
  readonly kind: CellKind<T>;
  /** The store that made it, and when. To any other store it has always existed. */
  readonly store: Store;
  readonly birth: number;
  /** Set once it stands for several objects: writes are weak, and symbols from this id on are renewed by each read. */
  floor?: number;
  /** Values that may be the same object, since one was joined from the other. */
  aliases?: HeapValue[];
}

export interface Mark {
  readonly length: number;
  readonly time: number;
}

/** What one path has written since a mark. */
export interface Snapshot {
  readonly contents: ReadonlyMap<Cell<unknown>, unknown>;
  readonly time: number;
}

export interface Write {
  readonly cell: Cell<unknown>;
  readonly content: unknown;
}

const NO_WRITES: Snapshot['contents'] = new Map();

/** The state of one path, with a trail of writes. A fork costs as much as its branches write, whatever the heap's size. */
export class Store {
  private readonly trail: Write[] = [];
  private time = 1;
  rollbacks = 0;
  /** While set, every write is added to it, even one that is later undone. */
  journal: Write[] | undefined;

  now(): number {
    return this.time;
  }

  cell<T>(kind: CellKind<T>, content: T, birth: number = this.time): Cell<T> {
    return { content, kind, store: this, birth, floor: undefined, aliases: undefined };
  }

  write<T>(cell: Cell<T>, content: T): void {
    if (cell.content === content) return;
    this.trail.push({ cell, content: cell.content });
    this.journal?.push({ cell, content });
    cell.content = content;
  }

  mark(): Mark {
    return { length: this.trail.length, time: ++this.time };
  }

  bornSince(cell: Cell<unknown>, time: number): boolean {
    return cell.store === this && cell.birth >= time;
  }

  /** `withYoung` includes the cells made since the mark, which matter if other paths branched off after them. */
  snapshot(mark: Mark, withYoung: boolean = false): Snapshot {
    let contents: Map<Cell<unknown>, unknown> | undefined;
    for (let index = mark.length; index < this.trail.length; index++) {
      const { cell } = this.trail[index]!;
      if (withYoung || !this.bornSince(cell, mark.time)) (contents ??= new Map()).set(cell, cell.content);
    }
    return { contents: contents ?? NO_WRITES, time: ++this.time };
  }

  /** Cells made since the mark keep their contents unless `withYoung` is set: only the undone path can reach them. */
  rollback(mark: Mark, withYoung: boolean = false): void {
    this.rollbacks++;
    while (this.trail.length > mark.length) {
      const { cell, content } = this.trail.pop()!;
      if (withYoung || !this.bornSince(cell, mark.time)) cell.content = content;
    }
  }

  replay(snapshot: Snapshot): void {
    if (snapshot.contents.size > 0) snapshot.contents.forEach((content, cell) => this.write(cell, content));
  }
}

export function contentIn<T>(snapshot: Snapshot | undefined, cell: Cell<T>): T {
  return snapshot?.contents.has(cell) ? (snapshot.contents.get(cell) as T) : cell.content;
}
