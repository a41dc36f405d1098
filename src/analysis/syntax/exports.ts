import type TS from 'typescript';
import { memoised } from '../memo.js';
import { indexOf } from './binder.js';
import type { Binding } from './file-index.js';
import { type Access, accessedName, assignmentTo, hasModifier, isAccess } from './nodes.js';

export type Export =
  | { readonly kind: 'binding'; readonly binding: Binding }
  /** What `export default` or `export =` gives, or what CommonJS assigns in one place. */
  | { readonly kind: 'expression'; readonly node: TS.Expression | TS.FunctionDeclaration | TS.ClassDeclaration }
  /** Another module's export, or its namespace if there is no name. */
  | { readonly kind: 'forwarded'; readonly specifier: TS.Expression; readonly name?: string }
  | { readonly kind: 'reassigned' };

export interface Exports {
  readonly named: ReadonlyMap<string, Export>;
  /** The specifiers of `export *`. */
  readonly stars: readonly TS.Expression[];
  /** What `module.exports` or `export =` is set to. */
  readonly whole: Export | undefined;
}

export function isModuleExports(ts: typeof TS, node: TS.Node): boolean {
  if (ts.isIdentifier(node)) return node.text === 'exports';
  return (
    isAccess(ts, node) &&
    accessedName(ts, node) === 'exports' &&
    ts.isIdentifier(node.expression) &&
    node.expression.text === 'module'
  );
}

export function isExportedDeclaration(ts: typeof TS, { name }: Binding): boolean {
  return (ts.getCombinedModifierFlags(name.parent as TS.Declaration) & ts.ModifierFlags.Export) !== 0;
}

function assigned(ts: typeof TS, targets: readonly Access[]): Export | undefined {
  // Compiled TypeScript starts with `exports.a = exports.b = void 0`.
  const clears = (node: TS.Expression): boolean =>
    ts.isVoidExpression(node) || (ts.isBinaryExpression(node) && clears(node.right));
  const values = targets.map((target) => assignmentTo(ts, target)?.right).filter((value) => !value || !clears(value));
  if (values.length === 0) return undefined;
  return values.length === 1 && values[0] ? { kind: 'expression', node: values[0] } : { kind: 'reassigned' };
}

function findExports(file: TS.SourceFile, ts: typeof TS): Exports {
  const index = indexOf(ts, file);
  const named = new Map<string, Export>();
  const stars: TS.Expression[] = [];
  let whole = assigned(ts, index.propertyWrites.get('exports')?.filter((node) => isModuleExports(ts, node)) ?? []);
  for (const [name, targets] of index.propertyWrites) {
    const entry = assigned(
      ts,
      targets.filter((target) => isModuleExports(ts, target.expression)),
    );
    if (entry) named.set(name, entry);
  }
  for (const [name, binding] of index.blocks.get(file) ?? []) {
    const isDefault = hasModifier(ts, binding.name.parent, ts.SyntaxKind.DefaultKeyword);
    if (isExportedDeclaration(ts, binding)) named.set(isDefault ? 'default' : name, { kind: 'binding', binding });
  }
  for (const node of file.statements) {
    if (ts.isExportAssignment(node)) {
      if (node.isExportEquals) whole = { kind: 'expression', node: node.expression };
      else named.set('default', { kind: 'expression', node: node.expression });
    } else if ((ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) && !node.name) {
      named.set('default', { kind: 'expression', node });
    } else if (ts.isExportDeclaration(node)) {
      const { exportClause: clause, moduleSpecifier: specifier } = node;
      if (!clause) stars.push(specifier!);
      else if (ts.isNamespaceExport(clause)) named.set(clause.name.text, { kind: 'forwarded', specifier: specifier! });
      else {
        for (const { name, propertyName: local = name } of clause.elements) {
          const binding = index.bindings.get(local);
          if (specifier) named.set(name.text, { kind: 'forwarded', specifier, name: local.text });
          else if (binding) named.set(name.text, { kind: 'binding', binding });
        }
      }
    }
  }
  return { named, stars, whole };
}

export const exportsOf = memoised(findExports);
