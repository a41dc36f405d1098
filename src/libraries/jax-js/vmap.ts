import { type Arg, type Call, isOpen, OpenShape, type Value } from '../../analysis/index.js';
import { countOfAxes, freshSize, type Size, unify } from '../../shape/index.js';
import { dtypeOf } from './dtypes.js';
import { newArray, result, traitsOf } from './traits.js';
import { isArrayLike, transform } from './transforms.js';
import { leavesOf, mapLeaves } from './trees.js';

/** An axis to map over, or null. */
type InAxis = number | null;

/** For one argument: the axis of all its leaves, or of each in turn. */
type InAxes = InAxis | InAxis[];

const axisIn = (arg: Arg): InAxis => (arg.kind === 'missing' ? null : arg.number());

function readInAxes(call: Call, arg: Arg): InAxes {
  if (arg.kind !== 'array' && arg.kind !== 'object') return axisIn(arg);
  return (leavesOf(call, arg) ?? call.giveUp('the axes to map are not known')).map(axisIn);
}

/** Takes the mapped axis off the leaves of a call's arguments, and checks that its sizes agree. */
class Batch {
  private first: { readonly leaf: Arg; readonly size: Size } | undefined;

  constructor(private readonly call: Call) {}

  size(): Size {
    return this.first?.size ?? freshSize();
  }

  example(leaf: Arg, axis: InAxis): Value {
    const { call } = this;
    if (axis === null) return leaf.kind === 'number' ? newArray(call, [], dtypeOf(leaf)) : leaf.value;
    if (leaf.kind !== 'tensor' && isArrayLike(leaf)) {
      const advice = 'Give null as its axis, to pass it to each call as it is.';
      call.fail('rank', `cannot map over ${leaf.label}, which is a JavaScript ${leaf.kind}`, { operands: [], advice });
    }
    if (leaf.kind !== 'tensor') return call.unknown(`it is one example of ${leaf.label}`);
    const shape = leaf.anyShape();
    if (axis < 0) {
      if (!this.first && call.args.at(-1)?.value !== leaf.value) call.giveUp('an axis to map is negative');
      call.fail('axis', `cannot map over axis ${axis}: vmap counts axes from the front only`, { operands: [leaf] });
    }
    if (!isOpen(shape) && axis >= shape.length) {
      call.fail('axis', `needs at least ${countOfAxes(axis + 1)} to map over axis ${axis}`, { operands: [leaf] });
    }
    this.agree(leaf, isOpen(shape) ? shape.at(axis) : shape[axis]!);
    const rest = isOpen(shape) ? new OpenShape(shape.reason) : shape.toSpliced(axis, 1);
    return newArray(call, rest, dtypeOf(leaf), { tracedBy: traitsOf(leaf).tracedBy ?? 'vmap' });
  }

  private agree(leaf: Arg, size: Size): void {
    const { call, first = { leaf, size } } = this;
    const common = call.amend(
      () => unify(first.size, size, call.facts, () => 'needs one size on all the axes that vmap maps over'),
      () => ({ operands: [first.leaf, leaf], advice: 'Give null as the axis of an argument that has no batch axis.' }),
    );
    this.first = { leaf: first.leaf, size: common };
  }
}

export const vmap = transform((outer, inAxes) => {
  const given = inAxes.or(0);
  const axes = given.kind === 'array' ? given.items().map((item) => readInAxes(outer, item)) : given.number();
  return (call, f) => {
    const batch = new Batch(call);
    const inputs = call.args.map((argument, index) => {
      const own = Array.isArray(axes) ? (axes[index] ?? null) : axes;
      if (!Array.isArray(own)) return mapLeaves(call, argument, (leaf) => batch.example(leaf, own));
      if (leavesOf(call, argument)?.length !== own.length) return call.unknown(`${argument.label} is partly mapped`);
      let position = 0;
      return mapLeaves(call, argument, (leaf) => batch.example(leaf, own[position++]!));
    });
    const size = batch.size();
    return mapLeaves(call, call.arg(call.invoke(f, inputs)), (leaf) => {
      if (!isArrayLike(leaf)) return call.unknown(`it is a batch of results of ${f.label}`);
      const shape = leaf.kind === 'tensor' ? leaf.anyShape() : [];
      const batched = isOpen(shape) ? new OpenShape(shape.reason, { front: [size] }) : [size, ...shape];
      return result(call, batched, dtypeOf(leaf));
    });
  };
});
