// One walk over a file's syntax. It hands down what is done with each expression, so no node has to look at its parent.
import type TS from 'typescript';
import { memoised } from '../memo.js';
import { byKind } from './fast-api.js';
import type { FileIndex, Use } from './file-index.js';
import { IndexBuilder } from './index-builder.js';
import { accessedName, hasBody, hasModifier, isAssignment, isIntrinsicTag, isStatic, textOf } from './nodes.js';

/** `member` is the property that the parent takes from the node. */
type Visitor<Node = never> = (b: Binder, node: Node, use: Use, member: string | undefined) => void;

class Binder extends IndexBuilder {
  private readonly visitors = visitorsFor(this.ts);

  visit(node: TS.Node | undefined, use: Use, member?: string): void {
    if (!node) return;
    this.nodeCount++;
    this.visitors[node.kind]!(this, node as never, use, member);
  }

  visitAll(nodes: readonly TS.Node[] | undefined, use: Use): void {
    for (let index = 0; nodes && index < nodes.length; index++) this.visit(nodes[index], use);
  }

  /** Leaves out the names that it gives to itself, its label or its property. */
  readonly visitChild = (child: TS.Node): void => {
    if (this.ts.isIdentifier(child)) {
      const parent = child.parent as TS.Node & { name?: TS.Node; propertyName?: TS.Node; label?: TS.Node };
      if (child === parent.name || child === parent.propertyName || child === parent.label) return;
    }
    this.visit(child, 'stored');
  };
}

const ignore = (): void => {};
const children: Visitor<TS.Node> = (b, node) => void b.ts.forEachChild(node, b.visitChild);
const inner: Visitor<TS.ParenthesizedExpression> = (b, node, use, member) => b.visit(node.expression, use, member);
const operand: Visitor<TS.TypeOfExpression> = (b, node) => b.visit(node.expression, 'read');

function dormant<Node extends TS.Node>(visitor: Visitor<Node>): Visitor<Node> {
  return (b, node, use) => {
    b.dormancy++;
    visitor(b, node, use, undefined);
    b.dormancy--;
  };
}

function mayBeAmbient<Node extends TS.Node>(visitor: Visitor<Node>): Visitor<Node> {
  return (b, node, use) => {
    const outer = b.isAmbient;
    b.isAmbient ||= hasModifier(b.ts, node, b.ts.SyntaxKind.DeclareKeyword);
    visitor(b, node, use, undefined);
    b.isAmbient = outer;
  };
}

function block<Node extends TS.Node>(visitor: Visitor<Node>): Visitor<Node> {
  return (b, node, use) => {
    b.open(node);
    visitor(b, node, use, undefined);
    b.close();
  };
}

const forEach = block<TS.ForInOrOfStatement>((b, node) => {
  b.visit(node.initializer, 'written');
  b.visit(node.expression, 'stored');
  b.visit(node.statement, 'read');
});

function declarePattern(b: Binder, name: TS.BindingName, isVar: boolean): void {
  if (b.ts.isIdentifier(name)) return b.declare(name, isVar);
  for (const element of name.elements) {
    if (!b.ts.isBindingElement(element)) continue;
    if (element.propertyName) b.visitChild(element.propertyName);
    declarePattern(b, element.name, isVar);
    b.visit(element.initializer, 'stored');
  }
}

const named: Visitor<TS.NamedDeclaration> = (b, node, use) => {
  if (node.name && b.ts.isIdentifier(node.name)) b.declare(node.name);
  children(b, node, use, undefined);
};

function visitFunction(b: Binder, node: TS.FunctionLikeDeclaration): void {
  const { ts } = b;
  const { body, name } = node;
  if (!body) return;
  if (name && ts.isFunctionDeclaration(node)) b.declare(name as TS.Identifier);
  if (!ts.isConstructorDeclaration(node)) b.units.push(node);
  b.open(node, node);
  if (name && ts.isFunctionExpression(node)) b.declare(name as TS.Identifier);
  b.visitAll(node.modifiers, 'read');
  if (name) b.visitChild(name);
  b.visitAll(node.parameters, 'read');
  if (ts.isBlock(body)) b.visitAll(body.statements, 'read');
  else b.visit(body, 'stored');
  b.close();
}

const visitClass: Visitor<TS.ClassLikeDeclaration> = (b, node) => {
  b.units.push(node);
  b.visitAll(node.modifiers, 'read');
  if (node.name) b.declare(node.name);
  const heritage = node.heritageClauses?.find(({ token }) => token === b.ts.SyntaxKind.ExtendsKeyword);
  if (heritage) b.subclasses.push(node);
  b.visitAll(heritage?.types, 'read');
  b.visitAll(node.members, 'read');
};

