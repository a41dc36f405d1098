import type TS from 'typescript';
import type { Facts, Fault, Shape, Size } from '../../shape/index.js';
import type { TensorShape } from './open-shape.js';
import type { Value } from './value.js';
import type { Assets, FileReference, Json, ModelCandidate } from './assets.js';
import type { Deployment } from './deployment.js';
import type { FindingDetails, FindingKind } from './finding.js';
import type { InstanceType, Library, Op } from './library.js';
import type { Page } from './page.js';
import type { Repair } from './repair.js';

/** Plain data that stands for the value it spells. A list may hold values. */
export type Literal = Size | string | boolean | null | undefined | readonly (Value | Literal)[];

export type ArgKind =
  | 'missing'
  | 'number'
  | 'bigint'
  | 'string'
  | 'boolean'
  | 'tensor'
  | 'array'
  | 'object'
  | 'function'
  | 'instance'
  | 'promise'
  | 'unknown';

/** A kind of object that turns into text, as a `URL` does. */
export interface TextualType<State> extends InstanceType<State> {
  texts(state: State): readonly string[];
}

/** What is known of an element, a bitmap or the bytes of an image file. */
export interface Picture {
  readonly width?: Size;
  readonly height?: Size;
  /** Its bytes are in a format that has no frames. */
  readonly isStill?: boolean;
}

/** A kind of object that shows a picture, as a canvas does. */
export interface PictureType<State> extends InstanceType<State> {
  picture(state: State): Picture;
}

/** JavaScript data read as a tensor's values. */
export interface NestedData {
  /** Taken from the first item at each level. It is open where an item may itself be an array. */
  readonly shape: TensorShape;
  /** Two lists at one level provably differ in length or depth. */
  readonly ragged: boolean;
  /** The number of values in all, if known. */
  readonly count: Size | undefined;
  /** What all the innermost items are, if that is known. */
  readonly leaf: 'number' | 'bigint' | 'string' | 'boolean' | 'tensor' | undefined;
  /** The class of the innermost arrays, if that is known: `Array`, `Float32Array`... */
  readonly arrayType: string | undefined;
}

/**
 * An argument of a modelled call. A reader that cannot give a sure answer gives up: the model stops, says nothing,
 * and the op has its fallback result. `call.attempt` catches that.
 */
export interface Arg {
  readonly value: Value;
  /** `missing` is null or undefined for certain. A value that only may be missing is `unknown`, unless it is a tensor. */
  readonly kind: ArgKind;
  /** Its expression, if it has one of its own at this call. Items and fields of literals have theirs. */
  readonly node: TS.Expression | undefined;
  /** How a message refers to it: its text if that is short, or else its position. */
  readonly label: string;
  /** The library of a tensor. */
  readonly library: Library | undefined;
  /** A tensor's dtype, if known. */
  readonly dtype: string | undefined;
  /** The class of an array, if known: `Array`, `Float32Array`, `Buffer`, `ArrayBuffer`... */
  readonly arrayType: string | undefined;
  /** It is a tensor that is null or undefined on some paths. */
  readonly optional: boolean;
  /** The file whose whole contents it holds: as bytes, as text, or as parsed JSON. */
  readonly contentsOf: FileReference | undefined;
  readonly picture: Picture | undefined;

  /** Itself, or `fallback` if it is missing. */
  or(fallback: Literal): Arg;
  /** Itself as it is when it is there, for an argument that the op cannot do without. */
  required(): Arg;
  /** Itself, or the tensor that its type says it is. Asking for a type is slow, so only where it decides a fault. */
  typed(): Arg;
  /** A list as it is; anything else that is known, as a list of one. */
  asList(): Arg;
  /** A field of an options object; missing if the object is, or provably lacks the field. Never gives up. */
  get(name: string): Arg;

  /**
   * Its shape as an operand: a tensor's, `[]` for a number, that of nested data.
   * Where the rank is unknown, the model is run for each rank, and only what all the runs agree on is kept.
   * A model that goes on to refuse ranks outside `least` to `most` can say so, which saves those runs.
   */
  shape(least?: number, most?: number): Shape;
  /** The same shape as it stands, for a model that passes it on or calls back into the user's code. */
  anyShape(): TensorShape;
  data(): NestedData;

