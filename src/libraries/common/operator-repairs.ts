import type TS from 'typescript';
import type { Arg, Call, Part, Repair } from '../../analysis/index.js';
import { fix } from './repairs.js';
import { canSwap, hasEffects, mayBeReadAgain } from './evaluation-order.js';

export type Operator = '+' | '-' | '*' | '/' | '%' | '**' | '<' | '<=' | '>' | '>=' | 'negate';

/** How a library spells what an operator was meant to do. */
export interface OperatorSpelling {
  /** The tensor's method for each operator that has one. */
  readonly methods: Readonly<Partial<Record<Operator, string>>>;
  /** The path of the exported function for an operator, for `1 / t` or where there is no method: `['numpy', 'power']`. */
  readonly functions?: Readonly<Partial<Record<Operator, readonly string[]>>>;
  /** The methods take only a number on the right. */
  readonly numbersOnly?: boolean;
  /** Ops consume their operands, and appending this keeps one alive: `.ref`. */
  readonly keepAlive?: string;
}

/** The names that the libraries with a method for each operator have in common. */
export const USUAL_METHODS = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '<': 'less',
  '<=': 'lessEqual',
  '>': 'greater',
  '>=': 'greaterEqual',
  negate: 'neg',
} satisfies OperatorSpelling['methods'];

/** The operator that gives the same result with its operands swapped. */
const MIRRORED: Partial<Record<Operator, Operator>> = {
  '+': '+',
  '*': '*',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export function isComparison(operator: Operator): boolean {
  return /[<>]/.test(operator);
}

interface Side {
  readonly arg: Arg;
  readonly receiver: Part[];
  readonly argument: Part[];
}

function sideOf(call: Call, arg: Arg, node: TS.Expression, keepAlive: string | undefined): Side {
  const suffix = keepAlive && arg.kind === 'tensor' && mayBeReadAgain(call.ts, node) ? [keepAlive] : [];
  const receiver = [{ receiver: node }, ...suffix];
  return { arg, receiver, argument: suffix.length > 0 ? receiver : [{ argument: node }] };
}

interface Spelled {
  readonly name: string;
  readonly parts: Part[];
  readonly swapsOperands?: boolean;
}

function spellCall(
  call: Call,
  spelling: OperatorSpelling,
  operator: Operator,
  left: Side,
  right?: Side,
): Spelled | undefined {
  const { methods, functions } = spelling;
  const method = methods[operator];
  if (method && left.arg.kind === 'tensor') {
    if (spelling.numbersOnly && right && right.arg.kind !== 'number') return undefined;
    return { name: method, parts: [...left.receiver, `.${method}(`, ...(right?.argument ?? []), ')'] };
  }
  const leftIsNumber = right && left.arg.kind === 'number';
  const mirrored = MIRRORED[operator] && methods[MIRRORED[operator]];
  if (leftIsNumber && mirrored) {
    return { name: mirrored, parts: [...right.receiver, `.${mirrored}(`, ...left.argument, ')'], swapsOperands: true };
  }
  const name = functions?.[operator] && call.nameInScope(functions[operator]);
  if (name) return { name, parts: [`${name}(`, ...left.argument, ...(right ? [', ', ...right.argument] : []), ')'] };
  if (leftIsNumber && operator === '-' && methods.negate && methods['+']) {
    const parts = [...right.receiver, `.${methods.negate}().${methods['+']}(`, ...left.argument, ')'];
    return { name: `${methods.negate} and ${methods['+']}`, parts, swapsOperands: true };
  }
  return undefined;
}

/** `(a + b).sum()` needs no parentheses once the operator is a call, unless they carry a JSDoc cast. */
function withNeedlessParentheses(ts: typeof TS, node: TS.Expression): TS.Expression {
  const { parent } = node;
  return ts.isParenthesizedExpression(parent) &&
    !ts.getJSDocType(parent) &&
    ts.isPropertyAccessExpression(parent.parent)
    ? parent
    : node;
}

/** Replaces the operator at `call` by the library's op. A comparison is only suggested: its result is always truthy. */
export function operatorRepair(call: Call, spelling: OperatorSpelling, operator: Operator): Repair | undefined {
  const { ts, node } = call;
  const [first, second] = call.args as [Arg, Arg];
  const repair = (spelled: Spelled | undefined, target: Part[], safe: boolean): Repair | undefined => {
    const whole = target.length > 0 ? (node as TS.Expression) : withNeedlessParentheses(ts, node as TS.Expression);
    return (
      spelled &&
      fix(`Use ${spelled.name}.`, { kind: 'rebuild', node: whole, parts: [...target, ...spelled.parts] }, safe)
    );
  };

  if (ts.isPrefixUnaryExpression(node)) {
    return repair(spellCall(call, spelling, operator, sideOf(call, first, node.operand, spelling.keepAlive)), [], true);
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const assigns = call.name !== operator;
  // The target is written twice, once to be read and once to be assigned.
  if (assigns && hasEffects(ts, node.left)) return undefined;
  const left = sideOf(call, first, node.left, assigns ? undefined : spelling.keepAlive);
  const spelled = spellCall(call, spelling, operator, left, sideOf(call, second, node.right, spelling.keepAlive));
  const keepsOrder = !spelled?.swapsOperands || canSwap(ts, node.left, node.right);
  return repair(spelled, assigns ? [{ argument: node.left }, ' = '] : [], keepsOrder && !isComparison(operator));
}
