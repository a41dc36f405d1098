// The expressions by which a component reaches one of its own elements: `canvasRef.current`, `this.$refs.pad`.
import type TS from 'typescript';
import {
  calleeName,
  isWriteTarget,
  nodesNamed,
  nodesWith,
  op,
  type Op,
  outermost,
  type Page,
  type PageElement,
  unwrap,
} from '../../analysis/index.js';
import { jsxElementsIn } from './jsx.js';
import { element } from './markup.js';

function memberOf(ts: typeof TS, owner: TS.Node, name: string): TS.Node[] {
  const { parent } = outermost(ts, owner);
  return ts.isPropertyAccessExpression(parent) && parent.name.text === name ? [parent] : [];
}

/** The uses of a variable. There are none if its file declares that name twice. */
function usesOfVariable(ts: typeof TS, file: TS.SourceFile, name: string): TS.Node[] {
  const nodes = nodesNamed(ts, [file], name);
  const isLabel = (node: TS.Node): boolean => (node.parent as TS.NamedDeclaration).name === node;
  const declares = ({ parent }: TS.Node): boolean =>
    ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent);
  const [only, another] = nodes.filter((node) => isLabel(node) && declares(node));
  return only && !another && ts.isVariableDeclaration(only.parent) ? nodes.filter((node) => !isLabel(node)) : [];
}

function usesOfField(ts: typeof TS, file: TS.SourceFile, name: string): TS.Node[] {
  const uses = nodesNamed(ts, [file], name).flatMap(({ parent }) =>
    ts.isPropertyAccessExpression(parent) && parent.expression.kind === ts.SyntaxKind.ThisKeyword ? parent : [],
  );
  return new Set(uses.map((use) => ts.findAncestor(use, ts.isClassLike))).size > 1 ? [] : uses;
}

/** What the calls such as `ViewChild('pad')` are given to, if it is a variable or a field. */
function namesAskingFor(ts: typeof TS, file: TS.SourceFile, asker: RegExp, ref: string): string[] {
  return nodesWith(ts, [file], ref).flatMap((node) => {
    const call = node.parent;
    if (!ts.isStringLiteralLike(node) || node.text !== ref || !ts.isCallExpression(call)) return [];
    const { name } = (ts.isDecorator(call.parent) ? call.parent.parent : call.parent) as TS.NamedDeclaration;
    return asker.test(calleeName(ts, call.expression) ?? '') && name && ts.isIdentifier(name) ? name.text : [];
  });
}

type Finder = (ts: typeof TS, file: TS.SourceFile, ref: string) => { names: string[]; uses: TS.Node[] };

const FINDERS: Partial<Record<Page['kind'] | 'jsx', Finder>> = {
  jsx(ts, file, ref) {
    const name = ref.replace(/^this\./, '');
    const holders = (name === ref ? usesOfVariable : usesOfField)(ts, file, name);
    // The ref may also be on something that is no picture.
    const isElsewhere = ({ parent }: TS.Node): boolean =>
      ts.isJsxExpression(parent) &&
      !/^(canvas|img)$/.test((parent.parent.parent.parent as TS.JsxOpeningElement).tagName?.getText());
    return { names: [], uses: holders.some(isElsewhere) ? [] : holders.flatMap((use) => memberOf(ts, use, 'current')) };
  },
  vue(ts, file, ref) {
    const names = namesAskingFor(ts, file, /^useTemplateRef$/, ref);
    const variables = [...new Set([ref, ...names])].flatMap((name) => usesOfVariable(ts, file, name));
    const isOfRef = (use: TS.Node): boolean => isMadeByRef(ts, file, (use as TS.Identifier).text);
    const uses = [
      ...variables.filter(isOfRef).flatMap((use) => memberOf(ts, use, 'value')),
      ...usesOfField(ts, file, '$refs').flatMap((use) => memberOf(ts, use, ref)),
    ];
    return { names, uses };
  },
  svelte: (ts, file, ref) => ({ names: [], uses: usesOfVariable(ts, file, ref) }),
  angular(ts, file, ref) {
    const names = namesAskingFor(ts, file, /^ViewChild$/, ref);
    const holders = names.flatMap((name) => usesOfField(ts, file, name));
    return { names, uses: holders.flatMap((use) => memberOf(ts, use, 'nativeElement')) };
  },
};

function isMadeByRef(ts: typeof TS, file: TS.SourceFile, name: string): boolean {
  return nodesNamed(ts, [file], name).some(({ parent }) => {
    const value = ts.isVariableDeclaration(parent) && parent.initializer && unwrap(ts, parent.initializer);
    return (
      !!value &&
      ts.isCallExpression(value) &&
      /^(ref|shallowRef|useTemplateRef)$/.test(calleeName(ts, value.expression) ?? '')
    );
  });
}

export function elementReferences(ts: typeof TS, file: TS.SourceFile, pages: readonly Page[]): [TS.Node, Op][] {
  const isSized = ({ ref, width, height }: PageElement): boolean =>
    ref !== undefined && (width ?? height) !== undefined;
  const inJsx = file.text.includes('ref=') ? jsxElementsIn(ts, file) : [];
  return [{ kind: 'jsx' as const, elements: inJsx }, ...pages].flatMap(({ kind, elements }) =>
    elements.filter(isSized).flatMap(({ ref }) => {
      const { names = [], uses = [] } = FINDERS[kind]?.(ts, file, ref!) ?? {};
      if (uses.some((use) => isWriteTarget(ts, use))) return [];
      const shown = op((call) => element(call, (one) => one.ref === ref, names));
      return uses.map((use): [TS.Node, Op] => [use, shown]);
    }),
  );
}
