import type { Value } from './value.js';
import type { Arg, Call, Literal } from './call.js';
import type { Rewrite } from './repair.js';
import type { Lifetimes } from './ownership.js';

export type LibraryId = 'runtime' | 'tfjs' | 'jax-js' | 'onnxruntime' | 'transformers' | 'ndarray';

/**
 * Models one function. A method gets its receiver as the first argument, so one model serves both spellings.
 * It gets as many arguments as it declares (none may have a default value); those not passed are missing.
 * It may be run once for each rank that an operand could have, so it acts only through `call`.
 */
export type Model = (call: Call, ...args: Arg[]) => Value | Literal;

/** Where a host's op puts its first argument, for code that is read and not run. Without one, it keeps no data. */
export interface Flow {
  /** Its result has the argument at this path. */
  readonly wraps?: readonly string[];
  /** If the argument is a function, it is that function's result which is wrapped. */
  readonly runs?: true;
  /** It gives the part of the argument at this path. */
  readonly unwraps?: readonly string[];
  /** A later call at the same place gives the same object, with whatever has been done to it. */
  readonly persists?: true;
  /** It makes a slot. That is set by calling this member of its result, or by this attribute of an element made of it. */
  readonly slot?: { readonly setter: string; readonly attribute?: string };
  /** It hands all its arguments to code of the program, which may do anything with them. */
  readonly handsOn?: true;
  /** It makes a store that holds the argument. Calling the store itself gives what it holds. */
  readonly store?: StoreNames;
}

/** The members of a store. Any other may set it to anything. */
export interface StoreNames {
  readonly setter: string;
  /** It takes a callback, which gets each value. */
  readonly observer?: string;
  /** These give other ways to the value, but none to set it. */
  readonly readers: readonly string[];
  /** Stands for the value, in the path of a flow that unwraps it. */
  readonly content: string;
}

export interface OpOptions {
  readonly flow?: Flow;
  /** What it gives when its model gives up or faults. The default is a tensor of unknown shape. */
  readonly fallback?: 'unknown' | ((call: Call) => Value | Literal);
  /** The static members of a class, or the properties of a function. */
  readonly members?: Table;
  /**
   * `assertion`: it checks its arguments' shapes. `inert`: it does not compute with them (`dispose`, `print`).
   * `read-back`: it brings a tensor's values back from the device. `scope`: it frees the tensors its callback makes.
   * `absent`: the library lacks this member, and the op is there to say so. `model-call`: it runs or trains a model.
   */
  readonly role?: 'absent' | 'assertion' | 'inert' | 'model-call' | 'read-back' | 'scope';
  /** In a table, it is a value and no function: its model runs whenever it is read, as for `__dirname`. */
  readonly isProperty?: boolean;
  /** It takes any number of arguments, so a spread of unknown length is its concern; see `call.rest`. */
  readonly variadic?: boolean;
  /** It is a method that changes its receiver's shape or state. A function gives what is left of a state after it. */
  readonly mutates?: boolean | ((state: never) => unknown);
}

export class Op {
  constructor(
    readonly model: Model,
    readonly options: OpOptions,
  ) {}
}

export function op(model: Model, options: OpOptions = {}): Op {
  return new Op(model, options);
}

/** A namespace. A name that is not in it gives unknown, and calling it lets the arguments escape. */
export interface Table {
  readonly [name: string]: Op | Table | string | number | boolean | undefined;
}

export type Ops = Readonly<Record<string, Op | undefined>>;

/** The members of a library's object. Each op gets the object as its first argument. */
export interface Members {
  readonly methods: Ops;
  /** Run when the property is read. */
  readonly properties: Ops;
  /** Run with the new value when the property is written. */
  readonly setters?: Ops;
}

