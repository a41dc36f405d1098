import type TS from 'typescript';
import type { Size } from '../../shape/index.js';
import type { InstanceType, Library, Op, Table } from './library.js';
import type { ClassNode } from '../syntax/class-index.js';
import type { Binding } from '../syntax/file-index.js';
import type { OpenShape, TensorShape } from './open-shape.js';

/** A part of the heap. It is written only through a store, which can undo the write. */
export interface Cell<T> {
  content: T;
  /** Joins what two paths left in it. `sides` is the store's account of those paths. */
  readonly kind: { join(sides: object, a: T, b: T): T };
  /** When it was made. */
  readonly birth: number;
  /** Set once it stands for several objects: writes are weak, and symbols from this id on are renewed by each read. */
  floor?: number;
  /** Values that may be the same object, since one was joined from the other. */
  aliases?: HeapValue[];
}

export interface UnknownValue {
  readonly kind: 'unknown';
  /** Why it is unknown, as a clause: `x is a parameter`. */
  readonly reason: string;
  /** What the user's code calls it. */
  name?: string;
  views?: Views;
  identity?: Identity;
  stale?: Stale;
  /** An operator gave it, so it is no list or object. */
  isPrimitive?: boolean;
  /** It is a parameter of the run's root, or a part of one, and so is one value in all the items of a list. */
  isGiven?: boolean;
}

/** The symbols that every copy of a constant's unknown value has, made on demand. */
export interface Identity {
  number?: Size;
  length?: Size;
  fields?: Map<string, Identity>;
}

/** A part of a place. */
export interface Source {
  readonly place: object;
  readonly path: readonly string[];
}

/** The value is `local`, unless other code has put another one in `source`. */
export interface Stale {
  readonly local: Value | undefined;
  readonly source: Source;
}

/** What an unknown value was taken for so far. Keeping these makes two uses of one value agree. */
export interface Views {
  number?: Size;
  /** The parameter or config field that it is. */
  setting?: string;
  length?: Size;
  shape?: TensorShape;
  fields?: Map<string, Value>;
  /** It was an operand of this tensor's library, which may take plain data too. */
  tensor?: TensorValue;
  /** On the current path, its type says that it is that tensor. */
  typed?: Cell<boolean>;
  /** The library of an assertion that has passed it. */
  assertedBy?: Library;
  /** It was read as nested lists. */
  isList?: boolean;
  /** Its type comes from a comment or a cast, and so proves nothing. */
  isClaimed?: boolean;
  /** The library whose tensor that type names. */
  claimedBy?: Library;
}

export interface StringValue {
  readonly kind: 'string';
  readonly value?: string;
  /** Without a `value`: it is one of these, whose text may hold the characters of `PATH`. */
  readonly options?: readonly (string | StringValue)[];
}

export interface TensorState {
  readonly shape: TensorShape;
  readonly dtype: string | undefined;
}

export interface TensorValue {
  readonly kind: 'tensor';
  readonly library: Library;
  readonly cell: Cell<TensorState>;
  /** Where it was made. */
  readonly origin?: TS.Node;
}

/** An array whose items are not told apart. */
export interface ArraySummary {
  readonly items?: undefined;
  readonly length: Size;
  /** Stands for every item; there is none while no item has been stored. */
  readonly element: Value | undefined;
  /** Symbols from this id on may differ between items, so each read renews them. */
  readonly floor: number;
  /** Set when its items are the sizes of a tensor of unknown rank. */
  readonly shapeOf?: OpenShape;
  /** Code that is not followed holds it. */
  readonly escaped?: boolean;
}

export type ArrayState = { readonly items: readonly Value[] } | ArraySummary;

export interface ArrayValue {
  readonly kind: 'array';
  /** `Array`, `Float32Array`, `Buffer`, `ArrayBuffer`...; undefined for an array of unknown class. */
  readonly type: string | undefined;
  readonly cell: Cell<ArrayState>;
  /** `fill` has set all its items. */
  prefilled?: boolean;
  /** It was written past its end. Its callbacks skip the gap. */
  hasHoles?: boolean;
}

export interface ObjectState {
  readonly fields: ReadonlyMap<string, Value>;
  /** It may have other fields. */
  readonly open?: boolean;
  /** Code that is not followed holds it. */
  readonly escaped?: boolean;
  /** Fields that code which is not followed may write. */
  readonly lost?: ReadonlySet<string>;
  /** Stands for every value that was stored under a key which is not known. */
  readonly rest?: Value;
}

