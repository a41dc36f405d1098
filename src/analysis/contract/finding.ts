import type TS from 'typescript';
import type { FaultKind } from '../../shape/index.js';
import type { Library } from './library.js';
import type { Repair } from './repair.js';

export type FindingKind =
  | FaultKind
  /** A JavaScript operator, property or missing `await` that does not work on a tensor. */
  | 'operator'
  /** Flat data given with a shape to a constructor that may not check them. */
  | 'length'
  /** A legal, implicit change of rank. */
  | 'promotion'
  | 'accidental-broadcast'
  | 'rank-cast'
  /** The library does not throw, but truncates, ignores an argument or the like. A program might want that. */
  | 'silent'
  /** A call that the loaded model refuses. */
  | 'model'
  /** A fault that holds only if a model's outputs have the shapes that its file declares. */
  | 'model-output'
  | 'dim-confusion'
  /** A use that throws, of a tensor that was disposed, freed by its scope or moved. */
  | 'use-after-dispose'
  | 'leak';

/** What a rule needs, beyond the message, to filter or repair a finding. */
export interface FindingDetails {
  /** It says something of the code at the op, not of the values that reach it, so no caller is blamed for it. */
  readonly local?: boolean;
  /** For `rank-cast`: the rank that the tensor has. The finding's node is the type that claims another. */
  readonly rank?: number;
  /** For `length`: whether the data is known to fill the shape. */
  readonly length?: 'right' | 'wrong' | 'unproven';
  /** For `length`: the constructor's name, where the `functions` option decides whether it counts. */
  readonly constructorName?: string;
  /** For `length`: the call belongs to no library, so only its type can tell whether it makes a tensor. */
  readonly foreign?: boolean;
  /** For `length`: only its type can tell whether the second argument is a shape. */
  readonly untyped?: boolean;
  /** For `operator`: its repair gives a tensor, and so is safe only if the result is used as one. */
  readonly arithmetic?: boolean;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Another place that has a part in a finding. */
export interface RelatedPlace {
  readonly file: TS.SourceFile;
  readonly span: Span;
  /** What happens there, as a sentence. */
  readonly message: string;
}

export interface Finding {
  readonly kind: FindingKind;
  readonly library: Library;
  /** What to underline, as offsets into the analysed file. */
  readonly span: Span;
  /** The op. It is in another function, or another file, when `atCaller` is set. */
  readonly node: TS.Node;
  /** It is reported at a call that leads to the op. Such a finding has no repairs. */
  readonly atCaller: boolean;
  readonly message: string;
  /** The op, for a finding at a caller; the caller, for one that is put on the op. */
  readonly related: readonly RelatedPlace[];
  readonly repairs: readonly Repair[];
  readonly details: FindingDetails;
}
