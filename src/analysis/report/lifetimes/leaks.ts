// Words the tensors that one run loses again and again: one finding for each function.
import type TS from 'typescript';
import type { Finding, Span } from '../../contract/finding.js';
import type { Recurrence } from '../../graph/entries.js';
import { runsOnce } from '../../graph/once-guards.js';
import type { Loss } from '../../interpret/lifetimes/losses.js';
import type { Tracker } from '../../interpret/lifetimes/tracker.js';
import { append } from '../../memo.js';
import { calleeName, contains, isInvocation, lastName, lineOf } from '../../syntax/nodes.js';
import { repairsOfLeak } from './leak-repairs.js';
import { placeFrom, relatedAt, spanOf } from './places.js';
import type { Project } from '../../graph/project.js';

/** Why the run's root recurs, and the sites on the way to it. */
export type RootRecurrence = readonly [Recurrence, ...TS.Node[]];

/** A longer expression is underlined by its name alone. */
const MAX_LINES = 6;

/** A loss that happens again and again. Without a loop or a call that makes it so, the root does. */
interface Leak extends Loss {
  readonly repeatedBy: TS.Node | undefined;
}

function leaksAmong(project: Project, losses: readonly Loss[], root: RootRecurrence | undefined): Leak[] {
  const byBirth = new Map<string, Loss[]>();
  for (const loss of losses) append(byBirth, loss.handle.birth!.key, loss);
  return losses.flatMap((loss): Leak[] => {
    const { frames, node, key } = loss.handle.birth!;
    const sites = [...frames.flatMap(({ site }) => site ?? []), node];
    const repeats = (loop: TS.Node): boolean => {
      const start = sites.findLastIndex(
        (site) => site.getSourceFile() === loop.getSourceFile() && contains(loop, site),
      );
      return start < 0 || !runsOnce(project, sites.slice(start), loop);
    };
    const isSeenAgain = loss.isSummarised || new Set(byBirth.get(key)!.map(({ handle }) => handle)).size > 1;
    const repeatedBy = isSeenAgain ? loss.repetitions.find(repeats) : undefined;
    const recurs = repeatedBy ?? (root && !runsOnce(project, [...(root.slice(1) as TS.Node[]), ...sites]));
    return recurs ? [{ ...loss, repeatedBy }] : [];
  });
}

function recurrenceOf(ts: typeof TS, node: TS.Node): Recurrence {
  if (!isInvocation(ts, node)) return { occasion: 'iteration', name: 'the loop', node };
  const name = lastName(ts, node.expression);
  return { occasion: 'call', name: calleeName(ts, node.expression) ?? 'the call', node: name };
}

/** The first lost tensor, with those that are computed from it in the same expression. */
function underline(ts: typeof TS, sites: readonly TS.Node[]): Span {
  const [first] = sites as [TS.Node];
  const isShort = (node: TS.Node): boolean =>
    node.getSourceFile().getLineAndCharacterOfPosition(node.end).line + 1 - lineOf(node) < MAX_LINES;
  const widest = sites.findLast((site) => contains(site, first) && isShort(site));
  return spanOf(widest ?? (isInvocation(ts, first) ? lastName(ts, first.expression) : first));
}

function findingOf(tracker: Tracker, losses: readonly Leak[], root: RootRecurrence | undefined): [TS.Node, Finding] {
  const { ts } = tracker.m;
  const [first] = losses as [Leak];
  const { site, repeatedBy, exit } = first;
  const together = new Map<object, Loss[]>();
  for (const loss of losses) if (loss.repeatedBy === repeatedBy) append(together, loss.occasion, loss);
  const most = [...together.values()]
    .filter((group) => group.some((loss) => loss.site === site))
    .reduce((a, b) => (b.length > a.length ? b : a));
  const count = new Set(most.map(({ handle }) => handle.birth!.key)).size;
  const isMore =
    most.some(({ handle }) => handle.birth!.isMany) || new Set(losses.map((loss) => loss.site)).size > count;
  const { occasion, name, node } = repeatedBy ? recurrenceOf(ts, repeatedBy) : root![0];
  const amount = `${isMore ? 'At least ' : ''}${count} ${count === 1 ? 'tensor leaks' : 'tensors leak'}`;
  const isEarly = exit && ts.isBlock(exit.parent) ? !ts.isFunctionLike(exit.parent.parent) : exit !== undefined;
  const path =
    isEarly && most.every((loss) => loss.exit === exit)
      ? ` that takes the ${exit!.getFirstToken()!.getText()} on ${placeFrom(site, exit!)}`
      : '';
  const pronoun = count === 1 ? 'it' : 'them';
  const cause = node ? `${name}, ${placeFrom(site, node)}` : name;
  const sites = [...new Set(losses.map((loss) => loss.site))];
  const finding: Finding = {
    kind: 'leak',
    library: first.handle.library,
    node: site,
    span: underline(ts, sites),
    atCaller: false,
    message: `${amount} on every ${occasion} (${cause})${path}. Dispose ${pronoun}, or make ${pronoun} in a tidy.`,
    related: [
      ...(node
        ? [relatedAt(isInvocation(ts, node) ? node.expression : (node.getFirstToken() ?? node), 'This repeats it.')]
        : []),
      ...sites.slice(1).map((other) => relatedAt(other, 'This is lost too.')),
    ],
    repairs: repairsOfLeak(tracker, losses),
    details: {},
  };
  return [site, finding];
}

export function findingsOfLeaks(tracker: Tracker, root: RootRecurrence | undefined): [TS.Node, Finding][] {
  const { callees } = tracker.m.project;
  const byFunction = new Map<TS.Node, Leak[]>();
  const losses = leaksAmong(tracker.m.project, tracker.losses.all(), root);
  for (const loss of losses.sort((a, b) => a.site.end - b.site.end))
    append(byFunction, callees.runningUnitOf(loss.site), loss);
  return [...byFunction.values()].map((own) => findingOf(tracker, own, root));
}