export interface ObjectValue {
  readonly kind: 'object';
  readonly cell: Cell<ObjectState>;
  readonly class?: ClassValue;
  /** For a `Map`, whose fields are its entries. */
  readonly isMap?: true;
  /** It is the `this` of a method analysed alone: any instance of its class or of a subclass. */
  readonly symbolic?: true;
  /** It is constructed with nothing known of the caller, which may be a subclass. */
  mayBeSubclass?: true;
}

/** One run of a function, a file or a loop's body. */
export interface Scope {
  readonly parent: Scope | undefined;
  readonly node: TS.Node;
  readonly birth: number;
  readonly variables: Map<Binding, Variable>;
  readonly self?: Value;
  /** The class whose member this is, for `super`. */
  readonly home?: ClassValue;
  /** It is not running here. The variables that it lacks are read as places. */
  readonly detached: boolean;
}

export type Variable = Cell<Value>;

export interface ClosureValue {
  readonly kind: 'closure';
  readonly node: TS.FunctionLikeDeclaration;
  readonly scope: Scope;
  readonly home?: ClassValue;
  readonly boundThis?: Value;
  /** It runs when the member that holds it is read. */
  readonly isGetter?: boolean;
  /** Its caller waits for it, and if it is a generator, drives it to its end as if each `yield` were an `await`. */
  readonly isCoroutine?: boolean;
  escaped?: boolean;
}

export interface ClassValue {
  readonly kind: 'class';
  readonly node: ClassNode;
  readonly scope: Scope;
  readonly base: Value | undefined;
  escaped?: boolean;
}

/** A library's namespace, class or function. */
export interface NativeValue {
  readonly kind: 'native';
  readonly library: Library;
  readonly name: string;
  readonly op?: Op;
  readonly members?: Table;
  /** Values that it holds, which escape with it. */
  readonly captured?: readonly Value[];
  /** The place that it is the setter of. */
  readonly sets?: object;
}

export interface InstanceState {
  readonly type: InstanceType<unknown>;
  readonly state: unknown;
  readonly escaped?: boolean;
}

/** A library's object other than a tensor: a layer, a model. */
export interface InstanceValue {
  readonly kind: 'instance';
  readonly library: Library;
  readonly type: InstanceType<unknown>;
  readonly cell: Cell<InstanceState>;
}

/** Part of JavaScript or Node, known by its path: `Math.floor`. */
export interface BuiltinValue {
  readonly kind: 'builtin';
  readonly path: string;
}

/** A module of the project. Its exports are evaluated when they are read. */
interface ModuleValue {
  readonly kind: 'module';
  readonly file: TS.SourceFile;
}

export interface PromiseValue {
  readonly kind: 'promise';
  readonly value: Value;
  /** Set when it holds a tensor's values on their way back from the device. */
  readonly readBackBy?: Library;
}

interface GeneratorValue {
  readonly kind: 'generator';
  /** Stands for everything that it yields. */
  readonly element: Value;
  readonly floor: number;
}

/** The comparison behind a boolean. A branch on it assumes its outcome. */
export type Test =
  | { readonly relation: 'equal'; readonly left: Size; readonly right: Size }
  | { readonly relation: 'order'; readonly left: Size; readonly right: Size }
  | { readonly relation: 'not'; readonly test: Test }
  | { readonly relation: 'and'; readonly tests: readonly (Test | undefined)[] };

export type Value =
  | UnknownValue
  | { readonly kind: 'undefined' }
  | { readonly kind: 'null' }
  | { readonly kind: 'number'; readonly size: Size }
  | { readonly kind: 'bigint'; readonly value?: bigint }
  | StringValue
  | { readonly kind: 'boolean'; readonly value?: boolean; readonly test?: Test }
  /** `value`, or else null or undefined. */
  | { readonly kind: 'optional'; readonly value: Value }
  | TensorValue
  | ArrayValue
  | ObjectValue
  | ClosureValue
  | ClassValue
  | NativeValue
  | InstanceValue
  | BuiltinValue
  | ModuleValue
  | PromiseValue
  | GeneratorValue;

export type HeapValue = TensorValue | ArrayValue | ObjectValue | InstanceValue;
