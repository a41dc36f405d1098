// All who import a JSON file share one object, so each sees what the others do to it.
import type TS from 'typescript';
import type { Json } from '../contract/assets.js';
import { indexOf } from '../syntax/binder.js';
import { lookUp } from '../syntax/file-index.js';
import { accessedName, isAccess, isWriteTarget, nodeAt, outermost } from '../syntax/nodes.js';
import { pathFrom } from './checker.js';
import type { Project } from './project.js';

const CHANGING_METHOD = /^(push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin)$/;

function partsOf(json: Json | undefined, name: string | undefined): (Json | undefined)[] {
  if (typeof json !== 'object' || json === null) return [];
  return name === undefined ? Object.values(json) : [Reflect.get(json, name) as Json | undefined];
}

const isContainer = (json: Json | undefined): boolean => typeof json === 'object' && json !== null;

/** Whether an expression that gives one of `values` only has numbers, strings and the like taken from it. */
function onlyReads(ts: typeof TS, expression: TS.Node, values: readonly (Json | undefined)[]): boolean {
  const node = outermost(ts, expression);
  const { parent } = node;
  if (isWriteTarget(ts, node)) return false;
  if (!values.some(isContainer) || ts.isTypeQueryNode(parent)) return true;
  const partsAt = (name?: string): (Json | undefined)[] => values.flatMap((json) => partsOf(json, name));
  if (ts.isVariableDeclaration(parent) && parent.initializer === node) return nameOnlyReads(ts, parent.name, values);
  if (ts.isForOfStatement(parent) || ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent))
    return !partsAt().some(isContainer);
  if (!isAccess(ts, parent) || parent.expression !== node) return false;
  const name = accessedName(ts, parent);
  const isCalled = ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
  return isCalled
    ? !CHANGING_METHOD.test(name ?? 'push') && !partsAt().some(isContainer)
    : onlyReads(ts, parent, partsAt(name));
}

function nameOnlyReads(ts: typeof TS, name: TS.BindingName, values: readonly (Json | undefined)[]): boolean {
  if (!ts.isIdentifier(name)) {
    const parts = values.flatMap((json) => partsOf(json, undefined));
    return name.elements.every((element) => !ts.isBindingElement(element) || nameOnlyReads(ts, element.name, parts));
  }
  if (!values.some(isContainer)) return true;
  if (ts.getCombinedModifierFlags(name.parent as TS.Declaration) & ts.ModifierFlags.Export) return false;
  const binding = lookUp(indexOf(ts, name.getSourceFile()), name.text, name);
  return binding?.references.every((use) => onlyReads(ts, use, values)) ?? false;
}

function importOnlyReads(ts: typeof TS, { parent }: TS.Node, json: Json): boolean {
  if (ts.isExportDeclaration(parent) || ts.isExternalModuleReference(parent)) return false;
  if (ts.isCallExpression(parent)) {
    if (parent.expression.kind === ts.SyntaxKind.ImportKeyword) return false;
    return parent.expression.getText() !== 'require' || onlyReads(ts, parent, [json]);
  }
  const { name, namedBindings: named } = (ts.isImportDeclaration(parent) && parent.importClause) || {};
  if (name && !nameOnlyReads(ts, name, [json])) return false;
  if (!named) return true;
  return ts.isNamespaceImport(named)
    ? nameOnlyReads(ts, named.name, [json, { default: json }])
    : named.elements.every((one) => nameOnlyReads(ts, one.name, [json, ...partsOf(json, undefined)]));
}

function mayNameOneFile(...specifiers: TS.StringLiteralLike[]): boolean {
  if (!specifiers.every(({ text }) => text.startsWith('.'))) return true;
  return new Set(specifiers.map((one) => pathFrom(one.getSourceFile().fileName, one.text))).size === 1;
}

/** Whether an import of the same file, other than `specifier`, could change what it holds. */
export function isChangedElsewhere({ ts, program }: Project, specifier: TS.StringLiteralLike, json: Json): boolean {
  const ending = specifier.text.slice(specifier.text.lastIndexOf('/'));
  return program.getSourceFiles().some((file) => {
    if (file.isDeclarationFile || file.fileName.endsWith('.json')) return false;
    for (let at = file.text.indexOf(ending); at >= 0; at = file.text.indexOf(ending, at + 1)) {
      const other = nodeAt(ts, file, at);
      const mayBeSame = other !== specifier && ts.isStringLiteralLike(other) && mayNameOneFile(specifier, other);
      if (mayBeSame && !importOnlyReads(ts, other, json)) return true;
    }
    return false;
  });
}
