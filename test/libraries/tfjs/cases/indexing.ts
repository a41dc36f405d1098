import { size, sizes } from '../../../support/oracle.js';
import { type Cases, json, tensor, zeros } from '../dice.js';

export const indexingCases: Cases = {
  gathers: [
    (d) => {
      const shape = d.shape();
      const [x, axis] = [tensor(shape, d.dtype()), d.axis(shape.length)];
      const shared = d.int(0, 2);
      return d.pick(
        d.call(
          'gather',
          x,
          d.pick(zeros(d.shape(0, 2), d.dtype('int32')), d.int(-1, 3), '[0, 1]'),
          d.pick(undefined, axis),
        ),
        d.call('gather', x, zeros(d.near([...shape.slice(0, shared), 2])), axis, d.mostly(shared, -1, -4)),
        d.call('gatherND', x, zeros(d.shape(0, 3, 3), d.dtype('int32'))),
        d.call('oneHot', zeros(shape, d.dtype('int32')), size(d.int(1, 4))),
        `tf.oneHot([0, 1], 3, 1, 0, ${json(d.dtype())})`,
      );
    },
    { runs: 200 },
  ],
  scatters: [
    (d) => {
      const [shape, batch] = [d.shape(1, 3), d.shape(1, 2)];
      const depth = d.int(1, shape.length);
      const indices = zeros(d.mostly([...batch, depth], batch, []), d.dtype('int32'));
      const updates = tensor(d.near([...batch, ...shape.slice(depth)]), d.dtype('float32'));
      const values = tensor(d.pick([], d.near([batch[0]!])), d.dtype());
      return d.pick(
        d.call('scatterND', indices, updates, sizes(shape)),
        d.call('tensorScatterUpdate', tensor(shape), indices, updates),
        d.call(
          'sparseToDense',
          zeros(d.near([batch[0]!, shape.length])),
          values,
          sizes(shape),
          d.mostly(0, tensor([])),
        ),
      );
    },
    { runs: 150 },
  ],
  'counts and searches': [
    (d) => {
      const [shape, count] = [d.shape(0, 3), d.int(2, 4)];
      const weights = d.pick('[]', tensor(d.near(shape), d.dtype('float32')));
      const labels = () => zeros(d.near([count]), d.dtype());
      return d
        .pick(
          d.call(d.pick('bincount', 'denseBincount'), zeros(shape, d.dtype('int32')), weights, size(d.int(-1, 4))),
          d.call('math.confusionMatrix', labels(), labels(), size(d.int(1, 4))),
          d.call(
            'unsortedSegmentSum',
            tensor([count, ...shape]),
            zeros([d.mostly(count, 5)], d.dtype('int32')),
            size(3),
          ),
          `${d.call('topk', tensor(shape, d.dtype()), d.pick(undefined, size(d.int(-1, 3))))}.${d.pick('values', 'indices')}`,
          d.call('inTopKAsync', tensor([...shape, count]), zeros(d.near(shape)), size(d.int(0, 3))),
          d.call(
            d.pick('searchSorted', 'lowerBound', 'upperBound'),
            tensor([...shape, 3]),
            tensor([...d.near(shape), 2]),
          ),
          d.call('multinomial', tensor(d.shape(1, 3)), size(count)),
        )
        .replace(/^tf.inTopK/, 'await $&');
    },
    { runs: 200 },
  ],
  'ops whose sizes depend on values': [
    (d) => {
      const shape = d.shape(0, 3);
      const [x, axis] = [tensor(shape, d.dtype()), d.int(0, 1)];
      return d.pick(
        `${d.call('unique', x, d.axis(shape.length))}.${d.pick('values', 'indices')}`,
        `await tf.booleanMaskAsync(${x}, ${tensor(d.near(shape.slice(axis, 2)), d.dtype('bool'))}, ${axis})`,
        `await tf.whereAsync(${tensor(d.shape(1, 3), d.dtype('bool'))})`,
        `(await tf.setdiff1dAsync(${tensor(d.near([3]))}, ${zeros(d.near([2]), d.dtype('float32'))}))[${axis}]`,
      );
    },
    { runs: 100, partial: true },
  ],
  'sparse, ragged and string ops': [
    (d) => {
      const ints = (shape: number[]) => zeros(d.near(shape), d.dtype('int32'));
      const text = (shape: number[]) => tensor(d.near(shape), d.mostly('string', 'float32'));
      const filled = d.pick('outputIndices', 'outputValues', 'emptyRowIndicator', 'reverseIndexMap');
      const ranges = [zeros(d.near([2])), tensor(d.near([2]), d.dtype('int32')), 1];
      return d.pick(
        d.call(`sparse.sparseSegment${d.pick('Sum', 'Mean')}`, tensor(d.shape(0, 3)), ints([2]), ints([2])),
        `tf.sparse.sparseFillEmptyRows(${zeros([2, 2])}, ${tensor([2])}, [3, 3], ${tensor(d.near([]), d.dtype('float32'))}).${filled}`,
        `tf.sparse.sparseReshape(${zeros(d.mostly([2, 2], [2]))}, [2, 3], ${d.mostly('[1, 3, 2]', '6')}).${d.pick('outputIndices', 'outputShape')}`,
        `tf.raggedRange(${ranges}).${d.pick('rtNestedSplits', 'rtDenseValues')}`,
        `tf.raggedGather([[0, 1, 2]], ${tensor([2, 3])}, ${ints([2])}, 1).outputDenseValues`,
        `tf.raggedTensorToTensor([2, 2], ${tensor([2], d.dtype())}, 0, [[0, 1, 2]], ['ROW_SPLITS'])`,
        d.call('string.staticRegexReplace', text([2]), "'a'", "'b'"),
        d.call('string.stringToHashBucketFast', text([2, 2]), d.mostly(5, 0)),
        `tf.string.stringSplit(${text([2])}, ${d.mostly("' '", "[' ']")}).${d.pick('indices', 'values', 'shape')}`,
        `tf.string.stringNGrams(${text([1])}, ${ints([2])}, '|', [1], '', '', 0, false).nGrams`,
      );
    },
    { runs: 150, partial: true, mayMiss: /split value/i },
  ],
};
