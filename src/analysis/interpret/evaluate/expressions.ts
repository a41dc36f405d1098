import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import type { Machine } from '../machine.js';
import { memoised } from '../../memo.js';
import { byKind } from '../../syntax/fast-api.js';
import { awaited, boolean, NULL, number, SOME_BOOLEAN, string, UNDEFINED, unknown } from '../../domain/values/make.js';
import type { Value } from '../../contract/value.js';
import { evaluateConditional } from './branches.js';
import { evaluateCall, evaluateNew } from './calls.js';
import { evaluateDeclaration } from './classes.js';
import { skip } from '../sharing/captures.js';
import { suspend } from '../sharing/deferral.js';
import { evaluateJsx } from './jsx.js';
import { evaluateYield } from './generators.js';
import { evaluateArray, evaluateObject, evaluateTemplate } from './literals.js';
import { deleteMember, evaluateAccess } from './members.js';
import { hostedValue, hostGlobal } from './natives.js';
import { evaluateBinary, evaluateTypeof, evaluateUnary } from './operators.js';
import { selfAt } from './self.js';
import { applyType } from './typed.js';
import { readName } from './variables.js';

/** An expression with no model of its own, such as a tagged template. */
function evaluateOpaque(m: Machine, node: TS.Node): Value {
  skip(m, node);
  return unknown('this kind of expression is not modelled');
}

const evaluateInner = (m: Machine, { expression }: TS.ParenthesizedExpression): Value => evaluate(m, expression);
const evaluateCast = (m: Machine, { expression, type }: TS.AsExpression): Value =>
  applyType(m, evaluate(m, expression), type, 'claim');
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
    JsxElement: evaluateJsx,
    JsxSelfClosingElement: evaluateJsx,
    JsxFragment: evaluateJsx,
    OmittedExpression: () => UNDEFINED,
    RegularExpressionLiteral: () => unknown('it is a regular expression'),
  }),
);

export function evaluate(m: Machine, node: TS.Expression): Value {
  const { budget, guards } = m;
  if (!m.live) return unknown('it is never reached');
  if (budget.expressionDepth > BUDGETS.expressionDepth) return evaluateOpaque(m, node);
  budget.spend(1);
  budget.expressionDepth++;
  const hadOpaquePart = guards.hasOpaquePart;
  guards.hasOpaquePart = false;
  let value = (m.evaluators[node.kind] ?? evaluateOpaque)(m, node as never);
  if (value.kind === 'unknown') value = hostedValue(m, node) ?? value;
  if (guards.hasAny) value = guards.ofExpression(value);
  guards.hasOpaquePart ||= hadOpaquePart;
  budget.expressionDepth--;
  m.watcher?.saw(node, value);
  m.probe?.evaluated(node, value);
  return value;
}
