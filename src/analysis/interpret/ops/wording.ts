import type TS from 'typescript';
import type { Arg, ReportOptions } from '../../contract/call.js';
import type { FindingKind } from '../../contract/finding.js';
import type { Machine } from '../machine.js';
import { once } from '../../memo.js';
import { writtenPathOf } from '../../contract/page.js';
import { lineOf } from '../../syntax/nodes.js';
import { formatTensorShape, isOpen } from '../../contract/open-shape.js';

export function fileAndLine(node: TS.Node): string {
  return `${writtenPathOf(node.getSourceFile()).split('/').at(-1)}:${lineOf(node)}`;
}

export function placeOf(m: Machine, node: TS.Node): string {
  // What is said of an op in another file may be shown in either.
  const isAtHome = node.getSourceFile() === m.file && m.frame.unit.getSourceFile() === m.file;
  return isAtHome ? `line ${lineOf(node)}` : fileAndLine(node);
}

function describeOperand(m: Machine, operand: Arg, kind: FindingKind, at: TS.Node, claim: string): string | undefined {
  const { value, label, dtype } = operand;
  const origin = value.kind === 'tensor' ? value.origin : undefined;
  const isElsewhere = origin && placeOf(m, origin) !== placeOf(m, at);
  const place = isElsewhere ? ` (${placeOf(m, origin)})` : '';
  if (kind === 'dtype') return dtype && `${label} is ${dtype}${place}`;
  if (value.kind === 'number') return `${label} is a number`;
  const { shape } = operand.data();
  const text = formatTensorShape(shape, (size) => m.facts.resolve(size));
  const isBlank = isOpen(shape) && text === '[...]';
  // A silent failure may come of either.
  if (kind === 'silent' && dtype) return `${label} is ${dtype}${isBlank ? '' : ` ${text}`}${place}`;
  // `Cannot reshape [2, 3]; tf.zeros([2, 3]) is [2, 3]` says it three times.
  if (isBlank || (claim.includes(text) && label.endsWith(`(${text})`))) return undefined;
  return `${label} ${value.kind === 'array' ? 'has shape' : 'is'} ${text}${place}`;
}

const MAX_OPERANDS = 4;
const listFormat = once(() => new Intl.ListFormat('en-GB'));

/** `matMul needs equal inner sizes, but x is [4, 3] (line 9) and w is [4, 2] (line 10).` */
export function wordFault(
  m: Machine,
  op: { name: string; node: TS.Node },
  kind: FindingKind,
  text: string,
  options: ReportOptions & { operands: readonly Arg[] },
): string {
  const clauses = new Set(
    options.operands.flatMap((operand) => describeOperand(m, operand, kind, op.node, text) ?? []),
  );
  const evidence = listFormat().format([...clauses].slice(0, MAX_OPERANDS));
  const repeatsName = text.startsWith(`cannot ${op.name} `);
  const claim = (options.verbatim ? text : repeatsName ? `C${text.slice(1)}` : `${op.name} ${text}`).replace(/\.$/, '');
  const sentence = evidence
    ? `${claim}${/^(needs|takes|expects)/.test(text) && !text.includes(', but') ? ', but' : ';'} ${evidence}.`
    : `${claim}.`;
  return options.advice ? `${sentence} ${options.advice}` : sentence;
}
