import type TS from 'typescript';
import { memberWatches } from '../../domain/values/marks.js';
import type { Value } from '../../contract/value.js';
import type { Machine } from '../machine.js';
import { runOp } from './run-op.js';

/** Tells the library that made a promise or a record that code uses a member which it lacks. */
export function noteMissingMember(m: Machine, value: Value, name: string, node: TS.Node | undefined): boolean {
  const watch = node && !(value.kind === 'promise' && name in Promise.prototype) ? memberWatches.get(value) : undefined;
  if (watch) runOp(m, { ...watch, name, node: node!, args: [], foreign: true });
  return watch !== undefined;
}
