// A function's own check of a shape refuses a wrong tensor just as an op does.
import type TS from 'typescript';
import { isOpen } from '../../contract/open-shape.js';
import type { TensorValue } from '../../contract/value.js';
import { certainTensor, shapeOf } from '../../domain/values/tensors.js';
import { formatShape } from '../../../shape/index.js';
import { mentionsWithin } from '../../syntax/file-index.js';
import { unwrap } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { placeOf } from '../ops/wording.js';
import { findVariable } from './variables.js';

const SHAPE_MEMBER = /^(shape|dims|rank|ndim)$/;

type Subject = readonly [name: string, tensor: TensorValue];

/** The tensor whose shape some code reads, itself or through a constant such as `const [n, c] = x.shape`. */
function subjectOf(m: Machine, code: TS.Node, isDirect: boolean = true): Subject | undefined {
  const { ts } = m;
  for (const { binding, member = '' } of mentionsWithin(m.frame.index, code)) {
    const held = binding && findVariable(m, m.scope, binding)?.content;
    if (!binding || !held) continue;
    const value = certainTensor(held);
    if (value.kind === 'tensor' && SHAPE_MEMBER.test(member)) return [binding.text, value];
    const source = isDirect && binding.writes.length === 0 && ts.findAncestor(binding.name, ts.isVariableDeclaration);
    const isConstant = source && source.name.end >= binding.name.end && source.initializer;
    const subject = isConstant ? subjectOf(m, source.initializer, false) : undefined;
    if (subject) return subject;
  }
  return undefined;
}

function clausesOf(ts: typeof TS, given: TS.Expression): TS.Expression[] {
  const node = unwrap(ts, given);
  if (ts.isPrefixUnaryExpression(node)) return clausesOf(ts, node.operand);
  const isLogical = ts.isBinaryExpression(node) && /^(\|\||&&)$/.test(ts.tokenToString(node.operatorToken.kind)!);
  return isLogical ? [node.left, node.right].flatMap((side) => clausesOf(ts, side)) : [node];
}

/** Reports a check that is sure to throw, if it is only about shapes. The root may well throw on purpose. */
export function reportFailedCheck(m: Machine, condition: TS.Expression): void {
  const subjects = m.recorder && !m.frame.inRoot ? clausesOf(m.ts, condition).map((one) => subjectOf(m, one)) : [];
  if (subjects.length === 0 || subjects.includes(undefined)) return;
  const clauses = [...new Map(subjects as Subject[])].flatMap(([name, tensor]) => {
    const shape = shapeOf(m, tensor);
    const origin = tensor.origin ? ` (${placeOf(m, tensor.origin)})` : '';
    return isOpen(shape) ? [] : `${name} is ${formatShape(shape)}${origin}`;
  });
  if (clauses.length === 0) return;
  const message = (): string => `the check of the shape there throws, because ${clauses.join(' and ')}.`;
  const { library } = subjects[0]![1];
  m.recorder!.report({ kind: 'shape', library, message, at: condition, repairs: [], details: {} }, condition, true);
}
