// What JavaScript's own functions do with their arguments, for code that is read and not run.
import type TS from 'typescript';
import { ownMember } from '../contract/library.js';
import { calleeName, isAccess, isWriteTarget } from '../syntax/nodes.js';

/** What a call gives of a container: itself, one item, a new list of its items, or one of `[key, item]` pairs. */
export type Yield = 'self' | 'item' | 'items' | 'pairs' | 'flattened' | 'copy';

export interface MethodEffects {
  readonly gives?: Yield;
  /** What each parameter of its callback gets. The callback runs before the call returns, or its promise settles. */
  readonly passes?: readonly (Yield | undefined)[];
  /** Its arguments become items of the receiver, or of the result. */
  readonly stores?: 'receiver' | 'result';
  readonly mutates?: true;
  /** It tells whether, or where, the receiver has its argument. */
  readonly looksUp?: true;
}

const EACH = ['item', undefined, 'self'] as const;
const READS: MethodEffects = {};
const LOOKS_UP: MethodEffects = { looksUp: true };
const VISITS: MethodEffects = { passes: EACH };
const FINDS: MethodEffects = { passes: EACH, gives: 'item' };
const REDUCES: MethodEffects = { passes: ['item', ...EACH], gives: 'item', stores: 'result' };
const COPIES: MethodEffects = { gives: 'items' };
const INSERTS: MethodEffects = { stores: 'receiver', mutates: true };
const REMOVES: MethodEffects = { gives: 'item', mutates: true };

/** Those of lists, maps, sets, patterns and promises. A promise stands for the value that it holds. */
const METHODS: Readonly<Record<string, MethodEffects>> = {
  includes: LOOKS_UP,
  indexOf: LOOKS_UP,
  lastIndexOf: LOOKS_UP,
  has: LOOKS_UP,
  test: LOOKS_UP,
  hasOwnProperty: READS,
  join: READS,
  keys: READS,
  toString: READS,
  forEach: VISITS,
  map: VISITS,
  flatMap: VISITS,
  some: VISITS,
  every: VISITS,
  findIndex: VISITS,
  findLastIndex: VISITS,
  find: FINDS,
  findLast: FINDS,
  filter: { passes: EACH, gives: 'items' },
  reduce: REDUCES,
  reduceRight: REDUCES,
  at: { gives: 'item' },
  get: { gives: 'item' },
  slice: COPIES,
  values: COPIES,
  toReversed: COPIES,
  toSorted: { passes: ['item', 'item'], gives: 'items' },
  toSpliced: { gives: 'items', stores: 'result' },
  with: { gives: 'items', stores: 'result' },
  concat: { gives: 'items', stores: 'result' },
  entries: { gives: 'pairs' },
  flat: { gives: 'flattened' },
  push: INSERTS,
  unshift: INSERTS,
  set: { ...INSERTS, gives: 'self' },
  fill: { ...INSERTS, gives: 'self' },
  splice: { ...INSERTS, gives: 'items' },
  pop: REMOVES,
  shift: REMOVES,
  sort: { passes: ['item', 'item'], gives: 'self', mutates: true },
  reverse: { gives: 'self', mutates: true },
  copyWithin: { gives: 'self', mutates: true },
  delete: { mutates: true },
  clear: { mutates: true },
  then: { passes: ['self'] },
  catch: { gives: 'self' },
  finally: { gives: 'self' },
};

export function builtinMethod(name: string | undefined): MethodEffects | undefined {
  return name === undefined ? undefined : ownMember(METHODS, name);
}

/** What each function does with its first argument. `Object.assign` and `Array.from` do more. */
const FUNCTIONS: Readonly<Record<string, Yield>> = {
  'Object.freeze': 'self',
  'Object.values': 'items',
  'Object.entries': 'pairs',
  'Array.from': 'items',
  'Promise.resolve': 'self',
  'Promise.all': 'self',
  'Promise.race': 'item',
  Map: 'flattened',
  Set: 'items',
};

export function builtinFunction(path: string): Yield | undefined {
  return ownMember(FUNCTIONS, path);
}

const ONLY_READS =
  /^((Math|Number|JSON|Date|console|performance|assert|Buffer|\w+\d+(Clamped)?Array)(\..*)?|BigInt|String|Boolean|parse\w+|is\w+|structuredClone|Array\.isArray|ArrayBuffer\.isView|Object\.(keys|hasOwn|is))$/;

/** Whether a global function neither changes nor keeps what it is given. */
export function onlyReads(path: string): boolean {
  return ONLY_READS.test(path);
}

const GLOBAL_OBJECTS = ['window', 'globalThis', 'self', 'global'];

export function namesGlobalObject(name: string | undefined): boolean {
  return name !== undefined && GLOBAL_OBJECTS.includes(name);
}

/** The assignment or call by which a use of a place puts something in it: `state.model = ...`, `list.push(...)`. */
export function fillerAt(ts: typeof TS, use: TS.Node): TS.Node | undefined {
  let target = use;
  while (isAccess(ts, target.parent) && target.parent.expression === target) target = target.parent;
  const { parent } = target;
  const adds =
    ts.isCallExpression(parent) &&
    parent.expression === target &&
    builtinMethod(calleeName(ts, parent.expression))?.stores === 'receiver';
  return adds || isWriteTarget(ts, target) ? parent : undefined;
}
