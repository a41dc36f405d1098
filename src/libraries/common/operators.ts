import type TS from 'typescript';
import {
  type Arg,
  type Call,
  isOpen,
  type Literal,
  type Op,
  op,
  outermost,
  type Repair,
  type Rewrite,
  type TensorShape,
  type Value,
} from '../../analysis/index.js';
import { differs } from '../../shape/index.js';
import { isComparison, type Operator, operatorRepair, type OperatorSpelling } from './operator-repairs.js';
import { suggestion } from './repairs.js';

export interface NativeOperatorOptions extends OperatorSpelling {
  /** What JavaScript makes of the operator, as a predicate: `throws`. The default is a junk string, NaN or false. */
  readonly outcome?: string;
  /** The way out where no method applies, as a sentence. */
  readonly advice?: string;
  /** A tensor with no axes turns into its number, so operators work on it. `+` too, unless this is `except +`. */
  readonly coercesScalars?: boolean | 'except +';
  /** Appended to a tensor of one value, it gives that number: `.dataSync()[0]`. */
  readonly readNumber?: string;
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

function adviceFor(
  { methods, numbersOnly, advice }: NativeOperatorOptions,
  operator: Operator,
  tensors: readonly Arg[],
): string {
  const method = numbersOnly && tensors.length > 1 ? undefined : methods[operator];
  if (!method) return advice ?? 'Use an op of the library, or read the values back first.';
  return isComparison(operator)
    ? `Use ${method}() for a mask, or read the value back for a condition.`
    : `Use ${method}().`;
}

/** A mask would be no repair here: every tensor is truthy. */
function isCondition(ts: typeof TS, node: TS.Node): boolean {
  const { parent } = outermost(ts, node);
  if (ts.isConditionalExpression(parent) || ts.isForStatement(parent)) return parent.condition === outermost(ts, node);
  if (ts.isBinaryExpression(parent)) return /^(&&|\|\|)$/.test(parent.operatorToken.getText());
  return ts.isPrefixUnaryExpression(parent) || ts.isIfStatement(parent) || ts.isIterationStatement(parent, false);
}

function readBackRepair({ readNumber }: NativeOperatorOptions, tensors: readonly Arg[]): Repair | undefined {
  const mayBeOneValue = (shape: TensorShape): boolean => isOpen(shape) || !shape.some((size) => differs(size, 1));
  if (!readNumber || !tensors.every((tensor) => tensor.node && mayBeOneValue(tensor.anyShape()))) return undefined;
  return suggestion(`Compare the value of ${tensors.map(({ label }) => label).join(' and ')}.`, {
    kind: 'all',
    rewrites: tensors.map(({ node }) => ({ kind: 'chain', node: node!, text: readNumber })),
  });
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

      const compares = isComparison(operator);
      const outcome =
        options.outcome ??
        (compares ? 'is not a comparison of its values' : operator === '+' ? 'gives a junk string' : 'gives NaN');
      return call.fail('operator', `${tensors[0]!.label} is a tensor, so ${call.name} ${outcome}`, {
        verbatim: true,
        operands: [],
        advice: adviceFor(options, operator, tensors),
        repairs: [
          compares && isCondition(call.ts, call.node)
            ? readBackRepair(options, tensors)
            : operatorRepair(call, options, operator),
        ],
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
