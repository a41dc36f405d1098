// Whether a program could change an element's size. Any script can reach any element, so this goes by names, over
// all the sources, and errs towards "yes".
import type TS from 'typescript';
import {
  type Call,
  calleeName,
  isWriteTarget,
  nodesNamed,
  nodesWith,
  outermost,
  type PageElement,
  remembered,
  unwrap,
} from '../../analysis/index.js';

const SIDES = ['width', 'height'];
const LOOKUP = /^(getElementById|getElementsBy\w+|querySelector(All)?|useTemplateRef)$/;
/** They look at a picture or show it, and leave its size alone. */
const READER =
  /^(fromPixels(Async)?|fromImage|fromCanvas|drawImage|createImageBitmap|texImage2D|log|use(Effect|Callback|Memo))$/;
const ATTRIBUTE_WRITER = /^((set|remove)Attribute|attr|prop)$/;
/** Members that give the element again, or a way to it. */
const ALIAS = /^(current|value|nativeElement|canvas|getContext|\d+)$/;
const MAX_NAMES = 64;

type Sources = Pick<Call, 'ts' | 'sources' | 'pages'>;

/** Follows an element through the names that it is given. */
class Flow {
  private readonly ts: typeof TS;
  private readonly seen = new Set<TS.Node | string>();

  constructor(private readonly scope: Sources) {
    this.ts = scope.ts;
  }

  /** Whether the element that an expression gives is resized, or goes where it cannot be followed. */
  isLostAt(expression: TS.Node): boolean {
    const { ts } = this;
    const node = outermost(ts, expression);
    const { parent } = node;
    if (isWriteTarget(ts, node)) return false;
    if (ts.isPropertyAccessExpression(parent)) return this.isLostThrough(parent, parent.name.text);
    if (ts.isElementAccessExpression(parent))
      return !ts.isNumericLiteral(parent.argumentExpression) || this.isLostAt(parent);
    if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent))
      return this.isLostIn(parent.name);
    if (ts.isCallExpression(parent))
      return parent.expression === node ? this.isLostAt(parent) : this.isLostTo(parent, node);
    if (ts.isArrayLiteralExpression(parent) || ts.isAwaitExpression(parent)) return this.isLostAt(parent);
    if (ts.isJsxExpression(parent)) return !ts.isJsxAttribute(parent.parent) || parent.parent.name.getText() !== 'ref';
    if (!ts.isBinaryExpression(parent)) return !this.isTested(node);
    const operator = parent.operatorToken.getText();
    if (operator !== '=') return /^(\|\||&&|\?\?|,)=?$/.test(operator) && this.isLostAt(parent);
    const target = unwrap(ts, parent.left);
    return this.isLostIn(ts.isPropertyAccessExpression(target) ? target.name : target) || this.isLostAt(parent);
  }

  /** The same for all that has this name: within its block if it is a local variable, and anywhere otherwise. */
  isLostAs(name: string, block?: TS.Node): boolean {
    const { ts } = this;
    const key = `${name} ${block?.getSourceFile().fileName} ${block?.pos}`;
    if (this.seen.has(key)) return false;
    const isPassedByMarkup = this.scope.pages.some(({ uses }) =>
      uses.some((use) => use.name === name && use.kind === 'pass' && use.path.length === 0),
    );
    if (this.seen.add(key).size > MAX_NAMES || isPassedByMarkup) return true;
    return nodesNamed(ts, block ? [block.getSourceFile()] : this.scope.sources, name).some((node) => {
      const { parent } = node;
      if (block && (node.pos < block.pos || node.end > block.end)) return false;
      if (ts.isPropertyAccessExpression(parent) && parent.name === node) return !block && this.isLostAt(parent);
      if (ts.isShorthandPropertyAssignment(parent)) return this.isLostAs(name);
      const isRenamed = 'propertyName' in parent && parent.propertyName === node;
      if (isRenamed) return this.isLostIn((parent as TS.BindingElement).name);
      const isLabel = (parent as TS.NamedDeclaration).name === node || 'tagName' in parent;
      return !isLabel && this.isLostAt(node);
    });
  }

  private isTested(node: TS.Node): boolean {
    const { ts } = this;
    const { parent } = node;
    if (ts.isConditionalExpression(parent)) return parent.condition === node;
    return (
      ts.isExpressionStatement(parent) ||
      ts.isIfStatement(parent) ||
      ts.isPrefixUnaryExpression(parent) ||
      ts.isTypeOfExpression(parent)
    );
  }

  private isLostThrough(access: TS.Node, member: string): boolean {
    const [attribute] = this.ts.isCallExpression(access.parent) ? access.parent.arguments : [];
    if (ATTRIBUTE_WRITER.test(member)) return !attribute || !this.ts.isStringLiteralLike(attribute);
    return SIDES.includes(member) ? isWriteTarget(this.ts, access) : ALIAS.test(member) && this.isLostAt(access);
  }

  private isLostIn(name: TS.Node): boolean {
    const { ts } = this;
    if (ts.isObjectBindingPattern(name))
      return name.elements.some(
        (one) => ALIAS.test((one.propertyName ?? one.name).getText()) && this.isLostIn(one.name),
      );
    if (!ts.isMemberName(name)) return true;
    const isLocal = ts.isVariableDeclaration(name.parent) || ts.isParameter(name.parent);
    return this.isLostAs(name.text, isLocal ? ts.findAncestor(name, ts.isFunctionLike) : undefined);
  }

  /** An argument goes to the parameter of each function of the callee's name. */
  private isLostTo(call: TS.CallExpression, argument: TS.Node): boolean {
    const { ts } = this;
    const name = calleeName(ts, call.expression) ?? '';
    if (READER.test(name)) return false;
    const functions = (name ? nodesNamed(ts, this.scope.sources, name) : []).flatMap(({ parent }) => {
      const { initializer = parent } = parent as { initializer?: TS.Node };
      return ts.isFunctionLike(initializer) && 'body' in initializer && initializer.body ? initializer : [];
    });
    const index = call.arguments.indexOf(argument as TS.Expression);
    const parameters = functions.map((one) => one.parameters[index]);
    return parameters.length === 0 || parameters.some((one) => !one || one.dotDotDotToken || this.isLostIn(one.name));
  }
}

