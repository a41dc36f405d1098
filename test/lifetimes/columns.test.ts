// Calls each op of each table on the real library, and checks what its ownership column says of it.
import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import * as ort from 'onnxruntime-common';
import { describe, expect, it } from 'vitest';
import { type Library, once, Op, type Table } from '../../src/analysis/index.js';
import { libraries } from '../../src/libraries/index.js';
import * as runtime from '../../src/runtime/index.js';
import { subject as jax } from '../libraries/jax-js/subject.js';
import { creationCases } from '../libraries/tfjs/cases/creation.js';
import { elementwiseCases } from '../libraries/tfjs/cases/elementwise.js';
import { indexingCases } from '../libraries/tfjs/cases/indexing.js';
import { layoutCases } from '../libraries/tfjs/cases/layout.js';
import { numericCases } from '../libraries/tfjs/cases/numeric.js';
import { visionCases } from '../libraries/tfjs/cases/vision.js';
import { drawing } from '../libraries/tfjs/dice.js';
import { subject as transformers } from '../libraries/transformers/subject.js';
import { errorOf, findingsIn, SCALE, SEED, type Subject } from './support.js';

/** An expression, and the tensors that it is given as `t0`, `t1` and so on. */
interface Use {
  readonly code: string;
  readonly operands: readonly string[];
}

const library = (id: string) => libraries.find((one) => one.id === id)!;
const declared = ({ operands }: Use) => operands.map((operand, index) => `const t${index} = ${operand};`).join(' ');
const namesIn = ({ operands }: Use) => operands.map((_, index) => `t${index}`);

function pathsIn(table: Table, prefix: string): string[] {
  return Object.entries(table).flatMap(([name, entry]) => {
    if (entry instanceof Op) return [prefix + name, ...pathsIn(entry.options.members ?? {}, `${prefix}${name}.`)];
    return typeof entry === 'object' ? pathsIn(entry, `${prefix}${name}.`) : [];
  });
}

const TAKES_LIST = /\.(cat|concat\w*|\w*stack|addN|meshgrid)$/i;

// Those that leave an operand as it is come first, since a library may then give it back.
const ARGUMENTS = [
  '',
  '[]',
  '1',
  '0',
  '[2, 2]',
  '0, 0',
  '[0, 1]',
  '0, 1',
  't1',
  't1, t2',
  '[1, 1]',
  "'float32'",
  '0, 0, 2',
];

/** The first few ways to call each function and method that work. */
async function usesOf(subject: Subject, functions: string[], { tensor }: Library, makers: string[]): Promise<Use[]> {
  const groups = [
    ...functions.map((path) => [
      ...ARGUMENTS.map((rest) => `${path}(t0, ${rest})`),
      ...(TAKES_LIST.test(path) ? [`${path}([t0])`, `${path}([t0, t1])`] : []),
    ]),
    ...Object.keys(tensor.methods).map((name) => ARGUMENTS.map((rest) => `t0.${name}(${rest})`)),
    ...Object.keys(tensor.properties).map((name) => [`t0.${name}`]),
  ];
  const uses: Use[] = [];
  for (const group of groups.filter(([code]) => !/dispose|print/.test(code))) {
    for (const maker of makers) {
      const working: Use[] = [];
      for (const code of group) {
        const use = { code, operands: code.match(/\bt\d/g)!.map(() => maker) };
        // An operand that an op has no parameter for is not its concern.
        const isSpare =
          use.operands.length > Math.max(1, ...working.map(({ operands }) => operands.length)) && working.length > 0;
        if (working.length < SCALE && !isSpare && !(await errorOf(subject, `${declared(use)} await (${code});`)))
          working.push(use);
      }
      uses.push(...working);
    }
  }
  return uses;
}

/** No body may get an error that it does not throw. Gives the share of those that throw which get one. */
async function expectTrueErrors(subject: Subject, bodies: string[]): Promise<number> {
  const findings = findingsIn(subject, bodies);
  const alarms: string[] = [];
  let [throwing, found] = [0, 0];
  for (const [index, body] of bodies.entries()) {
    const isReported = findings[index].some(({ kind }) => kind === 'use-after-dispose');
    const throws = (await errorOf(subject, body)) !== undefined;
    if (isReported && !throws) alarms.push(body);
    throwing += Number(throws);
    found += Number(isReported);
  }
  expect(alarms, alarms.join('\n')).toHaveLength(0);
  return found / throwing;
}

const afterDispose = (use: Use) =>
  namesIn(use).map((name) => `${declared(use)} ${name}.dispose(); await (${use.code});`);

it.each(libraries.filter(({ lifetimes }) => lifetimes))('the column of $title names only ops that it has', (own) => {
  const members = Object.keys({ ...own.tensor.methods, ...own.tensor.properties });
  const functions = Object.values(own.modules).flatMap((table) =>
    pathsIn(table as Table, '').map((path) => path.split('.').at(-1)),
  );
  const isKnown = (key: string) =>
    key[0] === '#'
      ? members.includes(key.slice(1))
      : key.includes('#') || [...members, ...functions].includes(key.replace('()', ''));
  expect(Object.keys(own.lifetimes!.ops).filter((key) => !isKnown(key))).toEqual([]);
});

