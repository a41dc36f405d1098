import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { forgetEffects } from '../effects/exposure.js';
import type { Machine } from '../machine.js';
import { awaited, boolean, NULL, number, SOME_BOOLEAN, string, UNDEFINED, unknown } from '../values/make.js';
import type { Value } from '../values/value.js';
import { evaluateConditional } from './branches.js';
import { evaluateCall, evaluateNew, opaqueCall } from './calls.js';
import { evaluateDeclaration } from './classes.js';
import { evaluateYield, suspend } from './functions.js';
import { evaluateArray, evaluateObject, evaluateTemplate } from './literals.js';
import { deleteMember, evaluateAccess } from './members.js';
import { evaluateBinary, evaluateTypeof, evaluateUnary } from './operators.js';
import { selfAt } from './self.js';
import { applyType } from './typed.js';
import { readName } from './variables.js';

/** An expression with no model of its own, such as JSX: whatever is inside it escapes. */
function evaluateOpaque(m: Machine, node: TS.Node): Value {
  forgetEffects(m, node);
  return opaqueCall(m, [], 'this kind of expression is not modelled');
}

function dispatch(m: Machine, node: TS.Expression): Value {
  const { ts } = m;
  const { SyntaxKind: Kind } = ts;
  switch (node.kind) {
    case Kind.Identifier:
      return readName(m, node as TS.Identifier);
    case Kind.PropertyAccessExpression:
    case Kind.ElementAccessExpression:
      return evaluateAccess(m, node as TS.PropertyAccessExpression);
    case Kind.NumericLiteral:
      return number(Number((node as TS.NumericLiteral).text));
    case Kind.CallExpression:
      return evaluateCall(m, node as TS.CallExpression);
    case Kind.BinaryExpression:
      return evaluateBinary(m, node as TS.BinaryExpression);
    case Kind.StringLiteral:
    case Kind.NoSubstitutionTemplateLiteral:
      return string((node as TS.StringLiteralLike).text);
    case Kind.ThisKeyword:
    case Kind.SuperKeyword:
      return selfAt(m, m.scope);
    case Kind.ArrayLiteralExpression:
      return evaluateArray(m, node as TS.ArrayLiteralExpression);
    case Kind.ObjectLiteralExpression:
      return evaluateObject(m, node as TS.ObjectLiteralExpression);
    case Kind.ParenthesizedExpression:
    case Kind.NonNullExpression:
    case Kind.SatisfiesExpression:
    case Kind.ExpressionWithTypeArguments:
      return evaluate(m, (node as TS.ParenthesizedExpression).expression);
    case Kind.AsExpression:
    case Kind.TypeAssertionExpression:
      return applyType(m, evaluate(m, (node as TS.AsExpression).expression), (node as TS.AsExpression).type, 'cast');
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
      return evaluateUnary(m, node as TS.PrefixUnaryExpression);
    case Kind.ArrowFunction:
    case Kind.FunctionExpression:
    case Kind.ClassExpression:
      return evaluateDeclaration(m, node);
    case Kind.TrueKeyword:
    case Kind.FalseKeyword:
      return boolean(node.kind === Kind.TrueKeyword);
    case Kind.NullKeyword:
      return NULL;
    case Kind.ConditionalExpression:
      return evaluateConditional(m, node as TS.ConditionalExpression);
    case Kind.NewExpression:
      return evaluateNew(m, node as TS.NewExpression);
    case Kind.AwaitExpression: {
      const value = evaluate(m, (node as TS.AwaitExpression).expression);
      suspend(m);
      return awaited(value);
    }
    case Kind.TemplateExpression:
      return evaluateTemplate(m, node as TS.TemplateExpression);
    case Kind.TypeOfExpression:
      return evaluateTypeof(evaluate(m, (node as TS.TypeOfExpression).expression));
    case Kind.VoidExpression:
      evaluate(m, (node as TS.VoidExpression).expression);
      return UNDEFINED;
    case Kind.DeleteExpression:
      deleteMember(m, (node as TS.DeleteExpression).expression);
      return SOME_BOOLEAN;
    case Kind.BigIntLiteral:
      return { kind: 'bigint', value: BigInt((node as TS.BigIntLiteral).text.slice(0, -1)) };
    case Kind.YieldExpression:
      return evaluateYield(m, node as TS.YieldExpression);
    case Kind.OmittedExpression:
      return UNDEFINED;
    case Kind.RegularExpressionLiteral:
      return unknown('it is a regular expression');
    default:
      return evaluateOpaque(m, node);
  }
}

export function evaluate(m: Machine, node: TS.Expression): Value {
  if (!m.live) return unknown('it is never reached');
  if (m.expressionDepth > BUDGETS.expressionDepth) return evaluateOpaque(m, node);
  m.spend(1);
  m.expressionDepth++;
  const value = dispatch(m, node);
  m.expressionDepth--;
  m.recorder?.observations.saw(node, value);
  return value;
}
