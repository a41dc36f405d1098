import fc from 'fast-check';
import { describe, it } from 'vitest';
import { elementwise } from '../../../src/libraries/jax-js/elementwise.js';
import { nn } from '../../../src/libraries/jax-js/nn.js';
import { expectAgreement, type OracleOptions, size, sizes } from '../../support/oracle.js';
import { around, array, axes, axis, code, length, names, oneOf, ones, shapeOf, SILENT, subject } from './subject.js';

const marked = length.map(size);
const shapeText = (min = 0, max = 3) => shapeOf(min, max).map(sizes);
const keep = oneOf('', ', { keepdims: true }', ', { keepdims: false }');
const small = fc.integer({ min: -3, max: 4 });
const key = 'random.key(1)';
const indices = (min = 0, max = 2) =>
  shapeOf(min, max).map((shape) => `np.zeros(${sizes(shape)}, { dtype: np.int32 })`);

const agrees = (title: string, expressions: fc.Arbitrary<string> | string[], options: OracleOptions = {}) =>
  it(title, () => expectAgreement(subject, expressions, { runs: 80, ...options }));

describe('constructors', () => {
  const options = oneOf('', code`, { dtype: np.${names('int32 uint32 bool float32')} }`);
  agrees(
    'filled and spaced arrays',
    oneOf(
      code`np.${names('zeros ones')}(${oneOf(shapeText(), shapeText(), '3', '[2, -1]')}${options})`,
      code`np.full(${shapeText()}, ${names('2 true')}${options})`,
      code`np.${names('zerosLike onesLike')}(${array()}${oneOf(options, code`, { shape: ${shapeText()} }`)})`,
      code`np.fullLike(${array()}, 2${options})`,
      code`np.arange(${marked})`,
      code`np.arange(${small}, ${marked}, ${small}${oneOf('', ', { dtype: np.float32 }')})`,
      code`np.arange(0, ${marked}, 0.25, { dtype: np.float32 })`,
      code`np.${names('linspace geomspace logspace')}(1, 2${oneOf('', code`, ${marked}`, code`, ${small}`)})`,
      code`np.${names('eye tri')}(${marked}${oneOf('', code`, ${marked}`)})`,
      code`np.identity(${marked}${options})`,
      code`np.${names('hann bartlett blackman fft.fftfreq fft.rfftfreq')}(${marked})`,
    ),
    { runs: 120 },
  );

  agrees(
    'np.array',
    oneOf(
      code`np.array(${names('1 true [] [1,2,3,4] [[1,2],[3,4]] [[1,2],[3]] [true,false] [[[1],[2]]] [1n,2n]')}${oneOf(options, code`, { shape: ${shapeText(1, 2)} }`)})`,
      code`np.array(new ${names('Float32Array Int32Array Uint32Array Uint8Array Int16Array')}(${marked})${options})`,
      code`np.array(${array(1)}${oneOf(options, code`, { shape: [${marked}, -1] }`)})`,
      code`np.array([${array(1)}, ${array(1)}])`,
    ),
    { runs: 120 },
  );
});

