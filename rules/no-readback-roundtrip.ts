import type TS from 'typescript';
import { type OpUse, type Part, unwrap } from '../src/analysis/index.js';
import { editsOf } from '../src/edits/rewrite.js';
import type { LintedFile } from '../src/plugin/linted-file.js';
import { type Offer, report } from '../src/plugin/report.js';
import { findRoundTrip, type RoundTrip } from '../src/plugin/round-trip.js';
import { defineRule } from '../src/plugin/rule.js';
import { ts } from '../src/plugin/typescript.js';
import { BINARY_OP, opsByNode } from '../src/plugin/value-flow.js';

const KEEPS_AXES = /^(array|arraySync|toArray|js|jsAsync)$/;
const GIVES_NUMBER = /^(toScalar|item)$/;

/** What to write in place of the read-back, so that each op gets a tensor of a shape that works as the values did. */
function tensorInstead(
  { analysis }: LintedFile,
  read: OpUse,
  tensor: TS.Expression,
  trip: RoundTrip,
): Part[] | undefined {
  const shape = analysis.tensorAt(tensor)?.shape;
  const isOneValue = trip.takesFirst ? shape?.every((size) => size === 1) : GIVES_NUMBER.test(read.name);
  const keepsAxes = !trip.takesFirst && (KEEPS_AXES.test(read.name) || shape?.length === 1);
  if (!isOneValue && !keepsAxes) return undefined;
  if (read.library.id !== 'runtime') return [{ argument: tensor }];
  const ranks = new Set(trip.ops.map(({ result }) => result?.shape?.length));
  const [rank] = ranks;
  if (ranks.size > 1 || rank === undefined || !shape || shape.length > rank) return undefined;
  return rank === shape.length ? [{ argument: tensor }] : [{ receiver: tensor }, `.unsqueezeTo(${rank})`];
}

function offers(linted: LintedFile, read: OpUse, tensor: TS.Expression, trip: RoundTrip): Offer[] {
  if (!trip.expression) return [];
  let node = linted.services.esTreeNodeToTSNodeMap.get(trip.expression) as TS.Expression;
  let parts: Part[] | undefined;
  if (trip.ops.every(({ name }) => BINARY_OP.test(name))) {
    parts = tensorInstead(linted, read, tensor, trip);
  } else {
    const constructor = trip.ops[0]!.node;
    const [data, shape, ...rest] = constructor.arguments ?? [];
    const isDirect = data && unwrap(ts, data) === unwrap(ts, node) && !trip.takesFirst && rest.length === 0;
    if (!isDirect || !shape || !ts.isArrayLiteralExpression(shape)) return [];
    [node, parts] = [constructor, [{ receiver: tensor }, '.reshape(', { argument: shape }, ')']];
  }
  const edits = parts && editsOf(ts, linted.file, { kind: 'rebuild', node, parts });
  return edits ? [{ title: 'Use the tensor itself.', edits, safe: false }] : [];
}

export default defineRule({
  meta: {
    type: 'suggestion',
    docs: { description: 'Disallow reading values back from a device only to feed another tensor op' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    const ops = opsByNode(linted);
    for (const [node, read] of ops) {
      const callee = read.node.expression;
      if (read.role !== 'read-back' || !read.isMethod || !ts.isPropertyAccessExpression(callee)) continue;
      const trip = findRoundTrip(context.sourceCode, ops, node);
      if (!trip) continue;
      const message =
        `${read.name} waits for the device and copies values back, only for ${trip.ops[0]!.name} to send them there again. ` +
        'Keep them in a tensor.';
      const span = { start: callee.name.getStart(), end: callee.name.end };
      report(context, span, message, offers(linted, read, callee.expression, trip));
    }
  },
});