  /** A number, which may be symbolic. An unknown value is taken for a number, so check `kind` if it need not be one. */
  size(): Size;
  number(): number;
  string(): string;
  /** The texts that it may turn into, with the characters of `PATH` for what is not known. Never gives up. */
  texts(): readonly string[];
  /** Its truthiness. */
  flag(): boolean;
  /** The length of an array or string, which may be symbolic. An unknown value is taken for an array. */
  length(): Size;
  /** The items of an array of known length. The `shape` of a tensor of unknown rank is tried at each rank. */
  items(): Arg[];
  /** What is true of every item of an array, whatever its length. */
  element(): Arg;
  sizes(): Size[];
  /** The same list as a shape, which stays open if it is the `shape` of a tensor of unknown rank. */
  asShape(): TensorShape;
  numbers(): number[];
  /** The names of all the fields of an object. */
  keys(): string[];
  /** The state of a library object of this type; undefined if it is something else or its state was lost. */
  state<State>(type: InstanceType<State>): State | undefined;
}

export interface ReportOptions {
  /**
   * The operands that the message describes: `, but x is [4, 3] (line 9) and w is [4, 2] (line 10)`.
   * The default is those whose shape was read; for a dtype fault, the tensors with their dtypes. `[]` describes none.
   */
  readonly operands?: readonly Arg[];
  /** Whole sentences for the end of the message: the way out, or that the library would not throw. */
  readonly advice?: string;
  /** `text` is the whole first sentence, with no op name before it. */
  readonly verbatim?: boolean;
  /** What to underline instead of the op's name. */
  readonly at?: TS.Node;
  readonly repairs?: readonly (Repair | undefined)[];
  readonly details?: FindingDetails;
}

/** What a model can do. */
export interface Call {
  readonly ts: typeof TS;
  readonly library: Library;
  readonly deployment: Deployment;
  /** The op's name as the user wrote it. */
  readonly name: string;
  /** The call, `new`, property read or operator. */
  readonly node: TS.Node;
  /** Every argument that was passed, a method's receiver first. */
  readonly args: readonly Arg[];
  /** It was called as a method of a tensor or library object. */
  readonly isMethod: boolean;
  /** It runs inside the callback of a `scope` op. */
  readonly inScope: boolean;
  /** Pass it to shape functions, so that what their success proves is remembered. */
  readonly facts: Facts;
  /** The arguments from `index` on as one list, for a `variadic` op. */
  rest(index: number): Arg;
  /** A value as an argument, to read what a callback returned or what a state holds. */
  arg(value: Value | Literal, label?: string): Arg;

  /** A tensor of this library. Without a shape, its rank is unknown. */
  tensor(shape: TensorShape | undefined, dtype?: string): Value;
  /** A tensor's shape as the JavaScript array that the user gets. */
  shapeArray(tensor: Arg): Value;
  /** A tensor's number of axes. */
  rank(tensor: Arg): Size;
  /** An array of `length` items that are all like `element`; numbers, if none is given. A null `type` is unknown. */
  array(length: Size, element?: Value, type?: string | null): Value;
  /** Nested arrays of numbers in the given shape. */
  nested(shape: TensorShape): Value;
  record(fields: Readonly<Record<string, Value | Literal>>): Value;
  promise(value: Value | Literal): Value;
  instance<State>(type: InstanceType<State>, state: State | undefined): Value;
  /** A function that the library returns, as `jit` does. `captured` is what its model uses of this call's arguments. */
  function(model: Op, captured: readonly Arg[]): Value;
  unknown(reason: string): Value;
  /** A string that is one of these texts, which may hold the characters of `PATH`. */
  text(texts: readonly string[]): Value;
  json(json: Json): Value;
  /** Has `onMissing` run wherever code uses a member that this promise or record lacks. It gets that name. */
  watchMembers(value: Value, onMissing: Op): Value;

  /** Notes for good what a new unknown value or array of bytes shows. */
  showing(value: Value, picture: Picture): Value;
  /** A number that has become a length, and so is whole and not negative from here on. */
  asLength(size: Size): Size;

