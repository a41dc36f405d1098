import fc from 'fast-check';
import { describe, it } from 'vitest';
import { expectAgreement, size, sizes } from '../../support/oracle.js';
import { anyAxis, anyShape, keepingValues, random, shapeOf, subject } from './subject.js';

const inPlace = fc.constantFrom('', '_');
const small = fc.integer({ min: 1, max: 4 });
const withAxes = shapeOf(1, 4).chain((shape) => {
  const axis = fc.integer({ min: -shape.length, max: shape.length - 1 });
  return fc.tuple(fc.constant(shape), axis, axis);
});
const typed = (dtype: string) => `new hf.Tensor('${dtype}', [1, 1, 1, 1], [2, 2])`;

describe('building', () => {
  it('fills', () =>
    expectAgreement(subject, [
      ...[sizes([2, 3]), '[]', '[2, 0]', '[-1, 2]', '[1.5]', '2, 3'].flatMap((dims) =>
        ['ones', 'zeros', 'rand', 'randn'].map((name) => `hf.${name}(${dims})`),
      ),
      ...['0.5', '1n', 'true', "'a'", 'undefined'].flatMap((value) => [
        `hf.full(${sizes([2, 3])}, ${value})`,
        `hf.full_like(${random([2, 3])}, ${value})`,
      ]),
      `hf.ones_like(${random([2, 3])})`,
      `hf.zeros_like(${random([3])})`,
      `hf.zeros_like([1, 2])`,
      `new hf.Tensor(new Int32Array(${size(6)}), ${sizes([2, 3])})`,
      `new hf.Tensor('float32', [1, 2, 3])`,
      `new hf.Tensor('float32', [1, 2, 3], [2, 2])`,
      `new hf.Tensor('int64', new Int32Array(2), [2])`,
    ]));
});

describe('layout', () => {
  it('squeezes', () =>
    expectAgreement(
      subject,
      fc.tuple(withAxes, inPlace, fc.nat(2)).map(([[shape, a, b], suffix, form]) => {
        const [first, second] = [a, b].map((axis) => (axis + shape.length) % shape.length);
        return `${random(shape)}.squeeze${suffix}(${['', first, `[${first}, ${second}]`][form]})`;
      }),
    ));

  it('unsqueezes', () =>
    expectAgreement(
      subject,
      fc
        .tuple(anyShape, inPlace, anyAxis)
        .map(([shape, suffix, axis]) => `${random(shape)}.unsqueeze${suffix}(${axis})`),
    ));

  it('flattens', () =>
    expectAgreement(
      subject,
      fc
        .tuple(withAxes, inPlace, fc.nat(2))
        .filter(([[{ length }, a, b]]) => (a + length) % length <= (b + length) % length)
        .map(([[shape, ...axes], suffix, given]) => `${random(shape)}.flatten${suffix}(${axes.slice(0, given)})`),
    ));

  it('views', () =>
    expectAgreement(
      subject,
      fc
        .tuple(anyShape, fc.array(fc.constantFrom(-1, -1, 1, 2, 2, 3, 4), { maxLength: 3 }), fc.nat(9))
        .map(([shape, dims, form]) => `${random(shape)}.view(${form === 0 ? sizes(dims) : dims.map(size)})`),
      { runs: 80 },
    ));

  it('repeats and tiles', () =>
    expectAgreement(
      subject,
      fc
        .tuple(shapeOf(0, 3), fc.constantFrom('repeat', 'tile'), shapeOf(0, 4))
        .map(([shape, name, counts]) => `${random(shape)}.${name}(${counts.map(size)})`),
    ));

  it('permutes', () =>
    expectAgreement(
      keepingValues,
      anyShape
        .chain((shape) =>
          fc.tuple(
            fc.constant(shape),
            fc.oneof(
              fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }),
              fc.array(fc.integer({ min: -1, max: 3 }), { maxLength: shape.length }),
            ),
            fc.nat(2),
          ),
        )
        .map(([shape, order, form]) =>
          form === 0
            ? `hf.permute(${random(shape)}, [${order}])`
            : `${random(shape)}.${form === 1 && `${order}` !== '0,1' ? 'transpose' : 'permute'}(${order})`,
        ),
      { runs: 80 },
    ));

  it('slices', () => {
    const bound = fc.oneof(fc.integer({ min: -5, max: 5 }).map(size), fc.constant('null'));
    const selector = fc.oneof(
      bound,
      fc.tuple(bound, bound).map((range) => `[${range}]`),
    );
    return expectAgreement(
      subject,
      anyShape.chain((shape) =>
        fc.array(selector, { maxLength: shape.length }).map((selectors) => `${random(shape)}.slice(${selectors})`),
      ),
      { runs: 100 },
    );
  });

  it('indexes and iterates', () =>
    expectAgreement(
      subject,
      fc.oneof(
        fc.tuple(shapeOf(1, 3), anyAxis).map(([shape, index]) => `${random(shape)}[${size(index)}]`),
        shapeOf(2, 3).map((shape) => `hf.stack([...${random(shape)}], 1)`),
        shapeOf(1, 1).map((shape) => `new hf.Tensor('float32', [...${random(shape)}])`),
      ),
    ));

  it('joins', () =>
    expectAgreement(
      subject,
      fc
        .tuple(withAxes, fc.constantFrom('cat', 'stack'), small, fc.nat(5))
        .map(([[shape, axis, changed], name, length, form]) => {
          const other = [shape, [...shape, 2], shape.with(changed, length)][form] ?? shape.with(axis, length);
          return `hf.${name}([${random(shape)}, ${random(other)}], ${axis})`;
        }),
      { runs: 80 },
    ));
});

