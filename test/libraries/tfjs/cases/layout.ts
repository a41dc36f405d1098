import { size, sizes } from '../../../support/oracle.js';
import { type Cases, type Dice, json, target, tensor } from '../dice.js';

const pairs = (d: Dice, length: number) => `[${d.list(length, () => sizes([d.int(0, 2), d.int(0, 2)]))}]`;
const ofRank = (d: Dice, name: string, rank: number) =>
  d.pick(name, `${name}${d.mostly(Math.min(Math.max(rank, 2), 4), 2, 3, 4)}d`);

export const layoutCases: Cases = {
  reshapes: [
    (d) => {
      const shape = d.shape();
      const merged = shape.length > 1 ? [shape[0]! * shape[1]!, ...shape.slice(2)] : [1, ...shape];
      const wanted = d.near(d.pick(merged, shape.toReversed()));
      const withHoles = wanted.map((item) => (d.int(0, 3) === 0 ? -1 : item));
      const x = tensor(shape, d.pick('float32', 'int32', 'string'));
      return d.pick(
        d.call('reshape', x, d.mostly(target(withHoles), '2, 3', '[2, undefined]', '[-2]')),
        wanted.length > 1 ? `${x}.as${wanted.length}D(${target(withHoles).slice(1, -1)})` : `${x}.asScalar()`,
        `${x}.${d.pick('flatten', 'as1D')}()`,
        `${x}.reshapeAs(${tensor(wanted)})`,
      );
    },
    { runs: 150 },
  ],
  'changes of axes': [
    (d) => {
      const shape = d.shape(0, 4, 2);
      const [x, rank] = [tensor(shape, d.dtype()), shape.length];
      return d.pick(
        d.call('expandDims', x, d.pick(undefined, d.int(-rank - 2, rank + 1))),
        d.call('squeeze', x, d.pick(undefined, d.axis(rank), json(d.axes(rank)))),
        d.call('transpose', x, d.mostly(json(d.order(rank)), undefined, json(d.order(rank + 1)), '[-1, 0]', '0, 1')),
        d.call(ofRank(d, 'reverse', rank), x, d.pick(undefined, d.axis(rank), json(d.axes(rank)))),
        d.call('reverse1d', x),
      );
    },
    { runs: 200 },
  ],
  'tiles and pads': [
    (d) => {
      const shape = d.shape(0, 3);
      const [x, rank] = [tensor(shape, d.dtype()), shape.length];
      return d.pick(
        d.call('tile', x, sizes(d.near(d.list(rank, () => d.int(1, 3))))),
        d.call('broadcastTo', tensor(d.stretching(shape)), sizes(shape)),
        d.call('broadcastArgs', json(shape), d.mostly(json(shape.slice(1)), '[[1]]', tensor([1]))),
        d.call(ofRank(d, 'pad', rank), x, pairs(d, d.mostly(rank, rank + 1))),
        d.call('pad1d', tensor(d.shape(1, 1)), sizes(d.near([1, 2]))),
        d.call('mirrorPad', x, pairs(d, d.mostly(rank, 1)), json(d.mostly(d.pick('reflect', 'symmetric'), 'wrap'))),
      );
    },
    // With too few pairs, pad gives a tensor of the wrong rank, which the model refuses.
    { runs: 200, skip: (code, error) => !error && /pad\dd/.test(code) },
  ],
  blocks: [
    (d) => {
      const blocks = d.shape(1, 2, 2);
      const rest = blocks.map((block) => block * d.int(3, 4));
      const edges = pairs(d, d.mostly(blocks.length, 3));
      return d.pick(
        d.call('spaceToBatchND', tensor(d.near([2, ...rest, 3])), json(blocks), edges),
        d.call('batchToSpaceND', tensor([d.mostly(4, 3), ...rest.map((item) => item + 2), 2]), json(blocks), edges),
        d.call('depthToSpace', tensor([1, 2, 3, d.pick(4, 8, 9)], d.dtype('float32')), size(d.int(1, 3))),
      );
    },
    { runs: 80 },
  ],
  slices: [
    (d) => {
      const shape = d.shape();
      const begin = shape.slice(0, d.int(0, shape.length)).map((item) => d.mostly(d.int(0, item - 1), item, -1));
      const lengths = shape
        .slice(0, d.int(0, shape.length))
        .map((item) => d.pick(-1, 1, d.int(0, item), d.mostly(1, -2)));
      const x = tensor(shape, d.dtype());
      return d.pick(
        d.call(
          ofRank(d, 'slice', shape.length),
          x,
          d.mostly(target(begin), '[0, 0, 0]'),
          d.pick(undefined, target(lengths)),
        ),
        d.call(d.pick('slice', 'slice', 'slice1d'), x, size(d.int(0, 2)), size(d.int(1, 3))),
      );
    },
    { runs: 200 },
  ],
  'strided slices': [
    (d) => {
      const shape = d.shape(1, 4);
      const length = d.int(1, shape.length + d.mostly(0, 1));
      const ends = () => target(d.list(length, () => d.int(-5, 5)));
      const mask = () => d.pick(0, 0, d.int(0, 2 ** length - 1));
      const strides = d.pick(undefined, json(d.list(length, () => d.mostly(d.pick(1, 1, 2, -1, -2), 0))));
      const ellipsis = d.pick(0, 0, 2 ** d.int(0, length - 1));
      return d.call('stridedSlice', tensor(shape), ends(), ends(), strides, mask(), mask(), ellipsis, mask(), mask());
    },
    // The CPU backend alone throws for a range that runs backwards, and for some that drop an axis.
    { runs: 150, mayMiss: /^(Negative size|Size\(|Requested out of range)/ },
  ],
  splits: [
    (d) => {
      const shape = d.shape(0, 3, 6);
      const [x, axis] = [tensor(shape, d.dtype()), d.axis(shape.length)];
      const first = d.int(1, 2);
      const parts = d.pick([first, Math.max(1, (shape.at(axis) ?? 2) - first)], [first, -1], [-1, 1], [1, -1, -1]);
      return d.pick(
        `${d.call('split', x, size(d.int(1, 3)), axis)}[0]`,
        `${d.call('split', x, target(parts), axis)}[1]`,
        `tf.stack(${d.call('unstack', x, d.pick(undefined, Math.trunc(axis)))}, -1)`,
      );
    },
    { runs: 150 },
  ],
  joins: [
    (d) => {
      const shape = d.shape(0, 3);
      const axis = d.pick(undefined, Math.trunc(d.axis(shape.length)));
      const part = () => tensor(d.near(shape), d.dtype('float32'));
      const others = d.list(d.int(0, 2), part);
      const name = d.pick('concat', 'stack');
      return d.pick(
        `tf.${name}([${[part(), ...others]}], ${axis})`,
        `tf.${d.pick('concat1d', 'concat2d', 'concat3d', 'concat4d')}([${part()}, ${part()}], ${axis})`,
        `${part()}.${name}(${d.pick(part(), `[${others}]`)}, ${axis})`,
        `tf.${name}(${d.mostly(`Array.from({ length: ${size(d.int(1, 3))} }, () => ${part()})`, '[]', part())}, ${axis})`,
      );
    },
    { runs: 200 },
  ],
};
