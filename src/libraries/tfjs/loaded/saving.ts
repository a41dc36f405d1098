// A program that saves a model and then loads one may get what it saved, whatever the file holds now.
import type TS from 'typescript';
import { type Call, nodesNamed } from '../../../analysis/index.js';

const MAX_PLACES = 200;

/** Some calls, and those that lead to them, found by the names of functions. Undefined if there are too many. */
function withCallers({ ts, sources }: Call, calls: readonly TS.Node[]): TS.Node[] | undefined {
  const places = new Set(calls);
  const names = new Set<string>();
  for (const place of places) {
    const name = nameOf(ts, ownerOf(ts, place));
    if (name === undefined || names.has(name)) continue;
    names.add(name);
    for (const use of nodesNamed(ts, sources, name)) {
      const isDeclared = (use.parent as TS.NamedDeclaration).name === use && !ts.isPropertyAccessExpression(use.parent);
      if (!isDeclared) places.add(use);
    }
    if (places.size > MAX_PLACES) return undefined;
  }
  return [...places];
}

function nameOf(ts: typeof TS, node: TS.Node): string | undefined {
  const name = ts.isFunctionLike(node) ? ts.getNameOfDeclaration(node as TS.Declaration) : undefined;
  return name && ts.isMemberName(name) ? name.text : undefined;
}

/** A callback counts as part of the function that it is written in. */
function ownerOf(ts: typeof TS, node: TS.Node): TS.Node {
  return ts.findAncestor(node, (one) => nameOf(ts, one) !== undefined) ?? node.getSourceFile();
}

export function mayFollowSave(call: Call): boolean {
  const { ts, sources } = call;
  const saves = nodesNamed(ts, sources, 'save').filter(
    ({ parent: { parent } }) => ts.isCallExpression(parent) && parent.arguments.length > 0,
  );
  if (saves.length === 0) return false;
  const [saving, loading] = [withCallers(call, saves), withCallers(call, [call.node])];
  if (!saving || !loading) return true;
  return saving.some((save) => loading.some((load) => save.end <= load.pos && ownerOf(ts, save) === ownerOf(ts, load)));
}
