// Random programs that need repairs, in as many spellings as people use.
import fc from 'fast-check';

type Spell = (code: string) => string;

interface Dialect {
  esm: string;
  commonJs: string;
  tensorType: string;
  matrix: string;
  vector: string;
  read: Spell;
  /** Expressions over the matrix `A` and the vector `B` that run, but have a fix under the strict preset. */
  working: string[];
  /** Those that throw or give junk. */
  broken: string[];
  /** Expressions that demand something of the parameter `A`. */
  bodies: string[];
}

const DIALECTS: Dialect[] = [
  {
    esm: "import { Tensor } from 'eslint-plugin-tensor/runtime';",
    commonJs: "const { Tensor } = require('eslint-plugin-tensor/runtime');",
    tensorType: 'Tensor<2>',
    matrix: 'Tensor.from([[1, 2, 3], [4, 5, 6]])',
    vector: 'Tensor.from([1, 2, 3])',
    read: (code) => `await (${code}).toArray()`,
    working: [
      'Tensor.fromVec(note([1, 2, 3, 4]), [note(2), 2])',
      'Tensor.fromSlice(/* data */ [1, 2, 3, 4], // shape\n[2, 2],)',
      "Tensor.fromVec([1, 2], [note(1), 2], { dtype: 'int32' })",
      'Tensor.fromVec([1, 2], [note(1), 2], note({}))',
      'A.div(await A.max().toScalar())',
    ],
    broken: [
      'A.add(B)',
      'B.mul(A)',
      'A.matmul(B)',
      'A.mul(A.greater(2))',
      '(A + B).relu()',
      '(1 - A).relu()',
      '(-A).relu()',
      'A.transpose().div(B)',
    ],
    bodies: ['A.matmul(Tensor.ones([3, 2]))', 'A.add(Tensor.ones([1, 3]))', 'A.relu()'],
  },
  {
    esm: "import * as tf from '@tensorflow/tfjs';",
    commonJs: "const tf = require('@tensorflow/tfjs');",
    tensorType: 'tf.Tensor',
    matrix: 'tf.tensor2d([[1, 2, 3], [4, 5, 6]])',
    vector: 'tf.tensor1d([1, 2, 3])',
    read: (code) => `(${code}).arraySync()`,
    working: [
      'tf.tidy(() => A.add(B))',
      'tf.tidy(() => tf.mul(B, /* by */ A))',
      'tf.tidy(() => tf.ones([2, 4, 2]).matMul(A))',
      'A.sub([1, 2, 3])',
      'A.sub(B)',
      'A.sum(1, true).sub(A.sum(1))',
    ],
    broken: ['(A * // times\nB).relu()', 'tf.relu(2 / A)', 'A.matMul(A)', '(A > B).toFloat()', 'A.transpose().div(B)'],
    bodies: ['A.matMul(tf.ones([3, 2]))', 'tf.concat([A, tf.ones([1, 3])])', 'A.add(tf.ones([1, 1]))'],
  },
  {
    esm: "import { numpy as np } from '@jax-js/jax';",
    commonJs: "const { numpy: np } = require('@jax-js/jax');",
    tensorType: 'np.Array',
    matrix: 'np.array([[1, 2, 3], [4, 5, 6]])',
    vector: 'np.array([1, 2, 3])',
    read: (code) => `(${code}).js()`,
    working: [
      'A.add(B)',
      'np.multiply(B, A.ref).add(A)',
      'np.array(new Float32Array([1, 2, 3, 4]), { /* flat */ shape: [note(2), 2], dtype: np.float32 })',
    ],
    broken: ['(A * A).sum()', '(A - B).sum()'],
    bodies: ['np.concatenate([A, np.ones([1, 3])])', 'np.matmul(A, np.ones([3, 2]))'],
  },
];

const OPERANDS: Spell[] = [
  (name) => name,
  (name) => `(${name})`,
  (name) => `/* before */ ${name} /* after */`,
  (name) => `({ ${name} })?.${name}`,
  (name) => `[${name}][0]`,
  (name) => `(note(1), ${name})`,
  (name) => `(note(1) ? ${name} : ${name})`,
];
const TYPED_OPERANDS: Spell[] = [(name) => `${name}!`, (name) => `(${name} as typeof ${name})`];
/** Spellings that bind loosely, and so can stand only as a whole argument. */
const ARGUMENTS: Spell[] = [
  (name) => `${name} ?? ${name}`,
  (name) => `note(1) ? ${name} : ${name}`,
  (name) => `await ${name}`,
];

