// Finds the op that works only while two sizes with different names happen to be equal.
import {
  type Atom,
  differs,
  formatSize,
  nominal,
  ratioOf,
  same,
  type Shape,
  type Size,
  soleAtom,
  worthOfNames,
} from '../../../shape/index.js';
import { isOpen, type TensorShape } from '../../contract/open-shape.js';
import type { Value } from '../../contract/value.js';
import type { Machine } from '../machine.js';
import type { ModelCall } from './model-call.js';

type Pair = readonly [Size, Size];

interface Confusion {
  /** The sizes to name, with their common factors cancelled. */
  readonly pair: Pair;
  /** `never`: they differ for any real input. `axes`: they are two axes of one operand. `names`: nothing more. */
  readonly evidence: 'never' | 'axes' | 'names';
}

/** The sizes whose axes are certainly distinct. */
function axesOf(shape: TensorShape): Shape {
  return isOpen(shape) ? shape.back : shape;
}

/** The operands' sizes that were broadcast together to give `size`. */
function sourcesOf(size: Size, given: readonly Size[]): Size[] {
  if (given.some((other) => same(other, size))) return [size];
  const atom = soleAtom(size);
  return atom?.operation === 'stretch' ? atom.operands!.flatMap((operand) => sourcesOf(operand, given)) : [];
}

/** `cfg.hidden_size` and `hiddenSize` are one name. */
function bareName({ label }: Atom): string {
  return (label.setting ?? label.text ?? '').replace(/^.*\.|[_#$]/g, '').toLowerCase();
}

function ownerOf({ label }: Atom): string | undefined {
  return /^(.*)\./.exec(label.setting ?? '')?.[1];
}

/** Whether the code states both sizes, and so says that they are two things. */
function areStatedApart(m: Machine, a: Atom, b: Atom): boolean {
  const isStated = (atom: Atom): boolean =>
    atom.label.setting !== undefined || (atom.label.isChosen && m.recorder!.isAsserted(atom));
  const [first, second] = [ownerOf(a), ownerOf(b)];
  // Two objects may well describe one thing in their own words, as a video and its canvas do.
  return isStated(a) && isStated(b) && (first === undefined || second === undefined || first === second);
}

function judge(m: Machine, [a, b]: Pair, operands: readonly Shape[]): Confusion | undefined {
  if (typeof a === 'number' || typeof b === 'number' || same(a, b)) return undefined;
  const { scale, above, below } = ratioOf(a, b);
  const factors = [...above, ...below];
  if (differs(a, b) || (factors.length === 0 && scale !== 1))
    return Math.min(worthOfNames(a), worthOfNames(b)) > 0 ? { pair: [a, b], evidence: 'never' } : undefined;

  const has = (shape: Shape, size: Size): boolean => shape.some((other) => same(other, size));
  const isQuotient = scale === 1 && above.length === 1 && below.length === 1;
  const pair: Pair = isQuotient ? [above[0]!, below[0]!] : [a, b];
  const [first, second] = pair.map(soleAtom);
  // `dim` against `dim / heads`. A count of values is left out: it may drop an axis that is 1 by design.
  const isMultiple = scale === 1 && factors.length === 1 && soleAtom(factors[0]!)?.label.setting !== undefined;
  if (isMultiple && pair.every((size) => worthOfNames(size) >= 2 && operands.some((shape) => has(shape, size))))
    return { pair, evidence: 'names' };
  // A product or a sum may be built to equal another size, as `heads * headDim` is.
  if (!first || !second || pair.some((size) => worthOfNames(size) < 2)) return undefined;
  if (!first.operation && bareName(first) === bareName(second)) return undefined;
  if (operands.some((shape) => pair.every((size) => has(shape, size)))) return { pair, evidence: 'axes' };
  return areStatedApart(m, first, second) ? { pair, evidence: 'names' } : undefined;
}

const ADVICE: Readonly<Record<Confusion['evidence'], string>> = {
  never: 'That passes only by chance, for a size of 0 or 1. Check the axes and lengths that led here.',
  axes: 'They are two axes of one tensor, so a transpose may be missing or an axis wrong. If they are one size, give it one name.',
  names: 'A tensor may be swapped or a step missing. If they are one size, give it one name.',
};

/** Reports the first two sizes that a successful op ties together, though the code tells them apart. */
export function reportConfusedSizes(m: Machine, call: ModelCall, result: Value | undefined): void {
  const { recorder, facts } = m;
  // An assertion says that its sizes are equal, but only to the function that makes it.
  if (!recorder || m.unsure || (call.isAssertion && m.frame.inRoot)) return;
  const isStretched = (size: Size): boolean => soleAtom(size)?.operation === 'stretch';
  const stretched = result?.kind === 'tensor' ? axesOf(result.cell.content.shape).filter(isStretched) : [];
  if (call.equalities.length + call.expectations.length + stretched.length === 0) return;

  const shapes = call.operands.map((operand) => facts.resolveAll(axesOf(operand.data().shape)));
  const broadcasts = stretched.flatMap((size) => {
    const [first, ...others] = sourcesOf(size, shapes.flat());
    return others.map((other): Pair => [first!, other]);
  });
  const meant = (size: Size): Size => facts.resolve(nominal(facts.resolve(size)));
  const operands = shapes.map((shape) => shape.map(meant));
  for (const [a, b] of [...call.equalities, ...call.expectations, ...broadcasts]) {
    const confusion = judge(m, [meant(a), meant(b)], operands);
    // A condition that was not decided may be the very test that they are equal: `if (this.residual)`.
    if (!confusion || (confusion.evidence === 'names' && m.conditions > 0)) continue;
    const { pair, evidence } = confusion;
    if (!recorder.isFirstMeeting(pair, call.node)) continue;
    const [left, right] = pair.map(formatSize);
    const text =
      evidence === 'never' ? `needs ${left} to match ${right}` : `works only if ${left} happens to equal ${right}`;
    return recorder.report(call.describe('dim-confusion', text, { advice: ADVICE[evidence] }), call.node, false);
  }
}