/** A kind of library object that carries a state of the library's choosing, such as a model's input and output. */
export interface InstanceType<State> extends Members {
  readonly name: string;
  /** Its state can change, so it is lost when the object escapes or gets a method that is not modelled. */
  readonly mutable?: boolean;
  /** What two states agree on. Without it, two different states join to an unknown one. */
  join?(a: State, b: State): State | undefined;
  /** What still holds of a mutable object whatever is done to it. Without it, nothing does. */
  weaken?(state: State): State | undefined;
}

/** A named type, by where it is declared. */
export interface DeclaredType {
  readonly packageName: string;
  /** The declaring file, from the package's root and with forward slashes. */
  readonly path: string;
  readonly name: string;
  /** The value of each type argument that is a literal or an enum member. */
  readonly typeArguments: readonly (string | number | undefined)[];
}

export interface TensorType {
  /** A rank that proofs may rest on. */
  readonly rank?: number;
  /** A rank that the type states but nothing enforces. */
  readonly claimedRank?: number;
  readonly dtype?: string;
}

/** How repairs are written for a library. Each gives undefined where it cannot be written at that place. */
export interface Spelling {
  /** Inserts an axis of size 1 at `axis`, which counts from the front. `count` of them, if given. */
  insertAxis?(call: Call, tensor: Arg, axis: number, count?: number): Rewrite | undefined;
  /** Drops an axis of size 1. */
  dropAxis?(call: Call, tensor: Arg, axis: number): Rewrite | undefined;
  /** Swaps the last two axes. */
  transpose?(call: Call, tensor: Arg): Rewrite | undefined;
  cast?(call: Call, tensor: Arg, dtype: string): Rewrite | undefined;
  /** Each new tensor must be disposed, so a repair of working code may add one only inside a `scope` op. */
  readonly allocates?: boolean;
  /** A tensor's memory is freed only once every view of it is disposed, or its `scope` op ends. */
  readonly viewsHoldMemory?: boolean;
}

export interface Library {
  readonly id: LibraryId;
  /** As its makers write it. */
  readonly title: string;
  /** What each package exports. A subpath (`onnxruntime-web/webgpu`) counts as its package unless it is listed. */
  readonly modules: Readonly<Record<string, Table | Op>>;
  /** What people call its namespace, as a script tag does: `tf`. */
  readonly namespaces?: readonly string[];
  /** Its builds for browsers: the global that a script tag defines, and the names of the files. */
  readonly bundle?: { readonly global: string; readonly fileName: RegExp };
  /** The names of its methods whose role is `model-call`. */
  readonly modelCalls?: readonly string[];
  /** The names of its functions and classes that build or load a model. */
  readonly modelMakers?: readonly string[];
  /** The members of its namespace that make no tensor, such as `ready`. */
  readonly housekeeping?: RegExp;
  /** The methods of its classes' subclasses that may be given a list, whatever their types say. */
  readonly takesLists?: readonly string[];
  readonly tensor: Members & {
    /** Its shape can change in place, so it is lost when the tensor escapes or gets a method that is not modelled. */
    readonly mutable?: boolean;
    /** Gives the list that iterating over a tensor yields. */
    readonly iterate?: Op;
  };
  /** Its types give ranks that proofs may rest on. */
  readonly typesGiveRank?: boolean;
  tensorType(type: DeclaredType): TensorType | undefined;
  /**
   * Runs for a JavaScript operator with a tensor operand. `call.name` is the operator: `+`, `<=`, `*=` and so on
   * with two arguments, `-` with one, and `[]` with the tensor and a numeric index.
   */
  readonly operator?: Op;
  /** Runs where the promise of a `read-back` op is indexed, iterated or computed with. `call.node` is the promise. */
  readonly missingAwait?: Op;
  /** Runs for each call of no library whose second argument is an array. It can only report. */
  readonly foreignCall?: Op;
  readonly spelling: Spelling;
  /** Without it, its tensors are never freed. */
  readonly lifetimes?: Lifetimes;
}

/** An entry of a table. The user's code chooses the name, and `constructor` or `toString` must not find Object's. */
export function ownMember<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