/** Ways to write a function of `x` and call it. `T` is its type annotation. */
const ENTRIES: ((body: string, argument: string) => string)[] = [
  (body, argument) => `(function forward(xT) { return ${body}; })(${argument})`,
  (body, argument) => `({ forward: (xT) => // arrow\n${body} }).forward(${argument})`,
  (body, argument) =>
    `await ({ async predict(xT) { // entry\n const y = ${body};\n return y; } }).predict(${argument})`,
  (body, argument) =>
    `new (class { forward(xT, assertShape = 0) {\n void assertShape;\n return ${body}; } })().forward(${argument})`,
  (body, argument) => `({ call({ x }DESTRUCTURED) {\n [x] = [x];\n return ${body}; } }).call({ x: ${argument} })`,
];

const PLACES: ((expression: string, read: Spell) => string)[] = [
  (expression, read) => `console.log(${read(expression)});`,
  (expression, read) => `const result = ${expression}; // kept\nconsole.log(${read('result')});`,
  (expression, read) => `const make = async () => (${expression});\nconsole.log(${read('await make()')});`,
  (expression, read) => `for (const step of [1, 2]) if (step > 1) console.log(${read(expression)});`,
];

function snippet(dialect: Dialect, typed: boolean, works: boolean) {
  const operand = fc.constantFrom(...OPERANDS, ...(typed ? TYPED_OPERANDS : []));
  const spelled = (templates: string[], matrixName: string, mayAwait: boolean) =>
    fc
      .tuple(fc.constantFrom(...templates), operand, operand, fc.option(fc.constantFrom(...ARGUMENTS)))
      .map(([template, a, b, loose]) => {
        const isLoose = loose && mayAwait && !(template.includes('=>') && loose('b').includes('await'));
        return template
          .replace(/\(B\)/g, isLoose ? `(${loose('b')})` : '(B)')
          .replace(/\bA\b/g, a(matrixName))
          .replace(/\bB\b/g, b('b'));
      });
  const entry = fc.tuple(fc.constantFrom(...ENTRIES), spelled(dialect.bodies, 'x', false)).map(([write, body]) =>
    write(body, 'a')
      .replace('xT', typed ? `x: ${dialect.tensorType}` : 'x')
      .replace('DESTRUCTURED', typed ? `: { x: ${dialect.tensorType} }` : ''),
  );
  const expression = works ? fc.oneof(spelled(dialect.working, 'a', true), entry) : spelled(dialect.broken, 'a', true);
  return fc
    .tuple(fc.constantFrom(...PLACES), expression)
    .map(
      ([place, code]) =>
        `async () => {\n  const a = ${dialect.matrix}, b = ${dialect.vector};\n  ${place(code, dialect.read)}\n},`,
    );
}

const style = fc.record({ semicolons: fc.boolean(), doubleQuotes: fc.boolean(), windows: fc.boolean() });

/** Programs of independent steps. Those that `work` run to the end, and log each value and each side effect. */
export function programs(works: boolean) {
  return fc
    .tuple(fc.constantFrom(...DIALECTS), fc.constantFrom('main.ts', 'main.js', 'main.cjs'))
    .chain(([dialect, fileName]) => {
      const typed = fileName.endsWith('.ts');
      return fc
        .tuple(fc.array(snippet(dialect, typed, works), { minLength: 1, maxLength: 4 }), style)
        .map(([steps, { semicolons, doubleQuotes, windows }]) => {
          let code = [
            fileName.endsWith('.cjs') ? dialect.commonJs : dialect.esm,
            `const note = ${typed ? '<T>(value: T)' : '(value)'} => (console.log(value), value);`,
            `const steps = [\n${steps.join('\n')}\n];`,
            `const main = async () => { for (const step of steps) await step(); };\n`,
          ].join('\n');
          if (!semicolons) code = code.replace(/;$/gm, '');
          if (doubleQuotes) code = code.replaceAll("'", '"');
          if (windows) code = `\uFEFF${code.replace(/^ +/gm, '\t').replaceAll('\n', '\r\n')}`;
          return { code, fileName };
        });
    });
}