const initialiser: Visitor<TS.PropertyDeclaration | TS.ClassStaticBlockDeclaration> = (b, node, use) => {
  if (isStatic(b.ts, node)) b.units.push(node);
  b.open(node, node);
  if (b.ts.isPropertyDeclaration(node)) children(b, node, use, undefined);
  else b.visitAll(node.body.statements, 'read');
  b.close();
};

function visitInvocation(b: Binder, node: TS.CallExpression | TS.NewExpression, use: Use): void {
  const first = b.mentions.length;
  b.visit(node.expression, use);
  const owner = b.mentions[first]?.text;
  b.visitAll(node.arguments, owner === 'Math' || owner === 'console' ? 'read' : 'passed');
}

const element: Visitor<TS.JsxOpeningLikeElement> = (b, { tagName, attributes }) => {
  if (!isIntrinsicTag(b.ts, tagName)) b.visit(tagName, 'stored');
  b.visit(attributes, 'read');
};

const unary: Visitor<TS.PrefixUnaryExpression> = (b, { operator, operand: target }) => {
  const { PlusPlusToken, MinusMinusToken } = b.ts.SyntaxKind;
  b.visit(target, operator === PlusPlusToken || operator === MinusMinusToken ? 'written' : 'read');
};

/** What is done with the parts of a list or an object. */
function partUse(use: Use): Use {
  return use === 'written' || use === 'passed' ? use : 'stored';
}

