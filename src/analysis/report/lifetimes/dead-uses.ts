// Words the use of a tensor that is gone, and repairs it.
import type TS from 'typescript';
import type { Finding } from '../../contract/finding.js';
import type { Repair } from '../../contract/repair.js';
import type { Death } from '../../interpret/lifetimes/handles.js';
import type { Tracker } from '../../interpret/lifetimes/tracker.js';
import type { DeadUse } from '../../interpret/lifetimes/uses.js';
import { nameInScope } from '../../interpret/ops/names-in-scope.js';
import { fileAndLine } from '../../interpret/ops/wording.js';
import { indexOf } from '../../syntax/binder.js';
import {
  accessedName,
  assignedValueOf,
  isAccess,
  isInlineCallback,
  isInvocation,
  isNullishLiteral,
  isWriteTarget,
  lastName,
  outermost,
  unwrap,
} from '../../syntax/nodes.js';
import { throwIsExpected } from '../expected-throws.js';
import { placeFrom, relatedAt, spanOf } from './places.js';

const MAX_LABEL = 32;

function labelOf(ts: typeof TS, node: TS.Expression | undefined, otherwise: string): string {
  const text = node && unwrap(ts, node).getText();
  return text && text.length <= MAX_LABEL && !/[\r\n]/.test(text) ? text : otherwise;
}

/** Where the failing code last had the tensor whole: the call of a helper that consumed it, or else the op that did. */
function earlierUse(ts: typeof TS, { death, frames, value }: DeadUse): TS.Expression | undefined {
  const helpers = death.frames.filter((frame) => !frames.includes(frame) && !isInlineCallback(ts, frame.unit));
  const handed = helpers.flatMap(({ args }) => args).find((arg) => arg.node && arg.value === value);
  return handed?.node ?? death.operand;
}

/** Whether an expression gives a tensor whoever runs it. A number has no references to add to. */
function isAlwaysTensor({ m: { ts }, transfers }: Tracker, given: TS.Expression): boolean {
  const node = unwrap(ts, given);
  const index = indexOf(ts, node.getSourceFile());
  const binding = index.bindings.get(node);
  const alike = isAccess(ts, node)
    ? (index.accesses.get(accessedName(ts, node) ?? '') ?? []).filter((one) => one.getText() === node.getText())
    : (binding?.references ?? []);
  const isReceiver = (use: TS.Node): boolean => {
    const { parent } = outermost(ts, use);
    return (
      isAccess(ts, parent) &&
      !ts.isOptionalChain(parent) &&
      (transfers.seen.has(parent) || transfers.seen.has(parent.parent))
    );
  };
  if ([node, ...alike].some(isReceiver)) return true;
  const field = isAccess(ts, node) ? ts.findAncestor(node, ts.isClassLike)?.members : undefined;
  const declared = binding?.name ?? field?.find(({ name }) => name?.getText() === lastName(ts, node).text)?.name;
  const values = [...(declared ? [declared] : []), ...alike.filter((use) => isWriteTarget(ts, use))]
    .filter(
      ({ parent }) => !(ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) || parent.initializer,
    )
    .map((target) => assignedValueOf(ts, target))
    .filter((value) => !value || !isNullishLiteral(ts, value));
  return values.length > 0 && values.every((value) => value && transfers.seen.get(unwrap(ts, value))?.givesTensor);
}

function repairsOf(tracker: Tracker, use: DeadUse): Repair[] {
  const { m } = tracker;
  const { death, handle, site } = use;
  const { reference, names } = site.library.lifetimes!;
  const earlier = death.how === 'moved' && !use.isLate && earlierUse(m.ts, use);
  if (earlier) {
    const safe = !death.wantsUnique && isAlwaysTensor(tracker, earlier);
    const title = `Add .${reference} to the earlier use of ${labelOf(m.ts, earlier, 'the array')}.`;
    return [{ title, safe, rewrite: { kind: 'chain', node: earlier, text: `.${reference}` } }];
  }
  const made = death.how === 'scope' && !handle.birth?.isMany ? handle.site : undefined;
  const keep =
    made && tracker.transfers.seen.get(made)?.givesTensor && nameInScope(m, site.library, [names!.keep], made);
  if (!keep) return [];
  const rewrite = { kind: 'wrap', node: made as TS.Expression, before: `${keep}(`, after: ')' } as const;
  return [{ title: `Keep it with ${keep}, and dispose it later.`, safe: false, rewrite }];
}

function describe({ how, name, wantsUnique }: Death, place: string, isOwnPlace: boolean): [string, string] {
  switch (how) {
    case 'moved':
      return [
        `${name} consumed it (${place}${isOwnPlace ? ', the time before' : ''})`,
        wantsUnique ? ' Split the key, so that each use has its own.' : ' The earlier use needs a .ref.',
      ];
    case 'scope':
      return [`the end of its scope freed it (${name}, ${place})`, ' Return it from the scope, or keep it.'];
    case 'await':
      return [`an await ended its scope (${name}, ${place})`, ` The callback of ${name} must not be async.`];
    case 'using':
      return [`using freed it (${place})`, ' Declare it with const if it is to outlive its block.'];
    default:
      return [`it was disposed (${place})`, ''];
  }
}

export function findingOfDeadUse(tracker: Tracker, use: DeadUse): [TS.Node, Finding] | undefined {
  const { ts, project } = tracker.m;
  const { site, death, operand, frames, handedTo, value } = use;
  const { node, library } = site;
  if (throwIsExpected(project, [node, ...frames.flatMap((frame) => frame.site ?? []).reverse()])) return undefined;
  const argument = handedTo?.args.find((arg) => arg.value === value)?.node;
  const anchor = argument ?? operand ?? (isInvocation(ts, node) ? lastName(ts, node.expression) : node);
  const noun = value.kind === 'instance' ? 'A model' : library.lifetimes!.reference ? 'An array' : 'A tensor';
  const isOwnPlace = death.node === node && death.operand === operand;
  const [cause, advice] = describe(death, placeFrom(anchor, death.node), isOwnPlace);
  const where = argument ? ` at ${fileAndLine(node)}` : '';
  const related = [
    relatedAt(death.operand ?? death.node, death.how === 'moved' ? 'It is consumed here.' : 'It is freed here.'),
  ];
  const finding: Finding = {
    kind: 'use-after-dispose',
    library,
    node,
    span: spanOf(anchor),
    atCaller: argument !== undefined,
    message: `${labelOf(ts, argument ?? operand, noun)} is used after ${cause}, so ${isInvocation(ts, node) ? '' : 'its '}${site.name} throws${where}.${use.isLate ? ' Nothing waits for this use, which runs later.' : advice}`,
    related: argument ? [...related, relatedAt(operand ?? node, 'It fails here.')] : related,
    repairs: repairsOf(tracker, use),
    details: {},
  };
  return [anchor, finding];
}