  /** The pages that load the file of this call. */
  readonly pages: readonly Page[];
  /** The project's code that may run beside this call: that of its HTML pages, or else all. */
  readonly sources: readonly TS.SourceFile[];
  readonly assets: Assets;
  /** The file that one of these paths names, as seen from this call. */
  file(paths: readonly string[], access: FileReference['access']): FileReference;
  /** What a file holds: its text, its parsed JSON, or its bytes in an array of the given class. */
  contents(file: FileReference, as: 'text' | 'json' | 'ArrayBuffer' | 'Buffer' | 'Uint8Array'): Value;
  /** The JSON module whose specifier is `node`. Whatever another importer could change in it is unknown. */
  jsonModule(file: FileReference): Value;
  /** The models that this call may load. `outputsOf` computes their outputs, for those who list them. */
  loadModels(
    file: FileReference,
    outputsOf?: (model: ModelCandidate) => ModelCandidate['outputs'],
    isSavedByProgram?: boolean,
  ): readonly ModelCandidate[];
  /** Notes that this call runs a model, and whether the model's inputs are known. */
  noteModelCall(checked: boolean): void;

  /** Changes a tensor's shape in place, for every alias. Without a shape, its rank becomes unknown. */
  reshapeInPlace(tensor: Arg, shape: TensorShape | undefined): void;
  update<State>(instance: Arg, type: InstanceType<State>, state: State | undefined): void;
  /** The library keeps or changes this value in ways that are not modelled. */
  escape(arg: Arg): void;
  /** A host keeps it for other code of the program. The op's `flow` says where that finds it. */
  keep(arg: Arg): void;
  /** The state that this call makes, by the `slot` of the op's `flow`: all that it may hold, and the function that sets it. */
  slot(initial: Value | Literal): { readonly value: Value; readonly setter: Value };
  /** All that an expression elsewhere in the program may give. It is missing if that is nothing, and in the run that works it out. */
  valueAt(node: TS.Expression): Arg;
  /** Any instance of a class of the program. */
  instanceOf(type: Arg): Value;
  /** All that the store may hold which this call of a host's op makes. */
  contentOfStore(made: TS.Node): Value;
  /** As the field of a record, a function that runs whenever that field is read. */
  getter(callback: Arg): Value;
  /** A value that may also be null or undefined. */
  optional(value: Value): Value;
  /** The program ends here. */
  exit(): void;
  /** Reorders an array in place. It keeps its length, and what its items have in common. */
  shuffle(list: Arg): void;
  /** Calls the user's function: once, here and now, or (`repeated`) any number of times. Read no `shape()` beside it. */
  invoke(callback: Arg, args: readonly (Value | Literal)[], times?: 'once' | 'repeated'): Value;
  /** Remembers that a tensor has this shape, or these sizes at its ends. The caller checks that it can. */
  assumeShape(tensor: Arg, shape: Shape | { readonly front: Shape; readonly back: Shape }): void;
  /** Whether a check that throws has compared these two sizes on the way here; without `b`, `a` with anything. */
  wasChecked(a: Size, b?: Size): boolean;

  /**
   * Ask before using a shape that a file only declares. It is false in the run whose findings are errors. Code that
   * asked is run again with it true, which gives the inferred shapes and the findings of the kind `model-output`.
   */
  trustsClaims(): boolean;

  /** Reports a proven fault and ends the model. `text` follows the op's name, as a `Fault`'s does. */
  fail(kind: FindingKind, text: string, options?: ReportOptions): never;
  /** Reports a hazard or suspicion, and goes on. */
  report(kind: FindingKind, text: string, options?: ReportOptions): void;
  /** Runs shape functions, and adds to the report of a `Fault` that they throw. */
  amend<T>(run: () => T, options: (fault: Fault) => ReportOptions & { readonly text?: string }): T;
  /** Runs `read`, and gives undefined if it gives up. */
  attempt<T>(read: () => T): T | undefined;
  giveUp(reason: string): never;

  /** `line 9`, or `model.ts:9` in another file. */
  place(node: TS.Node): string;
  /** An expression that names one of this library's exports at this call, if one is in scope: `np.expandDims`. */
  nameInScope(path: readonly string[]): string | undefined;
}
