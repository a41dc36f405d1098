import type TS from 'typescript';

/** A change to the source, as data. `src/edits` turns it into text, with any parentheses that it needs. */
export type Rewrite =
  /** Appends to an expression: `.unsqueeze()`. */
  | { readonly kind: 'chain'; readonly node: TS.Expression; readonly text: string }
  /** Makes an expression an argument: `np.expandDims(` and `, 0)`. */
  | { readonly kind: 'wrap'; readonly node: TS.Expression; readonly before: string; readonly after: string }
  | { readonly kind: 'replace'; readonly node: TS.Node; readonly text: string }
  | { readonly kind: 'all'; readonly rewrites: readonly Rewrite[] };

export interface Repair {
  /** What it does, in the imperative. */
  readonly title: string;
  readonly rewrite: Rewrite;
  /** It may be applied on save. The analysis clears this if the place also runs with values that need no such repair. */
  readonly safe: boolean;
}
