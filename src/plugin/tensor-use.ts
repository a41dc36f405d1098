import type { TSESLint, TSESTree } from '@typescript-eslint/utils';
import type { Library } from '../analysis/index.js';
import type { LintedFile } from './linted-file.js';
import { BINARY_OP, CONSTRUCTOR_OP, opsByNode, readsOf, variableOf, withCasts } from './value-flow.js';

type Node = TSESTree.Node;
type FunctionNode = TSESTree.FunctionDeclaration | TSESTree.FunctionExpression | TSESTree.ArrowFunctionExpression;

/** Ops whose first argument is a size, a shape or a number. */
const MAKES_FROM_NUMBERS = /^(zeros|ones|fill|full|eye|a?range|linspace|rand|truncatedNormal|buffer|identity|Tensor$)/;
const JOINING_OP = /^(cat|concat|concatenate|stack|addN)$/;

function isFunction(node: Node): node is FunctionNode {
  return /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node.type);
}

/** Whether the value of an expression goes, by way of variables and returns, to a place where only a tensor works. */
export function isUsedAsTensor(
  sourceCode: Readonly<TSESLint.SourceCode>,
  linted: LintedFile,
  library: Library,
  start: Node,
): boolean {
  const ops = opsByNode(linted);
  const seen = new Set<Node>();
  const namesTensor = (type: Node | undefined): boolean =>
    type !== undefined && /\b(Tensor(\dD)?|Scalar|\w+\.Array|NdArray)\b/.test(sourceCode.getText(type));
  // The junk that an operator gives is a string or a number, so their members show nothing.
  const isTensorMember = (name: string): boolean =>
    !(name in Object('') || name in Object(0)) && (name in library.tensor.methods || name in library.tensor.properties);
  const readsOfName = (name: Node | null): Node[] =>
    name?.type === 'Identifier' ? readsOf(variableOf(sourceCode, name)) : [];

  function isReturnedAsTensor(fn: FunctionNode): boolean {
    if (namesTensor(fn.returnType)) return true;
    if (ops.get(fn.parent)?.role === 'scope') return isUsed(fn.parent);
    const name = fn.parent.type === 'VariableDeclarator' ? fn.parent.id : fn.id;
    return readsOfName(name).some(
      (read) => read.parent?.type === 'CallExpression' && read.parent.callee === read && isUsed(read.parent),
    );
  }

  /** The reads that may see what an assignment writes. */
  function readsAfter(assignment: TSESTree.AssignmentExpression): Node[] {
    const loop = sourceCode.getAncestors(assignment).find(({ type }) => /^(For|While|DoWhile)/.test(type));
    return readsOfName(assignment.left).filter(({ range }) => range[0] >= (loop?.range[0] ?? assignment.range[1]));
  }

  function isTensorArgument(call: TSESTree.CallExpression, argument: Node): boolean {
    const position = (call.arguments as Node[]).indexOf(argument);
    const use = ops.get(call);
    if (use) {
      const isFirstOperand = position === 0 && !use.isMethod;
      return (
        BINARY_OP.test(use.name) ||
        (isFirstOperand && !CONSTRUCTOR_OP.test(use.name) && !MAKES_FROM_NUMBERS.test(use.name))
      );
    }
    const declaration =
      call.callee.type === 'Identifier' ? variableOf(sourceCode, call.callee)?.defs[0]?.node : undefined;
    const fn = declaration?.type === 'VariableDeclarator' ? declaration.init : declaration;
    const parameter = fn && isFunction(fn) ? fn.params[position] : undefined;
    return (
      parameter?.type === 'Identifier' && (namesTensor(parameter.typeAnnotation) || readsOfName(parameter).some(isUsed))
    );
  }

  function isUsed(inner: Node): boolean {
    const node = withCasts(inner);
    if (seen.has(node)) return false;
    seen.add(node);
    const parent = node.parent!;
    if (node.type === 'AssignmentExpression' && readsAfter(node).some(isUsed)) return true;
    if (node.type === 'TSAsExpression' && namesTensor(node.typeAnnotation)) return true;
    switch (parent.type) {
      case 'MemberExpression':
        return parent.object === node && !parent.computed && isTensorMember(parent.property.name);
      case 'CallExpression':
        return isTensorArgument(parent, node);
      case 'ArrayExpression':
        return JOINING_OP.test(ops.get(parent.parent)?.name ?? '');
      case 'VariableDeclarator':
        return namesTensor(parent.id.typeAnnotation) || readsOfName(parent.id).some(isUsed);
      case 'BinaryExpression':
        return /^[-+*/%]/.test(parent.operator) && isUsed(parent);
      case 'UnaryExpression':
        return parent.operator === '-' && isUsed(parent);
      case 'ConditionalExpression':
        return parent.test !== node && isUsed(parent);
      case 'AssignmentExpression':
      case 'AwaitExpression':
        return isUsed(parent);
      case 'ArrowFunctionExpression':
      case 'ReturnStatement': {
        const fn = sourceCode.getAncestors(node).findLast(isFunction);
        return fn !== undefined && isReturnedAsTensor(fn);
      }
      default:
        return false;
    }
  }

  return isUsed(start);
}
