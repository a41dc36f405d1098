// These tests keep the interpreter out of calls that could teach it nothing.
import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { isInlineCallback, outermost } from '../../syntax/nodes.js';
import { present } from '../../domain/values/make.js';
import { isOpen } from '../../domain/values/open-shape.js';
import { shapeOf } from '../../domain/values/tensors.js';
import type { Value } from '../../domain/values/value.js';
import type { Application } from './calls.js';

/** In characters. A short function costs less to follow than to give up on; a long one needs a reason. */
const SHORT_FUNCTION = 160;
const LONG_FUNCTION = 2000;
/** How deep calls are followed when nothing is known of their arguments. */
const SYMBOLIC_DEPTH = 3;

function isConcrete(m: Machine, given: Value | undefined): boolean {
  const value = given && present(given);
  switch (value?.kind) {
    case 'number':
      return typeof value.size === 'number';
    case 'array':
      return value.cell.content.items !== undefined || typeof value.cell.content.length === 'number';
    case 'object':
      return (
        !value.symbolic &&
        [...value.cell.content.fields.values()].some((field) => field.kind === 'object' || isConcrete(m, field))
      );
    case 'tensor': {
      const shape = shapeOf(m, value);
      return !isOpen(shape) || shape.minRank > 0;
    }
    default:
      return value?.kind === 'instance' || value?.kind === 'closure';
  }
}

function resultIsUnused(m: Machine, site: TS.Node): boolean {
  const { ts, frame } = m;
  const { parent } = outermost(ts, site);
  if (ts.isAwaitExpression(parent)) return resultIsUnused(m, parent);
  return (
    ts.isExpressionStatement(parent) ||
    (frame.site === undefined && (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)))
  );
}

export function worthFollowing(m: Machine, unit: TS.Node, { args, self, site }: Application): boolean {
  const size = unit.end - unit.pos;
  if (isInlineCallback(m.ts, unit) || size < SHORT_FUNCTION) return true;
  const nearness = m.project.signs.ofUnit(unit);
  // Behind an undecided condition only the result counts.
  if (m.doubtful && (!m.hasTensors || (m.unsure && (nearness === 'none' || size > LONG_FUNCTION)))) return false;
  const isSymbolic =
    args.some(({ value }) => value.kind !== 'string') || (self?.kind === 'object' && self.symbolic === true);
  if (!isSymbolic || isConcrete(m, self) || args.some(({ value }) => isConcrete(m, value))) return true;
  // With nothing known of its arguments, the callee's analysis alone finds whatever this call would.
  if (m.frames.length > SYMBOLIC_DEPTH || size > LONG_FUNCTION) return false;
  if (m.hasTensors) return !m.doubtful || nearness === 'direct';
  // Unknown values go from one function without tensors to another, and there is no op in sight yet.
  const isPassingOn = !m.frame.inRoot && nearness === 'indirect' && args.length > 0;
  if (isPassingOn && args.every(({ value }) => value.kind === 'unknown')) return false;
  return (nearness !== 'none' || m.project.signs.mayGiveModel(unit)) && !(m.recorder && resultIsUnused(m, site));
}
