import type TS from 'typescript';
import {
  add,
  divide,
  multiply,
  type Size,
  subtract,
  divideExactly,
  floor,
  isWhole,
  isNatural,
} from '../../../shape/index.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait, type Operand, runOp } from '../ops/run-op.js';
import { isAssignment } from '../../syntax/nodes.js';
import {
  boolean,
  number,
  present,
  SOME_BOOLEAN,
  SOME_STRING,
  string,
  unknown,
  viewsOf,
} from '../../domain/values/make.js';
import { sizeOf } from '../../domain/values/numbers.js';
import { certainTensor } from '../../domain/values/tensors.js';
import { negate, not, testOf, truthOf } from '../../domain/values/truth.js';
import type { Value } from '../../contract/value.js';
import { evaluateLogical } from './branches.js';
import { compare, hasField, isInstance, typeOf } from './comparisons.js';
import { evaluate } from './expressions.js';
import { textsOf } from './literals.js';
import { concatenate } from '../../domain/values/texts.js';
import { assign, placeOf } from './patterns.js';

const CONSTANT_OPERATIONS: Readonly<Record<string, (a: number, b: number) => number>> = {
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};
const SYMBOLIC_OPERATIONS: Readonly<Record<string, (a: Size, b: Size) => Size>> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
};

function compute(operator: string, a: Size, b: Size): Size | undefined {
  if (typeof a === 'number' && typeof b === 'number')
    return (CONSTANT_OPERATIONS[operator] ?? SYMBOLIC_OPERATIONS[operator])?.(a, b);
  if (operator === '**' && b === 2) return multiply(a, a);
  if (operator === '%' && isWhole(a) && divideExactly(a, b) !== undefined) return 0;
  if (operator === '>>' && b === 1 && isNatural(a)) return floor(divide(a, 2));
  return SYMBOLIC_OPERATIONS[operator]?.(a, b);
}

function arithmetic(m: Machine, operator: string, left: Value, right: Value): Value {
  const first = present(left).kind;
  const second = present(right).kind;
  if (operator === '+' && (first === 'string' || second === 'string'))
    return concatenate([textsOf(m, left), textsOf(m, right)]);
  if (first === 'bigint' || second === 'bigint') return { kind: 'bigint' };
  const a = sizeOf(m, left);
  const b = sizeOf(m, right);
  const size = a === undefined || b === undefined ? undefined : compute(operator, a, b);
  // An unknown operand may be a string or a bigint, so the result is a number only where it is used as one.
  const mayBeOther =
    operator === '+' ? first !== 'number' || second !== 'number' : first === 'unknown' && second === 'unknown';
  if (!mayBeOther) return number(size);
  const result = unknown('it is computed from an unknown value', undefined, true);
  viewsOf(result).number = size;
  return result;
}

/** Lets a library judge an operator that has one of its tensors as an operand. */
export function applyToTensors(m: Machine, name: string, node: TS.Node, given: readonly Operand[]): Value | undefined {
  if (!given.some(({ value }) => certainTensor(value).kind === 'tensor')) return undefined;
  const args = given.map((operand) => ({ ...operand, value: certainTensor(operand.value) }));
  const { library } = args.map(({ value }) => value).find((value) => value.kind === 'tensor')!;
  return library.operator
    ? runOp(m, { library, op: library.operator, name, node, args })
    : unknown('it is an operator on a tensor');
}

/** Whether a library may have something to say about an operator on this value. */
function concernsLibrary(value: Value): boolean {
  const { kind } = certainTensor(value);
  return kind === 'tensor' || kind === 'promise';
}

function applyOperator(m: Machine, node: TS.BinaryExpression, operator: string, left: Value, right: Value): Value {
  const isOrder = operator === '<' || operator === '>' || operator === '<=' || operator === '>=';
  if (concernsLibrary(left) || concernsLibrary(right)) {
    const operands = [
      { value: left, node: node.left },
      { value: right, node: node.right },
    ];
    const isText = left.kind === 'string' || right.kind === 'string';
    if (!isText) for (const operand of operands) noteMissingAwait(m, operand.value, operand.node);
    const result = applyToTensors(m, m.ts.tokenToString(node.operatorToken.kind)!, node, operands);
    if (result && (isOrder || !isText)) return isOrder ? SOME_BOOLEAN : result;
  }
  return isOrder ? compare(m, operator, left, right) : arithmetic(m, operator, left, right);
}

function evaluateCompoundAssignment(m: Machine, node: TS.BinaryExpression, operator: string): Value {
  const place = placeOf(m, node.left);
  const store = (value: Value): Value => (place.write(value), value);
  if (operator === '&&' || operator === '||' || operator === '??')
    return evaluateLogical(m, operator, place.read(), () => store(evaluate(m, node.right)));
  return store(applyOperator(m, node, operator, place.read(), evaluate(m, node.right)));
}

function evaluateShortCircuit(m: Machine, { left, right }: TS.BinaryExpression, operator: string): Value {
  const value = evaluate(m, left);
  // `x.shape[1] || 0` only quiets the compiler.
  const quietsCompiler =
    operator !== '&&' && present(value).kind === 'number' && m.ts.isNumericLiteral(right) && right.text === '0';
  const isSymbolic = quietsCompiler && typeof sizeOf(m, value) !== 'number';
  return isSymbolic ? present(value) : evaluateLogical(m, operator, value, () => evaluate(m, right));
}

export function evaluateBinary(m: Machine, node: TS.BinaryExpression): Value {
  const token = m.ts.tokenToString(node.operatorToken.kind)!;
  switch (token) {
    case '=': {
      const value = evaluate(m, node.right);
      assign(m, node.left, value);
      return value;
    }
    case '===':
    case '!==':
    case '==':
    case '!=':
      return compare(m, token, evaluate(m, node.left), evaluate(m, node.right));
    case '&&':
    case '||':
    case '??':
      return evaluateShortCircuit(m, node, token);
  }
  if (isAssignment(m.ts, node)) return evaluateCompoundAssignment(m, node, token.slice(0, -1));
  const left = evaluate(m, node.left);
  const right = evaluate(m, node.right);
  if (token === ',') return right;
  if (token === 'instanceof') return (m.guards.computedFrom([{ value: left }]), boolean(isInstance(left, right)));
  return token === 'in' ? boolean(hasField(m, right, left)) : applyOperator(m, node, token, left, right);
}

export function evaluateUnary(m: Machine, node: TS.PrefixUnaryExpression | TS.PostfixUnaryExpression): Value {
  const operator = m.ts.tokenToString(node.operator)!;
  if (operator === '++' || operator === '--') {
    const place = placeOf(m, node.operand);
    const before = place.read();
    const after = before.kind === 'bigint' ? before : arithmetic(m, '-', before, number(operator === '++' ? -1 : 1));
    place.write(after.kind === 'bigint' ? { kind: 'bigint' } : after);
    return m.ts.isPrefixUnaryExpression(node) ? after : before;
  }
  const value = evaluate(m, node.operand);
  if (operator === '!') return boolean(not(truthOf(m, value)), negate(testOf(value)));
  if (value.kind === 'bigint')
    return { kind: 'bigint', value: operator === '-' && value.value !== undefined ? -value.value : undefined };
  if (operator === '~') return arithmetic(m, '^', value, number(-1));
  if (operator === '+') return number(sizeOf(m, value));
  return applyToTensors(m, '-', node, [{ value, node: node.operand }]) ?? arithmetic(m, '-', number(0), value);
}

export function evaluateTypeof(value: Value): Value {
  const type = typeOf(value);
  return type ? string(type) : SOME_STRING;
}