/** What each `.width = ` and `.height = ` is done to. */
function resized({ ts, sources }: Sources): TS.Expression[] {
  return SIDES.flatMap((side) => nodesWith(ts, sources, side)).flatMap((node) => {
    const { parent } = node;
    if (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent))
      return parent.expression !== node && isWriteTarget(ts, parent) ? unwrap(ts, parent.expression) : [];
    const callee = ts.isCallExpression(parent) && ts.isStringLiteralLike(node) ? parent.expression : undefined;
    const isWriter = callee && ts.isPropertyAccessExpression(callee) && ATTRIBUTE_WRITER.test(callee.name.text);
    return isWriter ? unwrap(ts, callee.expression) : [];
  });
}

/** Whether an expression plainly gives something other than the element with this id. */
function isAnother(scope: Sources, node: TS.Expression, id: string | undefined, depth: number = 0): boolean {
  const { ts } = scope;
  if (ts.isNewExpression(node) || ts.isObjectLiteralExpression(node) || node.kind === ts.SyntaxKind.NullKeyword)
    return true;
  if (node.kind === ts.SyntaxKind.ThisKeyword) {
    const owner = ts.findAncestor(node, (one) => ts.isFunctionLike(one) && !ts.isArrowFunction(one));
    return owner !== undefined && ts.isClassLike(owner.parent);
  }
  if (ts.isCallExpression(node)) {
    const [name, [argument]] = [calleeName(ts, node.expression), node.arguments];
    const isOtherId = argument && ts.isStringLiteralLike(argument) && argument.text !== id;
    return /^create(Element|Canvas)$/.test(name ?? '') || (name === 'getElementById' && isOtherId === true);
  }
  if (ts.isPropertyAccessExpression(node)) return node.name.text === 'style';
  if (!ts.isIdentifier(node) || depth > 0) return false;
  const blocks = (function* enclosing(one: TS.Node): Generator<TS.Node> {
    for (let block: TS.Node | undefined = one; block; block = block.parent) yield block;
  })(node);
  const declarations = nodesNamed(ts, [node.getSourceFile()], node.text).filter(
    (use) =>
      isWriteTarget(ts, use) ||
      ((use.parent as TS.NamedDeclaration).name === use && !ts.isPropertyAccessExpression(use.parent)),
  );
  const nearest = [...blocks]
    .filter((block) => ts.isFunctionLike(block) || ts.isSourceFile(block))
    .map((block) => declarations.filter(({ pos, end }) => block.pos <= pos && end <= block.end))
    .find((inside) => inside.some((use) => !isWriteTarget(ts, use)));
  return (
    nearest?.every(({ parent }) => {
      const value = ts.isVariableDeclaration(parent) ? parent.initializer : undefined;
      return value !== undefined && isAnother(scope, unwrap(ts, value), id, depth + 1);
    }) ?? false
  );
}

