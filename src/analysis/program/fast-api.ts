import type TS from 'typescript';
import { memoised } from '../memo.js';

const USED_FOR_EVERY_NODE =
  /^(is[A-Z]\w*|SyntaxKind|NodeFlags|forEachChild|findAncestor|tokenToString|canHaveModifiers)$/;

/**
 * The same API, but quicker to read. TypeScript exports thousands of getters on one object, which V8 cannot inline.
 * It can inline plain values on a prototype of up to a thousand, which saves about a sixth of an analysis.
 */
export const withFastMembers = memoised((ts: typeof TS): typeof TS => {
  const names = Object.keys(ts).filter((name) => USED_FOR_EVERY_NODE.test(name));
  const members = Object.fromEntries(names.map((name) => [name, { value: Reflect.get(ts, name) as unknown }]));
  return Object.create(Object.create(ts, members) as object) as typeof TS;
});
