import type TS from 'typescript';

/** New text, or an expression of the old text that is kept, as an argument or with a `.` after it. */
export type Part = string | { readonly argument: TS.Node } | { readonly receiver: TS.Expression };

/** A change to the source, as data. `src/edits` turns it into text, with any parentheses that it needs. */
export type Rewrite =
  /** Appends to an expression: `.unsqueeze()`. */
  | { readonly kind: 'chain'; readonly node: TS.Expression; readonly text: string }
  /** Makes an expression an argument: `np.expandDims(` and `, 0)`. */
  | { readonly kind: 'wrap'; readonly node: TS.Expression; readonly before: string; readonly after: string }
  | { readonly kind: 'replace'; readonly node: TS.Node; readonly text: string }
  /** Replaces an expression by a call or by one of its parts. Comments between the kept parts move to the end. */
  | { readonly kind: 'rebuild'; readonly node: TS.Expression; readonly parts: readonly Part[] }
  | { readonly kind: 'await'; readonly node: TS.Expression }
  /** Runs statements after this one or, if it is a jump, before it leaves. `isNeeded`: it uses what they free. */
  | {
      readonly kind: 'clean-up';
      readonly node: TS.Statement;
      readonly statements: readonly string[];
      readonly isNeeded: boolean;
    }
  /** Declares a constant with an expression, between `before` and `after`, ahead of the statement that starts with it. */
  | {
      readonly kind: 'declare';
      readonly node: TS.Expression;
      readonly name: string;
      readonly before: string;
      readonly after: string;
    }
  | { readonly kind: 'all'; readonly rewrites: readonly Rewrite[] };

export interface Repair {
  /** What it does, in the imperative. */
  readonly title: string;
  readonly rewrite: Rewrite;
  /** It may be applied on save. The analysis clears this if the place also runs with values that need no such repair. */
  readonly safe: boolean;
}
