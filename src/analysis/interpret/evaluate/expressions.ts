import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import { passOver } from '../effects/exposure.js';
import type { Machine } from '../machine.js';
import { memoised } from '../../memo.js';
import { byKind } from '../../syntax/fast-api.js';
import { awaited, boolean, NULL, number, SOME_BOOLEAN, string, UNDEFINED, unknown } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';
import { evaluateConditional } from './branches.js';
import { evaluateCall, evaluateNew, opaqueCall } from './calls.js';
import { evaluateDeclaration } from './classes.js';
import { suspend } from './functions.js';
import { evaluateYield } from './generators.js';
import { evaluateArray, evaluateObject, evaluateTemplate } from './literals.js';
import { deleteMember, evaluateAccess } from './members.js';
import { hostGlobal } from './natives.js';
import { evaluateBinary, evaluateTypeof, evaluateUnary } from './operators.js';
import { selfAt } from './self.js';
import { applyType } from './typed.js';
import { readName } from './variables.js';

/** An expression with no model of its own, such as JSX: whatever is inside it escapes. */
function evaluateOpaque(m: Machine, node: TS.Node): Value {
  passOver(m, node);
  return opaqueCall(m, [], 'this kind of expression is not modelled');
}

const evaluateInner = (m: Machine, { expression }: TS.ParenthesizedExpression): Value => evaluate(m, expression);
const evaluateCast = (m: Machine, { expression, type }: TS.AsExpression): Value =>
  applyType(m, evaluate(m, expression), type, 'cast');
const evaluateText = (_: Machine, { text }: TS.StringLiteralLike): Value => string(text);
const evaluateSelf = (m: Machine): Value => selfAt(m, m.scope);

type Evaluator = (m: Machine, node: never) => Value;

export const evaluatorsFor = memoised((ts: typeof TS) =>
  byKind<Evaluator>(ts, {
    Identifier: readName,
    PropertyAccessExpression: evaluateAccess,
    ElementAccessExpression: evaluateAccess,
    NumericLiteral: (_, { text }: TS.NumericLiteral) => number(Number(text)),
    CallExpression: evaluateCall,
    BinaryExpression: evaluateBinary,
    StringLiteral: evaluateText,
    NoSubstitutionTemplateLiteral: evaluateText,
    ThisKeyword: evaluateSelf,
    SuperKeyword: evaluateSelf,
    ArrayLiteralExpression: evaluateArray,
    ObjectLiteralExpression: evaluateObject,
    ParenthesizedExpression: evaluateInner,
    NonNullExpression: evaluateInner,
    SatisfiesExpression: evaluateInner,
    ExpressionWithTypeArguments: evaluateInner,
    AsExpression: evaluateCast,
    TypeAssertionExpression: evaluateCast,
    PrefixUnaryExpression: evaluateUnary,
    PostfixUnaryExpression: evaluateUnary,
    ArrowFunction: evaluateDeclaration,
    FunctionExpression: evaluateDeclaration,
    ClassExpression: evaluateDeclaration,
    TrueKeyword: () => boolean(true),
    FalseKeyword: () => boolean(false),
    NullKeyword: () => NULL,
    ConditionalExpression: evaluateConditional,
    NewExpression: evaluateNew,
    AwaitExpression(m, { expression }: TS.AwaitExpression) {
      const value = evaluate(m, expression);
      suspend(m);
      return awaited(value);
    },
    TemplateExpression: evaluateTemplate,
    TypeOfExpression: (m, { expression }: TS.TypeOfExpression) => evaluateTypeof(evaluate(m, expression)),
    VoidExpression: (m, { expression }: TS.VoidExpression) => (evaluate(m, expression), UNDEFINED),
    DeleteExpression: (m, { expression }: TS.DeleteExpression) => (deleteMember(m, expression), SOME_BOOLEAN),
    BigIntLiteral: (_, { text }: TS.BigIntLiteral) => ({ kind: 'bigint', value: BigInt(text.slice(0, -1)) }),
    YieldExpression: evaluateYield,
    MetaProperty: (m, node: TS.MetaProperty) =>
      (node.name.text === 'meta' ? hostGlobal(m, 'import.meta', node) : undefined) ?? unknown('it is not modelled'),
    OmittedExpression: () => UNDEFINED,
    RegularExpressionLiteral: () => unknown('it is a regular expression'),
  }),
);

export function evaluate(m: Machine, node: TS.Expression): Value {
  if (!m.live) return unknown('it is never reached');
  if (m.expressionDepth > BUDGETS.expressionDepth) return evaluateOpaque(m, node);
  m.spend(1);
  m.expressionDepth++;
  const value = (m.session.evaluators[node.kind] ?? evaluateOpaque)(m, node as never);
  m.expressionDepth--;
  m.watcher?.saw(node, value);
  return value;
}