/** Whether a string may be how code asks for the element, and what it gets is then lost. */
function isLostByString(flow: Flow, ts: typeof TS, node: TS.Node, isId: boolean): boolean {
  const { parent } = node;
  if (!ts.isStringLiteralLike(node) || ts.isJsxAttribute(parent)) return false;
  const name = ts.isCallExpression(parent) ? (calleeName(ts, parent.expression) ?? '') : '';
  // A decorator gives the element to a field, which is followed by its name.
  if (ts.isDecorator(parent.parent)) return name !== 'ViewChild';
  if (LOOKUP.test(name)) return flow.isLostAt(parent);
  // A library may be given just the id.
  return isId && /^#?[\w-]+$/.test(node.text) && !/^(createElement|log)$/.test(name);
}

function findResizing(call: Call, { tag, id, ref }: PageElement): boolean {
  const { ts, sources, pages } = call;
  const flow = new Flow(call);
  const asked = (word: string): boolean =>
    nodesWith(ts, sources, word).some((node) => isLostByString(flow, ts, node, word === id));
  const refName = ref === undefined ? undefined : (/^(?:this\.)?([\w$]+)$/.exec(ref)?.[1] ?? null);
  return (
    refName === null ||
    pages.some(({ uses }) => uses.some(({ name, kind }) => kind !== 'read' && SIDES.includes(name))) ||
    resized(call).some((node) => !isAnother(call, node, id)) ||
    [tag, id, refName].some((word) => word !== undefined && asked(word)) ||
    // An id is a global too.
    [id, refName].some((name) => name !== undefined && flow.isLostAs(name))
  );
}

const answers = new WeakMap<Call['sources'], WeakMap<object, boolean>>();

function answer({ sources }: Sources, subject: object, find: () => boolean): boolean {
  return remembered(
    remembered(answers, sources, () => new WeakMap<object, boolean>()),
    subject,
    find,
  );
}

export function mayBeResized(call: Call, element: PageElement, names: readonly string[]): boolean {
  const flow = new Flow(call);
  return answer(call, element, () => findResizing(call, element)) || names.some((name) => flow.isLostAs(name));
}

/** The same for an element that this expression makes. */
export function mayChangeSize(call: Call, made: TS.Expression): boolean {
  const isLost = (): boolean =>
    new Flow(call).isLostAt(made) || resized(call).some(({ kind }) => kind === call.ts.SyntaxKind.ThisKeyword);
  return answer(call, made, isLost);
}

/** Whether any code sets the size of a context's `canvas`. */
export function resizesThroughContext(call: Call): boolean {
  const { ts } = call;
  const isOfContext = (node: TS.Expression): boolean =>
    ts.isPropertyAccessExpression(node) &&
    node.name.text === 'canvas' &&
    node.expression.kind !== ts.SyntaxKind.ThisKeyword;
  return answer(call, resizesThroughContext, () => resized(call).some(isOfContext));
}
