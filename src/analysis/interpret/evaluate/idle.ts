// Code that has nothing to do with tensors is passed over where little would come of running it.
import type TS from 'typescript';
import { ARRAY_READERS } from '../builtins/array-readers.js';
import { ownMember } from '../../contract/library.js';
import { passOver } from '../effects/exposure.js';
import type { Machine } from '../machine.js';
import { type Mention, mentionsWithin } from '../../syntax/file-index.js';
import { hasEscaped, isMutable } from '../../domain/state/escape.js';
import type { Idleness } from '../../domain/state/widening.js';
import { heldValues } from '../../domain/values/arrays.js';
import { awaited, present } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';
import { declaredValue } from './declarations.js';
import { selfAt } from './self.js';
import { peekVariable, scopeOf } from './variables.js';

const MAX_DEPTH = 3;
const JUMP = /\b(return|yield)\b|\b(break|continue)[ \t]+[^\s;}]/;

/** Whether a value is, or has in it, a tensor or code that could be called. */
function isLively(given: Value, depth: number = 0): boolean {
  if (given.kind === 'promise' && given.readBackBy) return true;
  const value = present(awaited(given));
  const isHeld = (part: Value): boolean => depth >= MAX_DEPTH || isLively(part, depth + 1);
  switch (value.kind) {
    case 'unknown':
      return value.views?.shape !== undefined;
    case 'array':
      return heldValues(value.cell.content).some(isHeld);
    case 'object':
      return value.class !== undefined || [...value.cell.content.fields.values()].some(isHeld);
    default:
      return ['tensor', 'instance', 'native', 'closure', 'class', 'generator'].includes(value.kind);
  }
}

/** The signs cover a file's own variables and imports. Those of functions depend on this run. */
function valueOf(m: Machine, { kind, binding, use, member }: Mention): Value | undefined {
  if (kind === 'this') {
    const self = selfAt(m, m.scope);
    return self.kind === 'object' && member !== undefined ? self.cell.content.fields.get(member) : self;
  }
  if (!binding || use === 'declared' || use === 'written' || m.project.origins.of(binding).kind !== 'variable')
    return undefined;
  const isUnseen = scopeOf(m.scope, binding)?.detached && !m.ts.isSourceFile(binding.container);
  return peekVariable(m, m.scope, binding) ?? (isUnseen ? declaredValue(m, binding) : undefined);
}

/** Whether running a statement can lead to no op, and to no return or labelled jump. */
export function isIdle(m: Machine, node: TS.Statement): boolean {
  // The statements that fill a declared value in reach it in a way that only running them follows.
  const isFilling = !m.recorder && m.frame.inRoot;
  if (isFilling || m.session.force || m.project.signs.mayRunOp(node) || JUMP.test(node.getText())) return false;
  return !mentionsWithin(m.frame.index, node).some((mention) => {
    const value = valueOf(m, mention);
    return value !== undefined && isLively(value);
  });
}

function mayBuildData(m: Machine, loop: TS.IterationStatement): boolean {
  return mentionsWithin(m.frame.index, loop).some((mention) => {
    const { use, binding, member, kind } = mention;
    if (use === 'read' || (use === 'called' && member !== undefined && ownMember(ARRAY_READERS, member))) return false;
    const given = kind === 'this' ? valueOf(m, mention) : binding && peekVariable(m, m.scope, binding);
    const value = given && present(given);
    return (value?.kind === 'array' || value?.kind === 'object') && isMutable(value) && !hasEscaped(value);
  });
}

export function idlenessOf(m: Machine, loop: TS.IterationStatement): Idleness | undefined {
  return isIdle(m, loop) ? { buildsData: mayBuildData(m, loop), passOver: () => passOver(m, loop) } : undefined;
}

/** Whether no op can follow a statement of the function that is being analysed. */
export function isAfterLastOp(m: Machine, node: TS.Node): boolean {
  const isInRoot = m.recorder !== undefined && m.frames.length === 1;
  return isInRoot && node.pos >= m.project.signs.endOfOps(m.frame.unit);
}
