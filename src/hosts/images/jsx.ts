import type TS from 'typescript';
import { nodesNamed, type PageElement, remembered, unwrap } from '../../analysis/index.js';

const elements = new WeakMap<TS.SourceFile, PageElement[]>();

/** The text of a literal, or of the one that a constant is declared as. */
function constantText(ts: typeof TS, given: TS.Expression | undefined): string | undefined {
  const node = given && unwrap(ts, given);
  if (!node || ts.isNumericLiteral(node) || ts.isStringLiteralLike(node)) return node?.text;
  if (!ts.isIdentifier(node)) return undefined;
  const declarations = nodesNamed(ts, [node.getSourceFile()], node.text).flatMap(({ parent, pos }) =>
    (parent as TS.NamedDeclaration).name?.pos === pos &&
    !ts.isPropertyAccessExpression(parent) &&
    !ts.isJsxAttribute(parent)
      ? parent
      : [],
  );
  const [only, another] = declarations;
  const isConstant = only && !another && ts.isVariableDeclaration(only) && only.parent.flags & ts.NodeFlags.Const;
  return isConstant && only.initializer && !ts.isIdentifier(unwrap(ts, only.initializer))
    ? constantText(ts, only.initializer)
    : undefined;
}

function readElement(ts: typeof TS, { tagName, attributes: { properties } }: TS.JsxOpeningLikeElement): PageElement {
  const valueOf = (wanted: string): TS.Expression | undefined => {
    const last = properties.findLast(({ name }) => name === undefined || name.getText() === wanted);
    const value = last && ts.isJsxAttribute(last) ? last.initializer : undefined;
    return value && ts.isJsxExpression(value) ? value.expression : value;
  };
  const [width, height] = ['width', 'height'].map((name) => {
    const digits = /^(\d+)(px)?$/.exec(constantText(ts, valueOf(name)) ?? '')?.[1];
    return digits === undefined ? undefined : Number(digits);
  });
  return { tag: tagName.getText(), id: constantText(ts, valueOf('id')), ref: valueOf('ref')?.getText(), width, height };
}

/** The canvases and images in a file's JSX. A `ref` is the text of that attribute's expression. */
export function jsxElementsIn(ts: typeof TS, file: TS.SourceFile): readonly PageElement[] {
  return remembered(elements, file, () =>
    ['canvas', 'img']
      .flatMap((tag) => (file.text.includes(`<${tag}`) ? nodesNamed(ts, [file], tag) : []))
      .flatMap(({ parent }) => (ts.isJsxOpeningLikeElement(parent) ? readElement(ts, parent) : [])),
  );
}
