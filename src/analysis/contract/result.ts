import type TS from 'typescript';
import type { Shape, Size } from '../../shape/index.js';
import type { Assets, ModelFacts } from './assets.js';
import type { Finding } from './finding.js';
import type { Host } from './host.js';
import type { Library, LibraryId, OpOptions } from './library.js';
import type { Page } from './page.js';

export interface Settings {
  /** Specifiers that stand for a library: `{ './vendor/tf.js': 'tfjs' }`. */
  readonly modules?: Readonly<Record<string, LibraryId>>;
  /** Global names that stand for a library: `{ tf: 'tfjs' }`. */
  readonly globals?: Readonly<Record<string, LibraryId>>;
  /** The files that paths and URLs in the code stand for: `{ 'https://example.com/net.onnx': 'models/net.onnx' }`. */
  readonly models?: Readonly<Record<string, string>>;
}

/** What holds of a tensor each time its place runs, whoever calls the function around it. */
export interface InferredTensor {
  readonly library: Library;
  /** Undefined if the number of axes is unknown. */
  readonly shape: Shape | undefined;
  /** The sizes known at each end, in axis order, when `shape` is not known. */
  readonly ends: { readonly front: Shape; readonly back: Shape };
  /** `[batch, 784]`, `[?, 3]`, `[..., 10]` or `[...]`. */
  readonly text: string;
  readonly dtype: string | undefined;
  /** Why the number of axes is unknown, as a clause: `x is a parameter`. */
  readonly reason: string | undefined;
}

/** A call of a library's op in the analysed file. */
export interface OpUse {
  readonly node: TS.CallExpression | TS.NewExpression;
  readonly library: Library;
  readonly name: string;
  readonly role: OpOptions['role'];
  readonly isMethod: boolean;
  /** It runs inside the callback of a `scope` op. */
  readonly inScope: boolean;
  /** Its result, if that is a tensor. */
  readonly result: InferredTensor | undefined;
}

/** A number that code can read at a function's entry: `this.cfg.dim`, or with an axis, `this.weight.shape[0]`. */
export interface SizeReference {
  readonly path: readonly string[];
  readonly axis?: number;
}

/** `2 * this.dim`. */
export interface SizeSpelling {
  readonly factor: number;
  readonly references: readonly SizeReference[];
}

/** What one axis must be. With neither a value nor a spelling, it may be anything. */
export interface DemandedSize {
  readonly value: number | undefined;
  /** The clearest first. They may read the axes of earlier parameters. */
  readonly spellings: readonly SizeSpelling[];
}

/** A parameter that is a tensor, by its type or because it is an op's operand. */
export interface TensorParameter {
  readonly name: TS.Identifier;
  readonly library: Library;
  /** The first op or call that gets it before its shape has been asserted. */
  readonly uncheckedUse: TS.Node | undefined;
  /** What every path that returns demands of it; `['...']` if nothing. */
  readonly demand: readonly (DemandedSize | '...')[];
  /** The number of axes that its type states. */
  readonly declaredRank: number | undefined;
  /** A call may leave it out. */
  readonly isOptional: boolean;
  /** It may be missing, a list or plain data, so asserting its shape could break a working call. */
  readonly mayBeOther: boolean;
}

/** A function whose analysis ended early. */
export interface Interruption {
  readonly node: TS.Node;
  /** A bug in the analysis; undefined if the function ran out of steps. */
  readonly error: unknown;
}

export interface FileAnalysis {
  /** In source order. */
  readonly findings: readonly Finding[];
  readonly ops: readonly OpUse[];
  /** Absent for a file that reaches no library. */
  readonly models?: ModelFacts;
  readonly interruptions: readonly Interruption[];
  /** Those of the functions analysed so far. The three lists above analyse them all; the methods below, one each. */
  interruptionsSoFar(): readonly Interruption[];
  /** The uses after dispose and the leaks, in source order. They take runs of their own. */
  lifetimeFindings(): readonly Finding[];
  /** The tensor that an expression gives, or that a variable's or parameter's name is bound to where it is declared. */
  tensorAt(node: TS.Node): InferredTensor | undefined;
  /** The same with what the function's callers in the program agree on, if that tells more. It is no proof. */
  tensorFromCallers(node: TS.Node): InferredTensor | undefined;
  /** The number that a variable or parameter of this name holds, if it is in scope at `node` and never reassigned. */
  sizeNamed(name: string, node: TS.Node): Size | undefined;
  /** The functions that may have something to do with tensors. */
  functions(): readonly TS.FunctionLikeDeclaration[];
  tensorParameters(fn: TS.FunctionLikeDeclaration): readonly TensorParameter[];
}

export interface AnalysisInput {
  readonly ts: typeof TS;
  readonly program: TS.Program;
  /** If `program` lacks the declarations of packages and of JavaScript itself: the same syntax trees, with those. */
  readonly typed?: () => TS.Program;
  readonly file: TS.SourceFile;
  readonly libraries: readonly Library[];
  readonly hosts: readonly Host[];
  readonly settings: Settings;
  /** Opens a view of the project's model and data files. Without it, none is known. */
  readonly assets?: () => Assets;
  /** The pages and components whose scripts are in the program. They are the same for each of its files. */
  readonly pages?: readonly Page[];
  /** Whether another file is checked too, with this one in its program, so that a finding may be left to it. */
  readonly isChecked?: (file: TS.SourceFile) => boolean;
  /** Analyses every function, even if nothing in it leads to a tensor library. */
  readonly force?: boolean;
  /** Notes inferred shapes while it looks for findings. Otherwise a function is run again when one is asked for. */
  readonly observes?: boolean;
}
