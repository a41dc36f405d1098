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
} from '../../shape/index.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait, type Operand, runOp } from '../ops/run-op.js';
import { isAssignment } from '../program/syntax.js';
import { boolean, number, present, SOME_BOOLEAN, SOME_STRING, string, unknown } from '../values/make.js';
import { sizeOf } from '../values/numbers.js';
import { certainTensor } from '../values/tensors.js';
import { negate, not, testOf, truthOf } from '../values/truth.js';
import type { Value } from '../values/value.js';
import { evaluateLogical } from './branches.js';
import { compare, isInstance, typeOf } from './comparisons.js';
import { evaluate } from './expressions.js';
import { concatenate, keyOf } from './literals.js';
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
  const kinds = [present(left).kind, present(right).kind];
  if (operator === '+' && kinds.includes('string')) return concatenate([keyOf(m, left), keyOf(m, right)]);
  if (kinds.includes('bigint')) return { kind: 'bigint' };
  const [a, b] = [sizeOf(m, left), sizeOf(m, right)];
  const size = a === undefined || b === undefined ? undefined : compute(operator, a, b);
  // An unknown operand may be a string or a bigint, so the result is a number only where it is used as one.
  const mayBeOther =
    operator === '+' ? !kinds.every((kind) => kind === 'number') : kinds.every((kind) => kind === 'unknown');
  if (!mayBeOther) return number(size);
  const result = unknown('it is computed from an unknown value');
  result.views = { number: size };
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

function applyOperator(m: Machine, node: TS.BinaryExpression, operator: string, left: Value, right: Value): Value {
  if (operator === 'instanceof') return boolean(isInstance(left, right));
  if (operator === 'in') return SOME_BOOLEAN;
  if (/^[=!]==?$/.test(operator)) return compare(m, operator, left, right);
  const operands = [
    { value: left, node: node.left },
    { value: right, node: node.right },
  ];
  if (left.kind === 'number' && right.kind === 'number')
    return /^[<>]=?$/.test(operator) ? compare(m, operator, left, right) : arithmetic(m, operator, left, right);
  const isText = left.kind === 'string' || right.kind === 'string';
  if (!isText) for (const operand of operands) noteMissingAwait(m, operand.value, operand.node);
  const result = applyToTensors(m, m.ts.tokenToString(node.operatorToken.kind)!, node, operands);
  if (/^[<>]=?$/.test(operator)) return result ? SOME_BOOLEAN : compare(m, operator, left, right);
  return result && !isText ? result : arithmetic(m, operator, left, right);
}

export function evaluateBinary(m: Machine, node: TS.BinaryExpression): Value {
  const { ts } = m;
  const token = ts.tokenToString(node.operatorToken.kind)!;
  if (token === '=') {
    const value = evaluate(m, node.right);
    assign(m, node.left, value);
    return value;
  }
  if (isAssignment(ts, node)) {
    const operator = token.slice(0, -1);
    const place = placeOf(m, node.left);
    const store = (value: Value): Value => (place.write(value), value);
    if (/^(&&|\|\||\?\?)$/.test(operator))
      return evaluateLogical(m, operator, place.read(), () => store(evaluate(m, node.right)));
    return store(applyOperator(m, node, operator, place.read(), evaluate(m, node.right)));
  }
  const left = evaluate(m, node.left);
  if (token === ',') return evaluate(m, node.right);
  if (token !== '&&' && token !== '||' && token !== '??')
    return applyOperator(m, node, token, left, evaluate(m, node.right));
  // `x.shape[1] || 0` only quiets the compiler.
  const quietsCompiler =
    token !== '&&' && present(left).kind === 'number' && ts.isNumericLiteral(node.right) && node.right.text === '0';
  const isSymbolic = quietsCompiler && typeof sizeOf(m, left) !== 'number';
  return isSymbolic ? present(left) : evaluateLogical(m, token, left, () => evaluate(m, node.right));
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
  if (operator === '~') return number();
  if (operator === '+') return number(sizeOf(m, value));
  return applyToTensors(m, '-', node, [{ value, node: node.operand }]) ?? arithmetic(m, '-', number(0), value);
}

export function evaluateTypeof(value: Value): Value {
  const type = typeOf(value);
  return type ? string(type) : SOME_STRING;
}