const VISITORS = {
  Identifier: (b, node: TS.Identifier, use, member) => void b.mention('name', node, use, textOf(node), member),
  ThisKeyword: (b, node: TS.Node, use, member) => void b.mention('this', node, use, '', member),
  SuperKeyword: (b, node: TS.Node, use, member) => void b.mention('super', node, use, '', member),
  ImportKeyword: (b, node: TS.Node, use) => void b.mention('name', node, use, 'import'),
  PropertyAccessExpression(b, node: TS.PropertyAccessExpression, use, member) {
    const { name } = node;
    const text = textOf(name);
    b.access(text, node, use);
    b.visit(node.expression, use === 'written' ? 'changed' : use, text);
    if (use !== 'called' && use !== 'constructed' && text !== 'shape') return;
    const last = b.mentions.at(-1);
    b.mention('member', name, use, text, member, last?.node === node.expression ? last : undefined);
  },
  ElementAccessExpression(b, node: TS.ElementAccessExpression, use) {
    const name = accessedName(b.ts, node);
    if (name !== undefined) b.access(name, node, use);
    b.visit(node.expression, use === 'written' ? 'changed' : use, name);
    if (name !== undefined && use === 'called') b.mention('member', node.argumentExpression, use, name);
    b.visit(node.argumentExpression, 'read');
  },
  CallExpression: (b, node: TS.CallExpression) => visitInvocation(b, node, 'called'),
  NewExpression: (b, node: TS.NewExpression) => visitInvocation(b, node, 'constructed'),
  BinaryExpression(b, node: TS.BinaryExpression, use) {
    const { SyntaxKind: Kind } = b.ts;
    const { kind } = node.operatorToken;
    const assigns = isAssignment(b.ts, node);
    const passesOn =
      kind === Kind.BarBarToken ||
      kind === Kind.QuestionQuestionToken ||
      kind === Kind.AmpersandAmpersandToken ||
      kind === Kind.CommaToken;
    b.visit(node.left, assigns ? 'written' : passesOn ? use : 'read');
    b.visit(node.right, assigns ? 'stored' : passesOn ? use : 'read');
  },
  ConditionalExpression(b, node: TS.ConditionalExpression, use) {
    b.visit(node.condition, 'read');
    b.visit(node.whenTrue, use);
    b.visit(node.whenFalse, use);
  },
  PrefixUnaryExpression: unary,
  PostfixUnaryExpression: unary,
  DeleteExpression: (b, node: TS.DeleteExpression) => b.visit(node.expression, 'written'),
  TypeOfExpression: operand,
  TemplateSpan: operand,
  ParenthesizedExpression: inner,
  NonNullExpression: inner,
  SatisfiesExpression: inner,
  AwaitExpression: inner,
  SpreadElement: inner,
  SpreadAssignment: inner,
  ExpressionWithTypeArguments: inner,
  AsExpression(b, node: TS.AsExpression, use, member) {
    b.visit(node.expression, use, member);
    b.mention('type', node.type, use);
  },
  TypeAssertionExpression(b, node: TS.TypeAssertion, use, member) {
    b.mention('type', node.type, use);
    b.visit(node.expression, use, member);
  },
  ArrayLiteralExpression: (b, node: TS.ArrayLiteralExpression, use) => b.visitAll(node.elements, partUse(use)),
  ObjectLiteralExpression: (b, node: TS.ObjectLiteralExpression, use) => b.visitAll(node.properties, partUse(use)),
  PropertyAssignment(b, node: TS.PropertyAssignment, use) {
    if (b.ts.isComputedPropertyName(node.name)) b.visit(node.name.expression, 'read');
    b.visit(node.initializer, use);
  },
  ShorthandPropertyAssignment(b, node: TS.ShorthandPropertyAssignment, use) {
    b.visit(node.name, use);
    b.visit(node.objectAssignmentInitializer, 'stored');
  },
  JsxOpeningElement: element,
  JsxSelfClosingElement: element,
  JsxClosingElement: ignore,

  VariableDeclaration(b, { name, type, initializer, parent }: TS.VariableDeclaration) {
    declarePattern(b, name, !b.ts.isCatchClause(parent) && !(parent.flags & b.ts.NodeFlags.BlockScoped));
    if (type) b.mention('type', type, 'declared');
    const dormancy = Number(b.ts.isFunctionLike(initializer));
    b.dormancy += dormancy;
    b.visit(initializer, 'stored');
    b.dormancy -= dormancy;
  },
  Parameter(b, { modifiers, name, initializer }: TS.ParameterDeclaration) {
    b.visitAll(modifiers, 'read');
    declarePattern(b, name, false);
    b.visit(initializer, 'stored');
  },
  ImportClause: named,
  ImportSpecifier: named,
  NamespaceImport: named,
  ImportEqualsDeclaration: named,
  ExportSpecifier(b, { propertyName, name, parent }: TS.ExportSpecifier) {
    if (!parent.parent.moduleSpecifier) b.visit(propertyName ?? name, 'stored');
  },
  InterfaceDeclaration: ignore,
  TypeAliasDeclaration: ignore,
  IndexSignature: ignore,

  FunctionDeclaration: dormant(visitFunction),
  FunctionExpression: visitFunction,
  ArrowFunction: visitFunction,
  MethodDeclaration: visitFunction,
  GetAccessor: visitFunction,
  SetAccessor: visitFunction,
  Constructor: visitFunction,
  ClassDeclaration: mayBeAmbient(dormant(visitClass)),
  ClassExpression: block(visitClass),
  PropertyDeclaration: initialiser,
  ClassStaticBlockDeclaration: initialiser,
  EnumDeclaration: mayBeAmbient(named),
  ModuleDeclaration: mayBeAmbient(named),

  Block: block<TS.Block>((b, node) => b.visitAll(node.statements, 'read')),
  ModuleBlock: block(children),
  CaseBlock: block(children),
  CatchClause: block(children),
  ExpressionStatement: operand,
  VariableStatement: mayBeAmbient<TS.VariableStatement>((b, node) =>
    b.visitAll(node.declarationList.declarations, 'read'),
  ),
  IfStatement(b, node: TS.IfStatement) {
    b.visit(node.expression, 'read');
    b.visit(node.thenStatement, 'read');
    b.visit(node.elseStatement, 'read');
  },
  ReturnStatement: (b, node: TS.ReturnStatement) => b.visit(node.expression, 'stored'),
  ForStatement: block(children),
  ForInStatement: forEach,
  ForOfStatement: forEach,
} satisfies Record<string, Visitor>;

const visitorsFor = memoised((ts: typeof TS): readonly Visitor[] =>
  byKind<Visitor>(ts, VISITORS).map(
    (visitor, kind) => visitor ?? (ts.isTokenKind(kind) || ts.isTypeNode({ kind } as TS.Node) ? ignore : children),
  ),
);

const bind = memoised((file: TS.SourceFile, ts: typeof TS): FileIndex => {
  const binder = new Binder(ts, file);
  binder.visitAll(file.statements, 'read');
  return binder.finish();
});

export function indexOf(ts: typeof TS, file: TS.SourceFile): FileIndex {
  return bind(file, ts);
}

/** The uses of what a name declares or refers to. */
export function referencesOf(ts: typeof TS, name: TS.Node | undefined): readonly TS.Identifier[] {
  return (name && indexOf(ts, name.getSourceFile()).bindings.get(name)?.references) ?? [];
}

/** Every function that has a body, constructors aside. */
export function functionsIn(ts: typeof TS, file: TS.SourceFile): TS.FunctionLikeDeclaration[] {
  return indexOf(ts, file).units.filter((unit) => hasBody(ts, unit));
}
