import type TS from 'typescript';
import {
  type Arg,
  type Call,
  isOpen,
  type Literal,
  type Op,
  op,
  type Rewrite,
  type Value,
} from '../../analysis/index.js';
import { type Operator, operatorRepair, type OperatorSpelling } from './operator-repairs.js';
import { suggestion } from './repairs.js';
import { outermost } from './syntax.js';

export interface NativeOperatorOptions extends OperatorSpelling {
  /** What JavaScript makes of the operator, as a predicate: `throws`. The default is a junk string, NaN or false. */
  readonly outcome?: string;
  /** A tensor with no axes turns into its number, so operators work on it. `+` too, unless this is `except +`. */
  readonly coercesScalars?: boolean | 'except +';
  /** Models `t[i]` where that works. Without it, indexing is a fault. */
  readonly index?: (call: Call, tensor: Arg, index: Arg) => Value | Literal;
  /** How to read a value instead of `t[i]`, as a sentence. */
  readonly indexAdvice?: string;
  /** What to suggest instead of `t[i]`: `{ kind: 'chain', node: tensor.node, text: '.data' }`. */
  readonly indexRewrite?: (call: Call, tensor: Arg, index: Arg) => Rewrite | undefined;
}

function operatorOf(call: Call): Operator {
  if (call.args.length === 1) return 'negate';
  return (/^[<>]/.test(call.name) ? call.name : call.name.replace(/=$/, '')) as Operator;
}

function mayBeScalar(tensor: Arg): boolean {
  const shape = tensor.anyShape();
  return (isOpen(shape) ? shape.minRank : shape.length) === 0;
}

function refuseIndex(call: Call, options: NativeOperatorOptions, tensor: Arg, index: Arg): never {
  call.fail('operator', `${tensor.label} is a tensor, not an array, so indexing it does not reach its values`, {
    verbatim: true,
    operands: [],
    advice: options.indexAdvice ?? 'Slice it, or read its values back first.',
    repairs: [suggestion(`Index the values of ${tensor.label}.`, options.indexRewrite?.(call, tensor, index))],
  });
}

/** For `Library.operator`: JavaScript's operators know nothing of tensors. Joining one to a string is left alone. */
export function nativeOperator(options: NativeOperatorOptions): Op {
  return op(
    (call, left, right) => {
      if (call.name === '[]')
        return options.index ? options.index(call, left, right) : refuseIndex(call, options, left, right);
      const operator = operatorOf(call);
      const tensors = call.args.filter(({ kind }) => kind === 'tensor');
      const mayJoinText = operator === '+' && call.args.some(({ kind }) => kind !== 'tensor' && kind !== 'number');
      const coerces = options.coercesScalars === true || (options.coercesScalars === 'except +' && operator !== '+');
      if (mayJoinText || (coerces && tensors.every(mayBeScalar))) return call.unknown(`it comes from ${call.name}`);

      const compares = /[<>]/.test(operator);
      const outcome =
        options.outcome ??
        (compares ? 'is not a comparison of its values' : operator === '+' ? 'gives a junk string' : 'gives NaN');
      const method = options.methods[operator];
      const instead = method ? `Use ${method}()` : 'Use an op of the library';
      return call.fail('operator', `${tensors[0]!.label} is a tensor, so ${call.name} ${outcome}`, {
        verbatim: true,
        operands: [],
        advice: compares ? `${instead} for a mask, or read the value back for a condition.` : `${instead}.`,
        repairs: [operatorRepair(call, options, operator)],
        details: { arithmetic: !compares },
      });
    },
    { fallback: 'unknown' },
  );
}

/** For `Library.missingAwait`. */
export const missingAwait = op(
  (call) =>
    call.fail('operator', "This is a promise of a tensor's values, but it is used as the values", {
      verbatim: true,
      operands: [],
      advice: 'Await it first.',
      repairs: [suggestion('Await the values.', { kind: 'await', node: call.node as TS.Expression })],
    }),
  { fallback: 'unknown' },
);

/** Whether code only asks if `node` is there, as code written for several libraries does. */
function isProbed(ts: typeof TS, node: TS.Expression): boolean {
  const whole = outermost(ts, node);
  const { parent } = whole;
  if (ts.isBinaryExpression(parent)) return /^(\?\?|\|\||&&|[!=]==?)$/.test(parent.operatorToken.getText());
  if (ts.isConditionalExpression(parent)) return parent.condition === whole;
  if (ts.isCallExpression(parent)) return parent.expression.getText() === 'Array.isArray';
  const chainsOptionally = 'questionDotToken' in parent && parent.questionDotToken !== undefined;
  return (
    chainsOptionally || ts.isIfStatement(parent) || ts.isTypeOfExpression(parent) || ts.isPrefixUnaryExpression(parent)
  );
}

/** The `shape` property of a tensor that has only `dims`. */
export const shapeInsteadOfDims = op(
  (call, tensor) => {
    const { ts, node } = call;
    const isRead = ts.isPropertyAccessExpression(node);
    if (isRead && isProbed(ts, node)) return call.unknown(`${tensor.label} has no shape property`);
    return call.fail('operator', `${tensor.label} has no shape property, so this is undefined`, {
      verbatim: true,
      operands: [],
      advice: `In ${call.library.title} it is called dims.`,
      repairs: isRead ? [suggestion('Use dims.', { kind: 'replace', node: node.name, text: 'dims' })] : [],
    });
  },
  { fallback: 'unknown' },
);
