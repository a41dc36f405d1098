// A file can change what it reaches through a module's namespace or a class, unseen by the file that declares it.
import type TS from 'typescript';
import { taintByUses } from '../effects/taint.js';
import type { Machine } from '../machine.js';
import { memoised, remembered } from '../../memo.js';
import type { FileIndex } from '../../syntax/file-index.js';
import type { Project } from '../../graph/project.js';
import { type Access, isAccess } from '../../syntax/nodes.js';
import { unknown } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';

function isOnImportOrClass({ ts, project }: Machine, { bindings }: FileIndex, { expression }: Access): boolean {
  const binding = bindings.get(isAccess(ts, expression) ? expression.expression : expression);
  return binding !== undefined && project.origins.of(binding).kind !== 'variable';
}

const replacements = memoised((_project: Project) => new Map<readonly Access[], boolean>());
const keysOfUses = memoised((_uses: readonly TS.Node[]) => new WeakMap<Value, object>());

/** A member of a module or a class, less what the running file could change in it by that name. */
export function asUsedHere(m: Machine, member: Value, name: string, node: TS.Node | undefined): Value {
  // An import, or a destructured name, has uses of its own.
  if (!node || !isAccess(m.ts, node)) return member;
  const { index } = m.frame;
  const { accesses, propertyWrites } = index;
  const writes = propertyWrites.get(name);
  if (
    writes &&
    remembered(replacements(m.project), writes, () => writes.some((write) => isOnImportOrClass(m, index, write)))
  )
    return unknown(`${name} is reassigned`);
  const uses = 'cell' in member ? accesses.get(name) : undefined;
  if (!uses) return member;
  const key = remembered(keysOfUses(uses), member, () => ({}));
  return m.session.workOut(key, uses[0]!.getSourceFile(), (own) => (taintByUses(own, member, uses), member));
}
