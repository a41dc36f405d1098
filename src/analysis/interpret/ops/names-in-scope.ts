import type TS from 'typescript';
import { type Library, Op, ownMember, type Table } from '../../contract/library.js';
import { readBinding } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { indexOf } from '../../syntax/binder.js';
import { type Binding, lookUp } from '../../syntax/file-index.js';

function entryAt(root: Table | Op | undefined, path: readonly string[]): unknown {
  return path.reduce<unknown>((entry, name) => {
    const table = entry instanceof Op ? entry.options.members : (entry as Table | undefined);
    return typeof table === 'object' ? ownMember(table, name) : undefined;
  }, root);
}

function existsAtRunTime(ts: typeof TS, { name }: Binding, node: TS.Node): boolean {
  return (
    !ts.isTypeOnlyImportDeclaration(name.parent) && (name.pos < node.pos || !ts.isVariableDeclaration(name.parent))
  );
}

/** An expression that names a library's export at `node`, through whatever the file has imported. */
export function nameInScope(m: Machine, library: Library, path: readonly string[], node: TS.Node): string | undefined {
  const { ts, project } = m;
  const index = indexOf(ts, node.getSourceFile());
  const wanted = Object.values(library.modules)
    .map((root) => entryAt(root, path))
    .filter(Boolean);
  for (let block: TS.Node | undefined = node; block; block = block.parent) {
    for (const [name, binding] of index.blocks.get(block) ?? []) {
      if (lookUp(index, name, node) !== binding || !existsAtRunTime(ts, binding, node)) continue;
      const value =
        project.origins.of(binding).kind === 'library'
          ? m.inFileOf(binding.name, () => readBinding(m, binding))
          : undefined;
      if (value?.kind !== 'native' || value.library !== library) continue;
      for (let skipped = path.length; skipped >= 0; skipped--) {
        if (wanted.includes(entryAt(value.op ?? value.members, path.slice(skipped))))
          return [name, ...path.slice(skipped)].join('.');
      }
    }
  }
  const global = [
    ...Object.keys(project.settings.globals ?? {}),
    ...(library.bundle ? [library.bundle.global] : []),
  ].find(
    (name) =>
      project.globalOf(name, node.getSourceFile()) === library && (lookUp(index, name, node)?.isAmbient ?? true),
  );
  return global && [global, ...path].join('.');
}