describe('elementwise ops', () => {
  agrees(
    'broadcasting',
    around(shapeOf(), (shape, like) =>
      oneOf(
        code`${like(shape)}.${names('add sub mul div mod less equal greaterEqual')}(${oneOf(like(shape), array(), '2')})`,
        code`np.${names('subtract divide maximum power hypot fmod logicalAnd floorDivide')}(${like(shape)}, ${oneOf(like(shape), array())})`,
        code`np.where(${like(shape)}.greater(0), ${like(shape)}, ${oneOf(array(), '0')})`,
        code`np.clip(${like(shape)}, ${oneOf(like(shape), '0', 'undefined')}, ${oneOf(array(), '1')})`,
      ),
    ),
  );

  const typed = [...['float32', 'int32', 'bool'].map((dtype) => ones([2], dtype)), 'np.eye(2)'];
  const loud = {
    ...subject,
    isError: (finding) => subject.isError!(finding) && !SILENT.test(finding.message),
  } satisfies typeof subject;
  const tables = [
    ['np', elementwise],
    ['nn', nn],
  ] as const;
  const ofArity = (arity: number) =>
    tables.flatMap(([space, table]) =>
      Object.entries(table).flatMap(([name, { model }]) => (model.length === arity + 1 ? [`${space}.${name}`] : [])),
    );

  it('the dtypes of every op on one array', () => {
    const reductions = 'sum prod max mean std var_ ptp any all countNonzero nansum nanmean average argmax cumsum sort';
    const ops = [
      ...ofArity(1),
      ...reductions.split(' ').map((name) => `np.${name}`),
      'nn.softmax',
      'nn.logsumexp',
      'nn.glu',
      'nn.standardize',
      'lax.erf',
      'scipySpecial.logit',
    ];
    const cases = ops.flatMap((name) => typed.map((x) => `${name}(${x.replace(/[⟨⟩⟦⟧]/g, '')})`));
    return expectAgreement(loud, cases, { partial: true, skip: (text, error) => /sign\(/.test(text) && !!error });
  });

  it('the dtypes of ops on two arrays', () => {
    const ops = ofArity(2).filter((name) => /^np\.(?!astype)/.test(name));
    const operand = oneOf(...typed, ones([2], 'uint32'), '2');
    // Ops that are built from others throw for some odd pairs of dtypes, from deep inside.
    const mayMiss =
      /Unsupported dtype for (Reciprocal|Exp|Log|Floor)|[Bb]it ?[Ss]hift|BitCombine|Min|Max|Idiv|Condition must/;
    return expectAgreement(loud, code`${fc.constantFrom(...ops)}(${operand}, ${operand})`, {
      runs: 300,
      partial: true,
      mayMiss,
    });
  });

  agrees(
    'casts',
    code`${oneOf(ones([2]), ones([2], 'int32'))}.${oneOf(code`astype(${names("np.int32 np.bool np.float32 'int64'")})`, 'view(np.uint32)', 'view()')}`,
    { runs: 30 },
  );
});

describe('reductions', () => {
  const some = oneOf(axis, axis, axes, 'null');
  agrees(
    'over any axes',
    oneOf(
      code`${array()}.${names('sum prod mean min max any all')}(${some}${keep})`,
      code`np.${names('sum mean std var_ ptp countNonzero nanmax nanvar average')}(${array()}, ${some}${keep})`,
      code`nn.${names('logsumexp logmeanexp')}(${array()}, ${some}${keep})`,
      code`nn.${names('softmax logSoftmax standardize')}(${array()}${oneOf('', code`, ${oneOf(axis, axes)}`)})`,
      code`np.linalg.${names('vectorNorm norm')}(${array()}, { axis: ${oneOf(axis, 'null')}, keepdims: ${fc.boolean()} })`,
      code`np.linalg.matrixNorm(${array()}${keep})`,
    ),
    { runs: 120 },
  );

  agrees(
    'along one axis',
    oneOf(
      code`np.${names('argmax argmin nanargmax')}(${array()}, ${oneOf(axis, 'undefined')}${keep})`,
      code`np.${names('cumsum cumprod sort argsort')}(${array()}${oneOf('', code`, ${axis}`)})`,
      code`np.${names('cumulativeSum cumulativeProd')}(${array()}, { axis: ${oneOf(axis, 'undefined')}, includeInitial: ${fc.boolean()} })`,
      code`np.diff(${array()}, ${fc.nat(3)}, ${axis})`,
      code`nn.glu(${array()}, ${axis})`,
      code`lax.topK(${array()}, ${marked}, ${axis})[${fc.nat(1)}]`,
    ),
    { runs: 120 },
  );
});

describe('layout', () => {
  const target = fc.array(oneOf(marked, marked, '-1', '6'), { maxLength: 3 }).map((list) => `[${list.join(', ')}]`);
  const pair = code`[${fc.nat(2)}, ${marked}]`;
  agrees(
    'reshaping and reordering',
    oneOf(
      code`${array()}.reshape(${oneOf(target, target, '-1', marked)})`,
      code`${array()}.${names('flatten ravel transpose')}()`,
      code`np.transpose(${array(2, 3)}, ${oneOf(axes, '[1, 0]', '[2, 0, -2]')})`,
      code`np.${names('swapaxes moveaxis')}(${array(1)}, ${axis}, ${axis})`,
      code`np.${names('matrixTranspose tril triu flipud fliplr squeeze')}(${array()})`,
      code`np.${names('squeeze expandDims flip fft.fftshift')}(${array()}, ${oneOf(axis, axes)})`,
      code`np.roll(${array(1)}, 1, ${oneOf(axis, 'null')})`,
      code`np.rot90(${array(1)}, ${small})`,
    ),
    { runs: 200 },
  );

  agrees(
    'growing and diagonals',
    oneOf(
      code`np.pad(${array(1)}, ${oneOf(small, pair, code`[${pair}]`, code`[${pair}, ${pair}]`, code`{ ${fc.nat(2)}: ${pair} }`)})`,
      code`np.repeat(${array()}, ${marked}${oneOf('', code`, ${axis}`)})`,
      code`np.tile(${array()}, ${oneOf(marked, shapeText())})`,
      code`np.broadcastTo(${array(0, 2)}, ${shapeText(1)})`,
      code`np.zeros(np.broadcastShapes(${shapeText()}, ${shapeText()}))`,
      code`np.broadcastArrays(${array()}, ${array()})[1]`,
      code`np.${names('diag diagflat diagonal trace')}(${array(1)}, ${fc.integer({ min: -2, max: 2 })})`,
      code`${array(2)}.diagonal(0, ${axis}, ${axis})`,
    ),
    { runs: 160 },
  );

  agrees(
    'joining and splitting',
    around(shapeOf(1), (shape, like) =>
      oneOf(
        code`np.${names('concatenate stack')}([${like(shape)}, ${like(shape)}], ${axis})`,
        code`np.${names('hstack vstack dstack columnStack')}([${ones(shape)}, ${like(shape)}])`,
        code`np.stack(Array.from({ length: ${marked} }, () => ${ones(shape)}), ${axis})`,
        code`np.append(${like(shape)}, ${like(shape)}${oneOf('', code`, ${axis}`)})`,
        code`np.${names('split arraySplit')}(${ones(shape)}, ${oneOf(marked, code`[${small}]`, code`[1, ${marked}]`)}, ${axis}).at(-1)`,
        code`np.${names('vsplit hsplit dsplit')}(${ones(shape)}, ${marked})[0]`,
        code`np.unstack(${like(shape)}, ${axis})[0]`,
        code`[...${like(shape)}][0]`,
        code`np.meshgrid([${array(1, 1)}, ${array(1, 2)}, ${array(1, 1)}], { indexing: '${names('xy ij')}' })[1]`,
      ),
    ),
    { runs: 200 },
  );

  const bound = small.map(size);
  const index = oneOf(
    bound,
    'null',
    '[]',
    '[]',
    code`[${bound}]`,
    code`[${bound}, ${bound}]`,
    '[0, 1]',
    '0',
    indices(),
  );
  agrees('slice', code`${array(1, 4)}.slice(${fc.array(index, { maxLength: 4 }).map((list) => list.join(', '))})`, {
    runs: 250,
  });

  agrees(
    'gathering',
    oneOf(
      code`np.take(${array()}, ${indices()}${oneOf('', code`, ${axis}`)})`,
      code`np.takeAlongAxis(${array(2, 2)}, ${indices(1, 2)}, ${axis})`,
      code`nn.oneHot(${oneOf(indices(), indices(), array(1))}, ${marked})`,
    ),
  );
});

describe('products', () => {
  /** Beside a vector, jax-js stretches an inner size of 1, which the silent failures cover. */
  const stretches = (text: string, error?: string) => !error && /[[ ]1\],/.test(text) && /\[\d\],|vdot/.test(text);
  agrees(
    'matmul and dot',
    around(fc.tuple(length, length, length), ([rows, inner, columns], like) => {
      const left = oneOf(like([rows!, inner!]), like([2, rows!, inner!]));
      const right = oneOf(like([inner!, columns!]), like([inner!]), like([2, inner!, columns!]));
      return code`np.${names('matmul matmul dot')}(${left}, ${right})`;
    }),
    { runs: 150, partial: true, skip: stretches },
  );

  agrees(
    'other products',
    oneOf(
      code`np.${names('inner outer vecdot matvec vecmat')}(${array()}, ${array()})`,
      code`np.vdot(${ones([2, 2])}, ${oneOf(ones([4]), ones([3]))})`,
      code`np.tensordot(${array(1)}, ${array(1)}, ${oneOf(fc.nat(2), code`[[${axis}], [${axis}]]`)})`,
      code`lax.dot(${array(2)}, ${array(2)}, { lhsContractingDims: [${axis}], rhsContractingDims: [-1], lhsBatchDims: [0], rhsBatchDims: [0] })`,
      code`np.einsum('${names('ij,jk->ik ij,jk ij,ij->i bij,bjk->bik ...i,...i->... i,j->ji ij,kj->iz ...ij,j')}', ${array(1)}, ${array(1)})`,
      code`np.einsum('${names('ij->ji ij-> i...->...i ij,j')}', ${array(1)})`,
    ),
    { runs: 250 },
  );

  agrees(
    'linear algebra',
    around(
      fc.tuple(shapeOf(0, 1), length).map(([batch, side]) => [...batch, side, side]),
      (shape, like) =>
        oneOf(
          code`np.linalg.${names('cholesky inv det eigvalsh svdvals')}(${like(shape)})`,
          code`np.linalg.matrixPower(${like(shape)}, 2)`,
          code`${names('np.linalg.eigh lax.linalg.eigh np.linalg.svd lax.linalg.lu')}(${like(shape)})[${fc.nat(1)}]`,
          code`np.linalg.solve(${like(shape)}, ${array(1, 2)})`,
          code`np.linalg.lstsq(${array(2, 2)}, ${array(1, 2)})`,
          code`lax.linalg.triangularSolve(${like(shape)}, ${like(shape)}, { leftSide: ${fc.boolean()} })`,
          code`np.cov(${array(1, 2)}, null, { rowvar: ${fc.boolean()} })`,
        ),
    ),
  );

  agrees(
    'Fourier transforms',
    around(
      shapeOf(1).map((shape) => shape.map((own) => own + 1)),
      (shape, like) => {
        const pair = code`{ real: ${ones(shape)}, imag: ${like(shape)} }`;
        return oneOf(
          code`np.fft.${names('fft ifft fft2 ifftn')}(${pair}).imag`,
          code`np.fft.${names('irfft irfft2 irfftn')}(${pair})`,
          code`np.fft.${names('rfft2 rfftn')}(${like(shape)}).real`,
          code`np.fft.rfft(${like(shape)}, ${axis}).real`,
        );
      },
    ),
    { runs: 50 },
  );
});

describe('networks', () => {
  const step = fc.integer({ min: 1, max: 2 }).map(size);
  const steps = oneOf(code`[${step}, ${step}]`, code`[${step}, ${step}]`, '[1, 1]', '[1]');
  const padding = oneOf("'SAME'", "'VALID'", code`[[${fc.nat(1)}, 1], [0, ${fc.nat(2)}]]`);
  agrees(
    'convolutions and pooling',
    around(shapeOf(4, 4), ([channels, height, rows, columns], like) => {
      const input = like([2, channels!, height! + 2, 5]);
      const kernel = like([4, channels!, rows!, columns!]);
      return oneOf(
        code`lax.${names('conv convTranspose')}(${input}, ${kernel}, ${steps}, ${padding})`,
        code`lax.convGeneralDilated(${input}, ${kernel}, ${steps}, ${padding}, { rhsDilation: ${steps} })`,
        code`lax.convGeneralDilated(${ones([1, 4, 5, 5])}, ${kernel}, [1, 1], ${padding}, { featureGroupCount: ${marked} })`,
        code`lax.convWithGeneralPadding(${input}, ${kernel}, [1, 1], [[1, 1], [0, 0]], ${steps})`,
        code`lax.convTranspose(${input}, ${like([channels!, 3, 2, 2])}, [2, 2], ${padding}, { transposeKernel: true })`,
        code`lax.reduceWindow(${ones([2, 4, height! + 3, 5])}, ${names('np.max np.sum')}, [${marked}, ${marked}], ${steps})`,
      );
    }),
    { runs: 150 },
  );

  agrees(
    'attention',
    around(shapeOf(3, 4), (shape, like) => {
      const source = shape.with(-3, 5);
      const options = oneOf(
        '{}',
        '{ isCausal: true }',
        code`{ mask: ${like([shape.at(-3)!, 5])}${oneOf('', '.greater(0)')} }`,
      );
      return code`nn.dotProductAttention(${like(shape)}, ${like(source)}, ${oneOf(ones(source))}, ${options})`;
    }),
    { runs: 60, mayMiss: /reshape/ },
  );

  agrees(
    'random arrays',
    oneOf(
      code`random.${names('normal uniform bits cauchy exponential gumbel laplace logistic maxwell')}(${oneOf(key, key, key, '1', `random.split(${key})`)}, ${oneOf(shapeText(), shapeText(), '3')})`,
      code`random.split(${key}${oneOf('', code`, ${marked}`, code`, ${shapeText(1)}`)})`,
      code`random.${names('bernoulli lognormal pareto rayleigh')}(${key}, ${oneOf('0.5', array(1, 1))}, ${shapeText()})`,
      code`random.${names('weibullMin doubleSidedMaxwell')}(${key}, 1, ${array(0, 1)}, ${shapeText()})`,
      code`random.triangular(${key}, 0, 1, 2, ${shapeText()})`,
      code`random.${names('randint rademacher')}(${key}, { minval: 0, maxval: 3, shape: ${shapeText()} })`,
      code`random.categorical(${key}, ${array(1, 2)}, { axis: ${axis}, shape: ${oneOf('undefined', shapeText(1))} })`,
      code`random.permutation(${key}, ${oneOf(marked, array(1))})`,
      code`random.choice(${key}, ${oneOf(marked, array(1))}, { shape: ${shapeText()} })`,
      code`random.multivariateNormal(${key}, ${array(1, 1)}, ${oneOf(ones([2, 2]), ones([3, 3]))}, ${shapeText(0, 1)})`,
    ),
    { runs: 70 },
  );
});

describe('transforms', () => {
  const body = oneOf(
    'a.add(b)',
    'np.dot(a, b.mul(2).reshape([-1, 1]))',
    'a.sum(0).mul(b)',
    'np.stack([a, b])',
    'a.mul(b).sum()',
  );
  const inAxis = oneOf('0', '0', '0', '1', 'null');
  agrees(
    'jit, vmap and jvp',
    around(shapeOf(1), (shape, like) =>
      oneOf(
        code`jit((a, b) => ${body})(${ones(shape)}, ${like(shape)})`,
        code`jit((p) => ({ y: p.w.add(p.more[0]) }))({ w: ${ones(shape)}, more: [${like(shape)}] }).y`,
        code`jit((a, n) => a.reshape([n, -1])${oneOf('', ', { staticArgnums: [1] }')})(${ones(shape)}, ${marked})`,
        code`vmap((a, b) => ${oneOf('a.add(b)', 'a.sum(0).mul(b)', 'np.stack([a, b])')}${oneOf('', code`, [${inAxis}, 0]`, code`, [0, ${inAxis}]`)})(${ones(shape)}, ${like(shape)})`,
        code`vmap((p) => p.a.mul(p.b), [{ a: 0, b: ${inAxis} }])({ a: ${ones(shape)}, b: ${like(shape)} })`,
        code`vmap(vmap((a) => a.sum()))(${like(shape)})`,
        code`vmap((a) => a.sum(), ${axis})(${ones(shape)})`,
        code`jvp((a) => a.sum(${axis}), [${ones(shape)}], [${ones(shape)}])[${fc.nat(1)}]`,
        code`tree.map((a, b) => a.add(b), { w: [${ones(shape)}] }, { w: [${like(shape)}] }).w[0]`,
        code`tree.leaves(tree.ref({ a: ${ones(shape)}, b: [${like(shape)}] }))[1]`,
      ),
    ),
    { runs: 150 },
  );

  agrees(
    'derivatives',
    around(shapeOf(1), (shape, like) => {
      const args = code`${ones(shape)}, ${like(shape)}`;
      const loss = oneOf('a.mul(b).sum()', 'a.mul(b).sum()', 'a.mul(b).sum(0)', 'a.less(b).any()');
      return oneOf(
        code`grad((a, b) => ${loss}${oneOf('', ', { argnums: 1 }')})(${args})`,
        code`grad((a, b) => ${loss}, { argnums: [1, 0] })(${args})[0]`,
        code`grad((a, b) => [a.sum(), b], { hasAux: ${fc.boolean()} })(${args})[1]`,
        code`valueAndGrad((a, b) => ${loss})(${args})[${fc.nat(1)}]`,
        code`valueAndGrad((a, b) => [a.sum(), b], { hasAux: true })(${args})[0][1]`,
        code`jit(grad((p) => p.w.mul(p.b).sum()))({ w: ${ones(shape)}, b: ${like(shape)} }).b`,
        code`vjp((a) => a.sum(), [${ones(shape)}])[1](np.ones([]))[0]`,
        code`linearize((a) => a.sum(0), [${ones(shape)}])[1](${ones(shape)})`,
        code`hessian((a) => np.square(a).sum())(${array(1, 2)}).astype(np.float32)`,
      );
    }),
  );
});
