// Most code can use no tensor that is gone. These tests read that off its text; a wrong "no" only loses a finding.
import type TS from 'typescript';
import type { Library } from '../contract/library.js';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type Mention, mentionsWithin } from '../syntax/file-index.js';
import { calleeName, contains, isAccess, isAsync, isInlineCallback, isInvocation, outermost } from '../syntax/nodes.js';
import { builtinMethod } from './builtin-effects.js';
import type { Project } from './project.js';

interface Words {
  readonly counting: readonly Library[];
  /** The names of what frees a tensor. */
  readonly freeing: ReadonlySet<string>;
  /** The names of what runs a callback in a scope. */
  readonly scoping: ReadonlySet<string>;
}

const wordsOf = memoised((libraries: readonly Library[]): Words => {
  const ops = libraries.flatMap(({ lifetimes }) => Object.entries(lifetimes?.ops ?? {}));
  const bare = ([key]: readonly [string, unknown]): string => key.replace(/^\w*#|\(\)$/g, '');
  return {
    counting: libraries.filter(({ lifetimes }) => lifetimes?.reference),
    freeing: new Set([
      ...ops.filter(([, { takes }]) => takes === 'frees').map(bare),
      ...libraries.flatMap(({ lifetimes }) => lifetimes?.manualScope?.close ?? []),
    ]),
    scoping: new Set(ops.filter(([, { runs }]) => runs === 'scoped' || runs === 'taped').map(bare)),
  };
});

/** Whether a mention puts a value somewhere outside `code`. */
function storesOutside(code: TS.Node, { use, binding, kind, member }: Mention): boolean {
  const stores =
    use === 'written' || use === 'changed' || (use === 'called' && builtinMethod(member)?.stores === 'receiver');
  return stores && (kind === 'this' || (kind === 'name' && !(binding && contains(code, binding.name))));
}

function calledIn({ ts, callees }: Project, code: TS.Node): TS.Node[] {
  return mentionsWithin(indexOf(ts, code.getSourceFile()), code).flatMap(({ kind, use, node }) => {
    if (use !== 'called' || (kind !== 'name' && kind !== 'this')) return [];
    const callee = isAccess(ts, node.parent) ? node.parent : node;
    return callees.functionsCalledBy(callee as TS.Expression) ?? [];
  });
}

/** Whether a function's own text frees a tensor, or has a scope that one may be carried out of. */
const freesItself = memoised((unit: TS.Node, project: Project): boolean => {
  const { ts, libraries } = project;
  const { freeing, scoping } = wordsOf(libraries);
  const index = indexOf(ts, unit.getSourceFile());
  const carriesOut = (code: TS.Node): boolean =>
    mentionsWithin(indexOf(ts, code.getSourceFile()), code).some((mention) => storesOutside(code, mention));
  return mentionsWithin(index, unit).some(({ text, node, use }) => {
    if (freeing.has(text)) return true;
    if (use === 'declared')
      return ts.isVariableDeclaration(node.parent) && (node.parent.parent.flags & ts.NodeFlags.Using) !== 0;
    const call = scoping.has(text) ? ts.findAncestor(node, (one) => isInvocation(ts, one)) : undefined;
    const callbacks =
      call && calleeName(ts, call.expression) === text ? call.arguments?.filter(ts.isFunctionLike) : undefined;
    return callbacks?.some(
      (callback) => isAsync(ts, callback) || carriesOut(callback) || /\bnew Map\b/.test(callback.getText()),
    );
  });
});

/** Whether running a function alone may show the use of a tensor that is gone. */
export function mayFree(project: Project, unit: TS.Node): boolean {
  const { ts, reach, libraries, callees, relevance } = project;
  const isPart =
    isInlineCallback(ts, unit) &&
    callees.runningUnitOf((unit as TS.ArrowFunction).body) !== unit &&
    outermost(ts, unit);
  if (isPart || relevance.ofUnit(unit) === 'none') return false;
  if (reach.includes(unit.getSourceFile(), wordsOf(libraries).counting)) return true;
  return [unit, ...calledIn(project, unit)].some((code) => freesItself(code, project));
}

/** Whether a file's top level does more than declare things. */
export const startsWork = memoised(
  (file: TS.SourceFile, ts: typeof TS): boolean =>
    indexOf(ts, file).mentions.some(
      ({ container, use }) => container === file && (use === 'called' || use === 'constructed'),
    ) || file.statements.some(ts.isExpressionStatement),
);
