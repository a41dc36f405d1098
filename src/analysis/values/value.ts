import type TS from 'typescript';
import type { Size } from '../../shape/index.js';
import type { InstanceType, Library, Op, Table } from '../contract/library.js';
import type { TensorShape } from './open-shape.js';

/** A mutable place. It is written only through the store, which can undo the write. */
export interface Cell<T> {
  content: T;
  /** When it was made, on the store's clock. */
  readonly birth: number;
  readonly join: (a: T, b: T) => T;
}

export interface UnknownValue {
  readonly kind: 'unknown';
  /** Why it is unknown, as a clause: `x is a parameter`. */
  readonly reason: string;
  /** What the user's code calls it. */
  name?: string;
  /** What it was taken for so far. Keeping these makes two uses of one value agree. */
  views?: { number?: Size; length?: Size; shape?: TensorShape; tensor?: TensorValue; fields?: Map<string, Value> };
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
  /** The rank that its type claims, in a library whose types prove nothing. */
  readonly claimedRank?: number;
}

export type ArrayState =
  | { readonly items: readonly Value[] }
  /** `element` stands for every item; there is none while the array is known to be empty. */
  | { readonly items?: undefined; readonly length: Size; readonly element: Value | undefined; readonly escaped?: true };

export interface ArrayValue {
  readonly kind: 'array';
  /** `Array`, `Float32Array`, `Buffer`, `ArrayBuffer`...; undefined for an array of unknown class. */
  readonly type: string | undefined;
  readonly cell: Cell<ArrayState>;
  /** Set on the `shape` of a tensor whose rank is unknown. */
  readonly shapeOf?: TensorShape;
}

export interface ObjectState {
  readonly fields: ReadonlyMap<string, Value>;
  /** It may have other fields. */
  readonly open?: boolean;
  /** Code that is not followed holds it. */
  readonly escaped?: boolean;
}

export interface ObjectValue {
  readonly kind: 'object';
  readonly cell: Cell<ObjectState>;
  readonly class?: ClassValue;
  /** For a `Map`, whose fields are its entries. */
  readonly isMap?: true;
  /** Gives a field that has not been written, for the `this` of a method analysed alone. */
  readonly initialField?: (name: string) => Value | undefined;
}

export interface Scope {
  readonly parent: Scope | undefined;
  /** The function, block or file whose declarations live here. */
  readonly node: TS.Node;
  readonly variables: Map<object, Variable>;
  self?: Value;
  /** The class whose method this is, for `super`. */
  home?: ClassValue;
  /** Stands for a scope that did not run: its variables are worked out from their declarations. */
  readonly detached?: boolean;
}

export interface Variable {
  readonly cell: Cell<{ readonly value: Value; readonly epoch: number }>;
  /** Code that is not followed may write it. */
  shared?: boolean;
}

export interface ClosureValue {
  readonly kind: 'closure';
  readonly node: TS.FunctionLikeDeclaration;
  readonly scope: Scope;
  readonly home?: ClassValue;
  readonly boundThis?: Value;
}

export interface ClassValue {
  readonly kind: 'class';
  readonly node: TS.ClassLikeDeclaration;
  readonly scope: Scope;
  readonly base: Value | undefined;
  readonly statics: ObjectValue;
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
}

/** A library's object other than a tensor: a layer, a model. */
export interface InstanceValue {
  readonly kind: 'instance';
  readonly library: Library;
  readonly type: InstanceType<unknown>;
  readonly cell: Cell<unknown>;
}

/** Part of JavaScript or Node, known by its path: `Math.floor`. */
export interface BuiltinValue {
  readonly kind: 'builtin';
  readonly path: string;
}

/** A module of the project. Its exports are evaluated when they are read. */
export interface ModuleValue {
  readonly kind: 'module';
  readonly file: TS.SourceFile;
}

export interface PromiseValue {
  readonly kind: 'promise';
  readonly value: Value;
  /** Set when it holds a tensor's values on their way back from the device. */
  readonly readBackBy?: Library;
}

export interface GeneratorValue {
  readonly kind: 'generator';
  /** Stands for everything that it yields. */
  readonly element: Value;
}

/** A comparison that could not be decided. A branch on it assumes its outcome. */
export type Test =
  | { readonly relation: 'equal'; readonly left: Size; readonly right: Size }
  | { readonly relation: 'not'; readonly test: Test }
  | { readonly relation: 'and'; readonly tests: readonly (Test | undefined)[] };

export type Value =
  | UnknownValue
  | { readonly kind: 'undefined' }
  | { readonly kind: 'null' }
  | { readonly kind: 'number'; readonly size: Size }
  | { readonly kind: 'bigint'; readonly value?: bigint }
  | { readonly kind: 'string'; readonly value?: string }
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