describe('TensorFlow.js', () => {
  const subject = { imports: "import * as tf from '@tensorflow/tfjs';", scope: { tf } };
  const cases = Object.values({
    ...creationCases,
    ...elementwiseCases,
    ...layoutCases,
    ...indexingCases,
    ...visionCases,
    ...numericCases,
  });
  const drawn = cases.flatMap(([build]) =>
    Array.isArray(build) ? build : fc.sample(drawing(build), { seed: SEED, numRuns: 6 * SCALE }),
  );
  const uses = once(async () => {
    const own = library('tfjs');
    const functions = pathsIn(own.modules['@tensorflow/tfjs-core'] as Table, 'tf.').filter(
      (path) =>
        !/util\.|env$|engine|backend|clipByValue|signal\.|train\.|Optimizer|enable|Backend|[dD]eprecation|time|profile|nextFrame/.test(
          path,
        ),
    );
    const all = await usesOf(subject, functions, own, ['tf.ones([2, 2])']);
    for (const marked of drawn) {
      const operands: string[] = [];
      const code = marked.replace(/[⟨⟩]/g, '').replace(/⟦(.*?)⟧/g, (_, operand) => `t${operands.push(operand) - 1}`);
      const use = { code, operands };
      if (
        operands.length > 0 &&
        !code.startsWith('tf.tensor') &&
        !(await errorOf(subject, `${declared(use)} await (${code});`))
      )
        all.push(use);
    }
    return all;
  });

  it('throws on the operands that it is said to borrow', async () =>
    expect(await expectTrueErrors(subject, (await uses()).flatMap(afterDispose))).toBeGreaterThan(0.85));

  it('shares no data where an op is said to compute anew', async () => {
    const bodies = (await uses()).map(
      (use) => `${declared(use)} const r = await (${use.code}); t0.dispose(); tf.clone(t0);`,
    );
    expect(await expectTrueErrors(subject, bodies)).toBeGreaterThan(0.1);
  });

  it('leaks what is said to be lost', async () => {
    const bodies = (await uses()).flatMap((use) =>
      ['r', namesIn(use), ['r', ...namesIn(use)]].map(
        (freed) => `${declared(use)} const r = await (${use.code}); tf.dispose([${freed}]);`,
      ),
    );
    const findings = findingsIn(subject, bodies);
    const alarms: string[] = [];
    let [leaking, found] = [0, 0];
    for (const [index, body] of bodies.entries()) {
      const before = tf.memory().numTensors;
      await errorOf(subject, body);
      const lost = tf.memory().numTensors - before;
      const claimed = Number(/(\d+) tensors? leak/.exec(findings[index][0]?.message ?? '')?.[1] ?? 0);
      if (claimed > lost) alarms.push(`${body} loses ${lost}, not ${claimed}`);
      leaking += Number(lost > 0);
      found += Number(claimed > 0);
    }
    expect(alarms, alarms.join('\n')).toHaveLength(0);
    expect(found / leaking).toBeGreaterThan(0.85);
  });
});

describe('jax-js', () => {
  const own = library('jax-js');
  const functions = pathsIn(own.modules['@jax-js/jax'] as Table, '')
    .map((path) => path.replace(/^numpy\./, 'np.'))
    .filter((path) => path.includes('.') && !path.endsWith('space'));
  const uses = once(() =>
    usesOf(jax, functions, own, [
      'np.ones([2, 2])',
      'np.ones([1], { dtype: np.int32 })',
      ...(SCALE > 1 ? ['np.ones([])', 'np.ones([2])', 'np.ones([2], { dtype: np.bool })'] : []),
      'random.key(1)',
    ]),
  );

  it('consumes the operands that it is said to', async () => {
    const bodies = (await uses()).flatMap((use) =>
      namesIn(use).map((name) => `${declared(use)} await (${use.code}); ${name}.dispose();`),
    );
    expect(await expectTrueErrors(jax, bodies)).toBeGreaterThan(0.75);
  });

  it('throws on an operand that is gone', async () =>
    expect(await expectTrueErrors(jax, (await uses()).flatMap(afterDispose))).toBeGreaterThan(0.75));

  it('gives arrays with the references that they are said to have', async () => {
    const bodies = (await uses()).map(
      (use) => `${declared(use)} t0.ref; const r = await (${use.code}); r.dispose(); r.dispose();`,
    );
    expect(await expectTrueErrors(jax, bodies)).toBeGreaterThan(0.4);
  });
});

it.each([
  [
    'runtime',
    { imports: `import { ${Object.keys(runtime)} } from 'eslint-plugin-tensor/runtime';`, scope: { ...runtime } },
    'Tensor.ones([2, 2])',
    '',
  ],
  ['transformers', transformers, "new hf.Tensor('float32', [1, 2, 3, 4], [2, 2])", 'hf.'],
  [
    'onnxruntime',
    { imports: "import * as ort from 'onnxruntime-common';", scope: { ort } },
    "new ort.Tensor('float32', [1, 2, 3, 4], [2, 2])",
    'ort.',
  ],
])('%s throws on the operands that it is said to borrow', async (id, subject, maker, prefix) => {
  const own = library(id);
  const functions = pathsIn(Object.values(own.modules)[0] as Table, prefix).filter(
    (path) => !/^(ort\.|hf\.)?(Auto|Inference|Raw|pipeline|load)|dot$|fromImage|_pretrained/.test(path),
  );
  const uses = await usesOf(subject, functions, own, [maker]);
  expect(await expectTrueErrors(subject, uses.flatMap(afterDispose))).toBeGreaterThan(0.6);
});