describe('arithmetic', () => {
  it('reduces', () =>
    expectAgreement(
      subject,
      fc
        .tuple(anyShape, fc.option(anyAxis), fc.boolean(), fc.nat(8), inPlace)
        .map(([shape, axis, keep, form, suffix]) => {
          const x = random(shape);
          return [
            ...['sum', 'mean', 'min', 'max'].map((name) => `${x}.${name}(${axis}, ${keep})`),
            `${x}.norm(2, ${axis}, ${keep})`,
            `${x}.${keep ? 'argmax' : 'argmin'}(${axis})`,
            `${x}.normalize${suffix}(${axis === null ? '' : `2, ${axis}`})`,
            `hf.mean(${x}, ${axis}, ${keep})`,
            `hf.std_mean(${x}, ${axis}, 0, ${keep})[1]`,
          ][form]!;
        }),
      { runs: 120 },
    ));

  it('takes only numbers', () =>
    expectAgreement(
      subject,
      ['add', 'sub_', 'mul', 'div_', 'remainder'].flatMap((name) =>
        ['2', '0.5', '[1, 2]', 'hf.rand([2, 2])', 'hf.rand([])', 'hf.rand([1]).item()', 'hf.rand([2]).item()'].map(
          (operand) => `${random([2, 2])}.${name}(${operand})`,
        ),
      ),
    ));

  it('keeps numbers and bigints apart', () =>
    expectAgreement(
      subject,
      ['float32', 'int64', 'uint64'].flatMap((dtype) => [
        ...[
          ...['add(2)', 'mul_(2n)', 'div(2)', 'remainder(2)', 'remainder_(2n)', 'neg()', 'round()', 'sigmoid_()'],
          ...['clamp(0, 1)', 'gt(0)', 'lt(1n)', 'sum()', 'sum(1)', 'mean()', 'mean(0)', 'max()', 'max(0)', 'min(1)'],
          ...['norm()', 'norm(1)', 'normalize()', 'argmax()', 'clone()', 'map((value) => value)'],
          ...["to('float32')", "to('int64')", "to('bool')", "to('half')", `mul(${typed('int64')}.tolist()[0][0])`],
        ].map((method) => `${typed(dtype)}.${method}`),
        `hf.cat([${typed('int64')}, ${typed(dtype)}])`,
        `hf.interpolate(${typed(dtype)}, [3, 3])`,
        `hf.layer_norm(${typed(dtype)}, [2])`,
        `hf.mean_pooling(${typed(dtype)}.unsqueeze(0), hf.ones([1, 2]))`,
      ]),
    ));

  it('needs both bounds to clamp', () =>
    expectAgreement(
      subject,
      ['0', '0, Infinity', 'undefined, 1', 'hf.rand([]), 1'].map((bounds) => `${random([2])}.clamp(${bounds})`),
    ));
});

