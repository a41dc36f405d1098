import type { Cell } from '../../contract/value.js';
import type { Sides } from './join.js';

export interface CellKind<T> {
  join(sides: Sides, a: T, b: T): T;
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
  /** While set, what each cell held before and after each write is added to it, even if that is later undone. */
  journal: Write[] | undefined;

  now(): number {
    return this.time;
  }

  cell<T>(kind: CellKind<T>, content: T, birth: number = this.time): Cell<T> {
    return { content, kind, birth, floor: undefined, aliases: undefined };
  }

  write<T>(cell: Cell<T>, content: T): void {
    if (cell.content === content) return;
    this.trail.push({ cell, content: cell.content });
    this.journal?.push({ cell, content: cell.content }, { cell, content });
    cell.content = content;
  }

  mark(): Mark {
    return { length: this.trail.length, time: ++this.time };
  }

  bornSince(cell: Cell<unknown>, time: number): boolean {
    return cell.birth >= time;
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
