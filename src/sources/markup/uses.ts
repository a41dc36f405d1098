import type TS from 'typescript';
import { type MarkupUse, outermost } from '../../analysis/index.js';
import { ts } from '../typescript.js';

type Kind = MarkupUse['kind'];
type Access = Pick<MarkupUse, 'name' | 'path'>;

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const GLOBAL_OBJECTS = ['window', 'self', 'globalThis'];
/** Loops within loops whose items are traced back to their list. */
const LOOP_DEPTH = 4;

/** Gathers what the code in markup does with names. A local that shadows one counts as that name, which errs on the safe side. */
export class Uses {
  readonly #uses: MarkupUse[] = [];
  readonly #items: (readonly [string, Access])[] = [];
  /** Some handler sets a `width` or `height`. */
  resizes = false;

  /** `kind` is what becomes of the value. */
  expression(code: string, kind: Kind): void {
    this.#read(`(${code}\n)`, kind);
  }

  /** Statements, or the name of a function. */
  handler(code: string, event?: string): void {
    this.resizes ||= /(\.|setAttribute\(\W)(width|height)\b/.test(code);
    this.during(event, () => this.#read(code, 'pass'));
  }

  /** What `read` finds to be called or named is so in the handler of `event`. */
  during(event: string | undefined, read: () => void): void {
    const before = this.#uses.length;
    read();
    if (event)
      this.#uses.push(
        ...this.#uses.splice(before).map((use) => (/call|pass/.test(use.kind) ? { ...use, event } : use)),
      );
  }

  /** `pattern` names each item of `list`, or parts of it. */
  loop(pattern: string, list: string): void {
    const isPlain = /^[\w$.\s]+$/.test(list);
    const before = this.#uses.length;
    this.expression(list, isPlain ? 'read' : 'pass');
    const source = isPlain ? this.#uses[before] : undefined;
    if (!source) return;
    const path = [...source.path, undefined, ...(/[[{]/.test(pattern) ? [undefined] : [])];
    for (const name of pattern.match(NAME) ?? []) this.#items.push([name, { name: source.name, path }]);
  }

  /** Code that cannot be read may do anything with any name in it. */
  unreadable(code: string): void {
    for (const name of new Set(code.match(NAME)))
      this.#uses.push({ name, path: [], kind: 'assign' }, { name, path: [], kind: 'pass' });
  }

  get all(): MarkupUse[] {
    const all = [...this.#uses];
    for (let depth = 0, latest = this.#uses; depth < LOOP_DEPTH; depth++) {
      latest = distinct(
        latest.flatMap(({ name, path, kind }) =>
          this.#items.flatMap(([item, list]) =>
            item === name ? { name: list.name, path: [...list.path, ...path], kind } : [],
          ),
        ),
      );
      all.push(...latest);
    }
    return distinct(all);
  }

  #read(code: string, kind: Kind): void {
    const file = ts.createSourceFile('markup.ts', code, ts.ScriptTarget.Latest, true);
    if ((file as { parseDiagnostics?: unknown[] }).parseDiagnostics?.length) return this.unreadable(code);
    const visit = (node: TS.Node): void => {
      if (isRoot(node)) this.#add(node, kind);
      ts.forEachChild(node, visit);
    };
    visit(file);
  }

  #add(root: TS.Node, kindOfValue: Kind): void {
    const names: (string | undefined)[] = ts.isIdentifier(root) ? [root.text] : [];
    if (GLOBAL_OBJECTS.includes(names[0]!)) names.pop();
    let node = outermost(ts, root);
    for (let { parent } = node; isAccessOf(parent, node); { parent } = node) {
      const key = ts.isPropertyAccessExpression(parent) ? parent.name : parent.argumentExpression;
      names.push(ts.isPropertyAccessExpression(parent) || ts.isStringLiteralLike(key) ? textOf(key) : undefined);
      node = outermost(ts, parent);
    }
    const [name, ...path] = names;
    if (name !== undefined) this.#uses.push({ name, path, kind: kindOf(node, kindOfValue) });
  }
}

const textOf = (key: TS.Node): string => (key as TS.Identifier | TS.StringLiteralLike).text;

function distinct(uses: readonly MarkupUse[]): MarkupUse[] {
  return [...new Map(uses.map((use) => [JSON.stringify(use), use])).values()];
}

function isAccessOf(parent: TS.Node, node: TS.Node): parent is TS.AccessExpression {
  return (ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) && parent.expression === node;
}

function isRoot(node: TS.Node): boolean {
  if (!ts.isIdentifier(node)) return node.kind === ts.SyntaxKind.ThisKeyword;
  return ts.isShorthandPropertyAssignment(node.parent) || (node.parent as TS.NamedDeclaration).name !== node;
}

function kindOf(inner: TS.Node, kindOfValue: Kind): Kind {
  const { SyntaxKind } = ts;
  const node = outermost(ts, inner);
  const { parent } = node;
  const onward = (): Kind => kindOf(parent, kindOfValue);
  if (ts.isExpressionStatement(parent)) return kindOfValue;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node ? 'call' : 'pass';
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? 'read' : onward();
  if (ts.isDeleteExpression(parent)) return 'assign';
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return [SyntaxKind.PlusPlusToken, SyntaxKind.MinusMinusToken].includes(parent.operator) ? 'assign' : 'read';
  if (ts.isBinaryExpression(parent)) {
    const { kind } = parent.operatorToken;
    if (kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment)
      return parent.left === node ? 'assign' : 'pass';
    return /^(&&|\|\||\?\?|,)$/.test(ts.tokenToString(kind)!) ? onward() : 'read';
  }
  if (ts.isElementAccessExpression(parent)) return parent.expression === node ? 'pass' : 'read';
  if (ts.isTemplateSpan(parent) || ts.isTypeOfExpression(parent) || ts.isIfStatement(parent)) return 'read';
  const isPart = ts.isObjectLiteralElement(parent) || ts.isSpreadElement(parent);
  return isPart || ts.isArrayLiteralExpression(parent) || ts.isObjectLiteralExpression(parent) ? onward() : 'pass';
}