describe('helpers', () => {
  it('pools, normalizes and quantizes embeddings', () =>
    expectAgreement(subject, [
      ...[[2, 3], [6], [2, 2], [1, 3], [2, 3, 1]].map(
        (mask) => `hf.mean_pooling(${random([2, 3, 4])}, hf.ones(${sizes(mask)}))`,
      ),
      ...[[1, 2], [3], [1, 5]].map((mask) => `hf.mean_pooling(${random([1, 3, 4])}, hf.ones(${sizes(mask)}))`),
      `hf.mean_pooling(${random([3, 4])}, hf.ones([3]))`,
      `hf.mean_pooling(${random([1, 3, 4])}, [1, 1, 1])`,
      ...[[4], [2, 4], [1, 2, 4]].map((shape) => `hf.layer_norm(${random(shape)}, ${sizes([4])})`),
      `hf.layer_norm(${random([2, 4])}, 4)`,
      ...[[2, 16], [2, 12], [16]].flatMap((shape) =>
        ['binary', 'ubinary'].map((precision) => `hf.quantize_embeddings(${random(shape)}, '${precision}')`),
      ),
    ]));

  it('compares vectors', () =>
    expectAgreement(
      subject,
      ['.data', '.tolist()[0]', '.tolist()', ''].flatMap((read) => [
        `hf.full([], hf.cos_sim(${random([1, 3])}${read}, [1, 2, 3]))`,
        `hf.full([], hf.dot([1, 2, 3, 4], ${random([1, 3])}${read}))`,
        `new hf.Tensor('float32', hf.softmax(${random([1, 3])}${read}))`,
      ]),
    ));

  it('multiplies matrices', () =>
    expectAgreement(
      subject,
      fc
        .array(fc.array(fc.integer({ min: 1, max: 2 }), { maxLength: 4 }), { minLength: 2, maxLength: 2 })
        .map(([a, b]) => `await hf.matmul(${random(a!)}, ${random(b!)})`),
    ));

  it('runs the other asynchronous ops', () =>
    expectAgreement(subject, [
      ...['', 'null', size(2), size(9)].flatMap((k) =>
        [0, 1].map((part) => `(await hf.topk(${random([2, 4])}, ${k}))[${part}]`),
      ),
      `(await hf.topk(hf.ones([4]), 2))[0]`,
      `await hf.matmul(hf.rand([2, 2]), hf.ones([2, 2]))`,
      `hf.cat([hf.matmul(hf.rand([2, 2]), hf.rand([2, 2]))])`,
      ...[[5, 6], [3, 5, 6], [1, 3, 5, 6], [5]].flatMap((target) =>
        [
          [1, 3, 2, 2],
          [3, 2, 2],
        ].map((shape) => `await hf.interpolate_4d(${random(shape)}, { size: ${sizes(target)} })`),
      ),
      `await hf.interpolate_4d(hf.rand([1, 3, 2, 2]))`,
      `await hf.interpolate_4d(hf.rand([1, 3, 2, 2]).to('uint8'), { size: [4, 4] })`,
      ...[[2, 3], [3, 2, 3], [1, 3, 2, 3], [3]].map((shape) => `hf.interpolate(${random(shape)}, ${sizes([4, 5])})`),
    ]));

  it('slices with steps', () =>
    expectAgreement(
      subject,
      fc
        .tuple(shapeOf(1, 3), anyAxis, anyAxis, fc.integer({ min: -2, max: 2 }), fc.constantFrom('', '[1]', '[2]'))
        .map(
          ([shape, start, end, axis, steps]) =>
            `await hf.slice(${random(shape)}, [${size(start)}], [${size(end)}], [${axis}], ${steps})`,
        ),
    ));

  it('transforms', () =>
    expectAgreement(subject, [`await hf.rfft(${random([2, 8])}, new hf.Tensor('int64', [1], []))`], { partial: true }));
});

describe('RawImage', () => {
  const image = (width: number, height: number, channels: number, slip = 0) =>
    `new hf.RawImage(new Uint8ClampedArray(${size(width * height * channels + slip)}), ${[width, height, channels].map(size)})`;
  const side = fc.integer({ min: 4, max: 9 });
  const change = fc.oneof(
    fc.constantFrom('clone()', 'rgb()', 'rgba()', 'grayscale()', 'convert(3)'),
    fc
      .tuple(fc.constantFrom('resize', 'center_crop'), side, side)
      .map(([name, w, h]) => `${name}(${size(w)}, ${size(h)})`),
    fc.array(anyAxis, { minLength: 4, maxLength: 4 }).map((margins) => `pad([${margins}])`),
    fc.tuple(fc.nat(2), fc.nat(2), side, side).map((box) => `crop([${box}])`),
  );

  it('follows its size and channels', () =>
    expectAgreement(
      subject,
      fc
        .tuple(side, side, fc.constantFrom(1, 3, 4), change, fc.constantFrom('', "'HWC'"))
        .map(([w, h, c, method, format]) => `(await ${image(w, h, c)}.${method}).toTensor(${format})`),
      // The library's own center_crop fails where it must pad one side and cut the other.
      { runs: 80, mayMiss: /bad extract area/ },
    ));

  it('checks its data and its tensors', () =>
    expectAgreement(subject, [
      ...[-1, 0, 6].map((slip) => `${image(3, 2, 3, slip)}.toTensor()`),
      `${image(3, 2, 3)}.toTensor('NCHW')`,
      `new hf.Tensor((await ${image(3, 2, 3)}.resize(2, 2)).data)`,
      `new hf.Tensor('float32', ${image(3, 2, 3)}.grayscale().data)`,
      `new hf.Tensor('uint8', ${image(3, 2, 4)}.rgb().data, [2, 3, 3])`,
      ...[image(3, 2, 1), image(2, 3, 1), image(3, 2, 3)].map(
        (mask) => `${image(3, 2, 3)}.putAlpha(${mask}).toTensor()`,
      ),
      ...[
        [3, 5, 6],
        [5, 6, 3],
        [5, 6],
        [1, 3, 5, 6],
      ].flatMap((shape) =>
        ['', "'HWC'"].map((format) => `hf.RawImage.fromTensor(${random(shape)}.to('uint8'), ${format}).toTensor()`),
      ),
      `hf.RawImage.fromTensor(hf.rand([3, 2, 2])).toTensor()`,
    ]));
});
