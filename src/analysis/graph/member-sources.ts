import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { memoised, remembered } from '../memo.js';
import { classIndexOf } from '../syntax/class-index.js';
import { isWriteTarget } from '../syntax/nodes.js';

interface MemberSources {
  readonly code: readonly TS.Node[];
  /** It is a method or a constructor, and so hides that of a base. */
  readonly isFunction: boolean;
}

function findSources(ts: typeof TS, owner: TS.ClassLikeDeclaration, name: string | undefined): MemberSources {
  const { members, declarations, accesses } = classIndexOf(owner, ts);
  const declared = members.get(name ?? 'constructor') ?? [];
  const isFunction = ts.isFunctionLike(declared[0]);
  if (name === undefined)
    return { code: [...declared, ...[...declarations.values()].filter(ts.isPropertyDeclaration)], isFunction };
  if (isFunction) return { code: declared, isFunction };
  const field = declarations.get(name);
  const writes = accesses.get(name)?.filter((access) => isWriteTarget(ts, access)) ?? [];
  const code = [...(field ? [field] : declared), ...writes.map(({ parent }) => parent)];
  return { code: code.slice(0, BUDGETS.signSources), isFunction };
}

const sourcesByName = memoised((_owner: TS.ClassLikeDeclaration) => new Map<string | undefined, MemberSources>());

/** The code in a class's own text that gives a member its value. Without a name, what constructing it runs. */
export function sourcesOfMember(
  ts: typeof TS,
  owner: TS.ClassLikeDeclaration,
  name: string | undefined,
): MemberSources {
  return remembered(sourcesByName(owner), name, () => findSources(ts, owner, name));
}
