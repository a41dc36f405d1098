import type TS from 'typescript';
import type { Access } from './nodes.js';

/** A declared name, with every use of it in its file. */
export interface Binding {
  readonly name: TS.Identifier;
  /** The function or file that it lives in. */
  readonly container: TS.Node;
  /** The block that it is visible in. */
  readonly block: TS.Node;
  readonly isVar: boolean;
  /** It is declared with `declare`, so something else defines it. */
  readonly isAmbient: boolean;
  readonly text: string;
  /** Another function than its container uses it. */
  isCaptured: boolean;
  readonly references: TS.Identifier[];
  /** Assignments to it, and declarations after the first. */
  readonly writes: TS.Identifier[];
}

/**
 * What code does with a name, or with a member of it however deep. `written` is for the name itself and `changed` for
 * a member. `read` is for an operand, a condition or an index, and `stored` for all that can make an alias.
 */
export type Use = 'declared' | 'written' | 'changed' | 'called' | 'constructed' | 'passed' | 'stored' | 'read';

/** A place in a file that the quick passes over its code look at. */
export interface Mention {
  /** A `member` is a method or `shape`. A `type` is that of a cast or a variable.  */
  readonly kind: 'name' | 'this' | 'super' | 'member' | 'type';
  readonly node: TS.Node;
  readonly pos: number;
  /** How many of the file's nodes come before it. */
  readonly ordinal: number;
  /** Empty but for a name or a member. */
  readonly text: string;
  readonly use: Use;
  /** The property that is taken from it at once: `b`, for the `a` of `a.b`. */
  readonly member: string | undefined;
  /** For a member, the name or `this` that it is taken from, if that is all there is before it. */
  readonly owner: Mention | undefined;
  /** It is in a function or class that a declaration names. */
  readonly isDormant: boolean;
  readonly container: TS.Node;
  binding: Binding | undefined;
}

/** What one pass over a file's syntax finds. Asking the checker for each name would cost several times as much. */
export interface FileIndex {
  readonly file: TS.SourceFile;
  readonly bindings: ReadonlyMap<TS.Node, Binding>;
  /** The names that each block declares. */
  readonly blocks: ReadonlyMap<TS.Node, ReadonlyMap<string, Binding>>;
  /** In source order. */
  readonly mentions: readonly Mention[];
  readonly accesses: ReadonlyMap<string, readonly Access[]>;
  readonly propertyWrites: ReadonlyMap<string, readonly Access[]>;
  /** The uses of each name that the file does not declare, or only with `declare`. */
  readonly unbound: ReadonlyMap<string, readonly TS.Identifier[]>;
  /** The classes that extend something. */
  readonly subclasses: readonly TS.ClassLikeDeclaration[];
  readonly nodeCount: number;
  /** Functions, classes and static initialisers, outermost first. */
  readonly units: readonly TS.Node[];
}

/** The binding that `name` refers to at `node`. */
export function lookUp(index: FileIndex, name: string, node: TS.Node): Binding | undefined {
  for (let block: TS.Node | undefined = node; block; block = block.parent) {
    const binding = index.blocks.get(block)?.get(name);
    if (binding) return binding;
  }
  return undefined;
}

function firstFrom(mentions: readonly Mention[], position: number): number {
  let low = 0;
  let high = mentions.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (mentions[middle]!.pos < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function mentionsWithin({ mentions }: FileIndex, node: TS.Node): Mention[] {
  return mentions.slice(firstFrom(mentions, node.pos), firstFrom(mentions, node.end));
}

/** About how many nodes some code has. Unlike its length, that does not change with comments, layout or names. */
export function sizeOfCode({ mentions, nodeCount }: FileIndex, node: TS.Node): number {
  const end = mentions[firstFrom(mentions, node.end)]?.ordinal ?? nodeCount;
  // A table of numbers before a function has no mention in it, and is no part of that function.
  return node.parent ? end - (mentions[firstFrom(mentions, node.pos)]?.ordinal ?? end) : nodeCount;
}
