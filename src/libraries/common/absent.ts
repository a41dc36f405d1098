import type TS from 'typescript';
import { type Arg, op, type Op, type Repair } from '../../analysis/index.js';

/** Whether the code asks if this expression has a value, as code that serves several kinds of object does. */
export function isProbed(ts: typeof TS, node: TS.Node): boolean {
  const { parent } = node;
  const { SyntaxKind } = ts;
  if (ts.isParenthesizedExpression(parent) || ts.isAsExpression(parent)) return isProbed(ts, parent);
  if (ts.isBinaryExpression(parent)) {
    switch (parent.operatorToken.kind) {
      case SyntaxKind.QuestionQuestionToken:
      case SyntaxKind.BarBarToken:
      case SyntaxKind.AmpersandAmpersandToken:
        return parent.left === node || isProbed(ts, parent);
      case SyntaxKind.InstanceOfKeyword:
        return true;
      default:
        return [parent.left, parent.right].some((side) => /^(undefined|null|void 0)$/.test(side.getText()));
    }
  }
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === SyntaxKind.ExclamationToken;
  if ('questionDotToken' in parent && parent.questionDotToken) return parent.getStart() === node.getStart();
  if (ts.isCallExpression(parent)) return /^(Array\.isArray|Number\.is\w+|Boolean)$/.test(parent.expression.getText());
  if (ts.isVariableDeclaration(parent)) return isVariableProbed(ts, parent);
  return ts.isIfStatement(parent) || ts.isTypeOfExpression(parent);
}

function isVariableProbed(ts: typeof TS, { name }: TS.VariableDeclaration | TS.BindingElement): boolean {
  if (!ts.isIdentifier(name)) return false;
  const probes = (node: TS.Node): boolean =>
    ts.isIdentifier(node)
      ? node.text === name.text && !ts.isVariableDeclaration(node.parent) && isProbed(ts, node)
      : ts.forEachChild(node, probes) === true;
  return probes(ts.findAncestor(name, ts.isBlock) ?? name.getSourceFile());
}

function rename(ts: typeof TS, node: TS.Node, instead: string): Repair | undefined {
  const replace = (name: TS.Node, text: string): Repair => ({
    title: `Use ${instead}.`,
    rewrite: { kind: 'replace', node: name, text },
    safe: false,
  });
  if (ts.isPropertyAccessExpression(node)) return replace(node.name, instead);
  if (!ts.isBindingElement(node) || !/^\w+$/.test(instead)) return undefined;
  return node.propertyName
    ? replace(node.propertyName, instead)
    : replace(node.name, `${instead}: ${node.name.getText()}`);
}

/** A property or method that the tensors of other libraries have. `instead` is what follows the dot in this one. */
export function absent(instead: string): Op {
  return op(
    (call) => {
      const { ts } = call;
      const node = ts.isCallExpression(call.node) ? call.node.expression : call.node;
      const probed = ts.isBindingElement(node) ? node.initializer || isVariableProbed(ts, node) : isProbed(ts, node);
      if (probed) return undefined;
      const outcome = node === call.node ? 'this is silently undefined' : 'calling it throws';
      return call.fail('operator', `A tensor of ${call.library.title} has no ${call.name}, so ${outcome}`, {
        verbatim: true,
        operands: [],
        advice: `Use ${instead}.`,
        repairs: [rename(ts, node, instead)],
      });
    },
    { role: 'absent', fallback: 'unknown' },
  );
}

/** For `iterate`, in a library whose tensors are no lists. */
export function notIterable(advice: string, repair?: (tensor: Arg) => Repair | undefined): Op {
  return op(
    (call, tensor) =>
      call.fail('operator', `${tensor.label} is a tensor, not a list, so its values cannot be iterated over`, {
        verbatim: true,
        operands: [],
        advice: `A loop or a spread throws, and Array.from silently gives nothing. ${advice}`,
        repairs: [repair?.(tensor)],
      }),
    { fallback: 'unknown' },
  );
}
