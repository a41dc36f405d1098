import type TS from 'typescript';
import { append, memoised, remembered } from '../memo.js';

/** In a path, any key: an item of a list, an entry of a map, or a computed member. */
export const ANY = '*';

export type Path = readonly string[];

/** Something that code may do to a value, or to the part of it at `path`. */
export interface Effect {
  /**
   * `write`: the part is replaced. `call`: it is called, so `list.push(1)` is a call at `['push']`.
   * `lend`: a library or host gets it, which changes no data but may call a function. `escape`: unknown code gets it.
   */
  readonly kind: 'write' | 'call' | 'lend' | 'escape';
  readonly path: Path;
  /** The target of the write, or the call. */
  readonly node: TS.Node;
  /** What a write stores, where no assignment shows it. */
  readonly value?: TS.Expression;
  /** The use of the value that leads to it. */
  readonly use: TS.Node;
  /** It happens while the function around `use` runs, so running that function shows it. Otherwise an alias was kept. */
  readonly isDirect: boolean;
}

/** An effect of code that cannot be run: markup, a decorator, a mock. */
export function outsideEffect(kind: Effect['kind'], path: Path, node: TS.Node): Effect {
  return { kind, path, node, use: node, isDirect: false };
}

export function isOutside({ node, use, isDirect }: Effect): boolean {
  return node === use && !isDirect;
}

export function keysMatch(a: string, b: string): boolean {
  return a === b || a === ANY || b === ANY;
}

/** The effects on one member, out of those on the object that holds it. */
export function effectsOnMember(effects: readonly Effect[], key: string): Effect[] {
  return effects
    .filter(({ path }) => path.length > 0 && keysMatch(path[0]!, key))
    .map((effect) => ({ ...effect, path: effect.path.slice(1) }));
}

/** The same effects, as seen from an object that has the value as a member. */
export function under(key: string, effects: readonly Effect[]): Effect[] {
  return effects.map((effect) => ({ ...effect, path: [key, ...effect.path] }));
}

/** Whether it gives the place itself another value. */
export function isReplacement({ kind, path }: Effect): boolean {
  return kind === 'write' && path.length === 0;
}

/** Effects arranged by their paths, to be laid over a value. */
export class Summary {
  private readonly kinds = new Set<Effect['kind']>();
  private readonly deeper = new Map<string, Effect[]>();
  private readonly members = new Map<string, Summary>();

  constructor(readonly effects: readonly Effect[]) {
    for (const effect of effects) {
      const [key, ...path] = effect.path;
      if (key === undefined) this.kinds.add(effect.kind);
      else append(this.deeper, key, { ...effect, path });
    }
  }

  /** Whether this is done to the value itself. */
  has(kind: Effect['kind']): boolean {
    return this.kinds.has(kind);
  }

  /** The keys of the members that something is done to. */
  keys(): Iterable<string> {
    return this.deeper.keys();
  }

  /** What is done by this key and no other. */
  at(key: string): Summary {
    return remembered(this.members, `=${key}`, () => new Summary(this.deeper.get(key) ?? []));
  }

  /** What may be done to the member with this key. */
  member(key: string): Summary {
    if (!this.deeper.has(ANY)) return this.deeper.has(key) ? this.at(key) : NO_EFFECTS;
    return remembered(this.members, `~${key}`, () => new Summary(effectsOnMember(this.effects, key)));
  }

  /** What may be done to any item of a list. */
  items(): Summary {
    const isItem = (key: string): boolean => key === ANY || /^\d/.test(key);
    return remembered(
      this.members,
      '',
      () => new Summary([...this.deeper].flatMap(([key, own]) => (isItem(key) ? own : []))),
    );
  }
}

const NO_EFFECTS = new Summary([]);

export const summaryOfEffects = memoised((effects: readonly Effect[]) => new Summary(effects));
