import { describe, expect, it } from 'vitest';
import { changedLines, expectReported, fixed, lint, run, suggested, TF } from '../support/lint.js';

const rules = { 'tensor/no-use-after-dispose': 'error' } as const;
const js = { fileName: 'main.js', rules };
const JAX = "import { grad, jit, jvp, nn, numpy as np, random, tree, valueAndGrad, vjp, vmap } from '@jax-js/jax';\n";
const RUNTIME = "import { keep, scope, Tensor } from 'eslint-plugin-tensor/runtime';\n";
const MODEL = `const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [2] })] });`;
const GONE = /disposed|reading 'backend'|freed, please use/;

/** Each program is reported exactly if it throws on the real library. */
function agree(imports: string, programs: Record<string, string>, fileName = 'main.js') {
  it.each(Object.entries(programs))('%s', async (_, body) => {
    const code = imports + body;
    const isReported = expectReported(code, { rules, fileName }).length > 0;
    if (isReported) await expect(run(code)).rejects.toThrow(GONE);
    else await run(code);
  });
}

describe('TensorFlow.js', () => {
  const X = 'const x = tf.ones([2]);\n';
  agree(TF, {
    'a method after dispose': `${X}x.dispose();\nx.add(1); // reported`,
    'an argument after dispose': `${X}tf.dispose({ all: [x] });\ntf.concat([x, x]); // reported`,
    'another name': `${X}const box = { x };\nbox.x.dispose();\nx.print(); // reported`,
    'its shape, and a second dispose': `${X}x.dispose();\nconsole.log(x.shape, x.size, tf.zerosLike(x));\nx.dispose();`,
    'an argument whose data a view shares': `${X}const view = x.reshape([1, 2]);\nx.dispose();\ntf.add(x, view);`,
    'an argument whose data a variable shares': `${X}tf.variable(x);\nx.dispose();\ntf.add(x, 1);`,
    'an argument whose view is gone too': `${X}const view = x.clone();\ntf.dispose([x, view]);\ntf.add(x, 1); // reported`,
    'a method whose data a view shares': `${X}x.clone();\nx.dispose();\nx.add(1); // reported`,
    'the second argument of dispose': `${X}tf.dispose(tf.ones([1]), x);\nx.print();`,
    'a test of isDisposed': `${X}x.dispose();\nif (!x.isDisposed) x.print();`,
    'a dispose on one path': `${X}if (Date.now() < 0) x.dispose();\nx.add(1);`,
    'a dispose on both paths': `${X}if (Date.now() < 0) x.dispose();\nelse tf.dispose(x);\nx.add(1); // reported`,
    'one of two tensors': `${X}const y = tf.ones([2]);\n(Date.now() < 0 ? x : y).dispose();\nx.add(1);`,
    'whichever was disposed': `${X}const y = Date.now() < 0 ? x : tf.ones([2]);\ny.dispose();\ny.add(1); // reported`,
    'a name that may be empty': `${X}const y = Date.now() < 0 ? x : null;\ny?.dispose();\ntf.dispose(y);\nx.add(1);`,
    'a variable that is filled again': `let x = tf.ones([2]);\nfor (let i = 0; i < 50; i++) {\nconst next = x.add(1);\nx.dispose();\nx = next;\n}\nx.print();`,
    'the next iteration': `${X}for (let i = 0; i < 50; i++) {\nx.add(i); // reported\nx.dispose();\n}`,
    'a dispose in the last iteration': `${X}for (let i = 0; i < 50; i++) {\nx.add(i);\nif (i === 49) x.dispose();\n}`,
    'a helper that is handed it': `${X}function show(t) {\nt.print();\n}\nx.dispose();\nshow(x); // reported`,
    'a helper that tests a flag': `${X}const state = JSON.parse('{"open": false}');\nfunction show() {\nif (state.open) x.print();\n}\nx.dispose();\nshow();`,
    'a method after that of dispose': `class Net {\nw = tf.ones([2]);\nrun() {\nreturn this.w.add(1); // reported\n}\ndispose() {\nthis.w.dispose();\n}\n}\nconst net = new Net();\nnet.dispose();\nnet.run();`,
    'an async helper that is not waited for': `${X}async function free() {\nawait null;\nx.dispose();\n}\nfree();\nx.add(1);`,
    'a helper that reads it too late': `${X}async function show(t) {\nawait null;\nt.print(); // reported\n}\nconst shown = show(x);\nx.dispose();\nawait shown;`,
    'a helper that reads it in time': `${X}async function show(t) {\nawait t.data();\n}\nconst shown = show(x);\nx.dispose();\nawait shown;`,
    'a helper that is waited for first': `${X}async function show(t) {\nawait null;\nt.print();\n}\nconst shown = show(x);\nawait shown;\nx.dispose();`,
    'a helper that is called off': `${X}let isOff = false;\nasync function show(t) {\nawait null;\nif (!isOff) t.print();\n}\nconst shown = show(x);\nisOff = true;\nx.dispose();\nawait shown;`,
    'a callback of then': `${X}const shown = x.data().then(() => x.print()); // reported\nx.dispose();\nawait shown;`,
    'a callback of then that finds another tensor': `let x = tf.ones([2]);\nconst shown = x.data().then(() => x.print());\nx.dispose();\nx = tf.ones([2]);\nawait shown;`,
    'a fit that is not waited for': `${MODEL}\nmodel.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });\nconst xs = tf.ones([1, 2]);\nconst done = model.fit(xs, tf.ones([1, 1])).then(() => {}); // reported\nxs.dispose();\nawait done;`,
    'a finally': `function make() {\n${X}try {\nreturn x;\n} finally {\nx.dispose();\n}\n}\nmake().print(); // reported`,
    'a variable that tidy fills': `let x;\ntf.tidy(() => {\nx = tf.ones([2]);\n});\nx.print(); // reported`,
    'a variable that tidy fills and returns': `let x;\ntf.tidy(() => (x = tf.ones([2])));\nx.add(1);`,
    'what tidy keeps': `let x;\ntf.tidy(() => {\nx = tf.keep(tf.ones([2]));\n});\nx.add(1);`,
    'a list that tidy fills': `const all = [];\nfor (const v of [1, 2]) tf.tidy(() => void all.push(tf.scalar(v)));\ntf.stack(all); // reported`,
    'a long list that tidy fills': `const all = [];\nfor (let i = 0; i < 900; i++) tf.tidy(() => void all.push(tf.scalar(i)));\ntf.stack(all); // reported`,
    'a Map that tidy returns': `const all = tf.tidy(() => new Map([['x', tf.ones([2])]]));\nall.get('x').print(); // reported`,
    'a closure that tidy returns': `const show = tf.tidy(() => {\n${X}return () => x.print(); // reported\n});\nshow();`,
    'a private field that tidy returns': `class Box {\n#x = tf.ones([2]);\nshow() {\nthis.#x.print(); // reported\n}\n}\ntf.tidy(() => new Box()).show();`,
    'the result of an inner tidy': `let x;\ntf.tidy(() => {\nx = tf.tidy(() => tf.ones([2]));\nx.add(1);\n});\nx.add(1); // reported`,
    'a variable that is made in tidy': `let w;\ntf.tidy(() => {\nw = tf.variable(tf.ones([2]));\n});\nw.add(1);`,
    'a cache that tidy fills': `let cache;\nconst get = () => (cache ??= tf.ones([2]));\nfor (const n of [1, 2]) tf.tidy(() => get().mul(n)); // reported`,
    'an await in tidy': `await tf.tidy(async () => {\n${X}await x.data();\nx.print(); // reported\n});`,
    'what is made after an await in tidy': `const y = await tf.tidy(async () => {\nawait null;\nreturn tf.ones([2]);\n});\ny.add(1);`,
    'what an async tidy returns': `const y = await tf.tidy(async () => tf.ones([2]));\ny.add(1); // reported`,
    endScope: `tf.engine().startScope();\n${X}const y = x.add(1);\ntf.engine().endScope(y);\ny.add(1);\nx.add(1); // reported`,
    'the weights of a model that is gone': `${MODEL}\nconst [kernel] = model.getWeights();\nmodel.dispose();\nkernel.print(); // reported`,
    'a model that is gone': `${MODEL}\nmodel.dispose();\nmodel.predict(tf.ones([1, 2])); // reported`,
    'the input of a model': `${MODEL}\nconst x = tf.ones([1, 2]);\nx.dispose();\nmodel.predict(x); // reported`,
    'a throw that is expected': `${X}x.dispose();\nlet isGone = false;\ntry {\nx.print();\n} catch {\nisGone = true;\n}`,
  });

  it('is followed in a function that nothing calls', () =>
    void expectReported(`${TF}export function f(x: tf.Tensor) {\nx.dispose();\nreturn x.sum(); // reported\n}`, {
      rules,
    }));

  it.each([
    'let x;\ntf.tidy(() => void (x = tf.ones([2])));\nx.print(); // reported',
    'const free = (t) => t.dispose();\nconst x = tf.ones([2]);\nfree(x);\nx.print(); // reported',
    'const x = tf.ones([2]);\nfor (const n of list) {\nx.add(n); // reported\nx.dispose();\n}',
    'const x = tf.ones([2]);\nx.data().then(() => x.print()); // reported\nx.dispose();',
  ])('is followed in a function that nothing calls: %j', (body) => {
    expectReported(`${TF}export function f(list) {\n${body}\n}`, js);
  });

  it('leaves a field that other code may fill again', () =>
    void expectReported(
      `${TF}import { refill } from 'store';\nexport function f(state: { x: tf.Tensor }) {\nstate.x.dispose();\nrefill();\nreturn state.x.sum();\n}`,
      { rules },
    ));

  it.each([
    ['setInterval(run, 9);', ' // reported'],
    ["document.body.addEventListener('click', run);", ''],
  ])('follows a constant into the next run of %s', (start, mark) => {
    expectReported(
      `${TF}const gain = tf.scalar(2);\nfunction run() {\nconst x = tf.mul(3, gain);${mark}\ntf.dispose([x, gain]);\n}\n${start}`,
      js,
    );
  });

  it('leaves a variable that another timer fills again', () =>
    void expectReported(
      `${TF}let x = tf.ones([2]);\nsetInterval(() => (x = tf.ones([2])), 9);\nsetInterval(() => {\nx.print();\nx.dispose();\n}, 9);`,
      js,
    ));

  it('names the line that freed it', () => {
    const [{ message, underlined }] = lint(`${TF}${X}x.dispose();\nx.add(1);`, js);
    expect([underlined, message]).toEqual(['x', 'x is used after it was disposed (line 3), so add throws.']);
  });

  it('suggests keep', () =>
    expect(suggested(`${TF}let x;\ntf.tidy(() => {\nx = tf.ones([2]);\n});\nx.print();`, js)).toEqual([
      'x = tf.keep(tf.ones([2]));',
    ]));
});

describe('jax-js', () => {
  const X = 'const x = np.array([1, 2]);\n';
  const moved = {
    'a second use': `${X}x.add(1);\nx.mul(2); // reported`,
    'both operands': `${X}x.mul(x); // reported`,
    'a receiver that its argument consumes': `${X}x.add(x.mul(2)); // reported`,
    'a reference that comes too late': `${X}x.mul(2).add(x.ref); // reported`,
    'a third use': `${X}x.mul(x.ref);\nx.js(); // reported`,
    'a read': `${X}console.log(x.js());\nx.sum(); // reported`,
    'a read that is waited for': `${X}await x.data();\nx.sum(); // reported`,
    'an item of a list': `${X}np.stack([x, np.ones([2])]);\nx.sum(); // reported`,
    'a destructuring': `${X}const [a, b] = x;\nx.sum(); // reported`,
    'a helper': `${X}const total = (v) => v.sum().item();\ntotal(x);\ntotal(x); // reported`,
    'a loop': `${X}for (let i = 0; i < 99; i++) np.sin(x); // reported`,
    'a list callback': `${X}[1, 2].map((v) => x.mul(v)); // reported`,
    'the argument of jit': `${X}jit((a, unused) => a.sum())(np.ones([2]), x);\nx.sum(); // reported`,
    'the argument of grad': `${X}grad((a) => a.sum())(x);\nx.sum(); // reported`,
    'the inside of jit': `jit((a) => a.mul(a))(np.ones([2])); // reported`,
    'the inside of grad': `valueAndGrad(({ w }) => w.mul(w).sum())({ w: np.ones([2]) }); // reported`,
    'the inside of vmap': `vmap((a) => a.mul(a))(np.ones([2, 2])); // reported`,
    'the inside of jvp': `jvp((a) => a.mul(a), [np.ones([2])], [np.ones([2])]); // reported`,
    'the inside of vjp': `${X}vjp((a) => a.mul(a), [x.ref]); // reported`,
    'a capture of grad': `${X}const slope = grad((w) => w.mul(x).sum()); // reported\nslope(np.ones([2]));\nslope(np.ones([2]));`,
    'the result of astype': `const x = np.array([1, 2]).astype(np.int32);\nx.sum();\nx.sum(); // reported`,
    'whichever array it is': `let x = np.ones([2]);\nif (Date.now() < 0) x = x.add(1);\nx.sum();\nx.sum(); // reported`,
  };

  agree(JAX, {
    ...moved,
    'a second dispose': `${X}x.dispose();\nx.dispose(); // reported`,
    'a tree that is freed': `${X}tree.dispose({ x });\nx.sum(); // reported`,
    'a tree that is mapped': `const p = { w: np.ones([2]) };\ntree.map((w) => w.mul(2), p);\np.w.sum(); // reported`,
    'a tree that grad consumes': `const p = { w: np.ones([2]) };\nconst g = grad(({ w }) => w.sum())(p);\ntree.map((w, d) => w.sub(d), p, g); // reported`,
    'a key': `const key = random.key(1);\nrandom.normal(key, [2]);\nrandom.uniform(key, [2]); // reported`,
    'references, on either operand': `${X}x.ref.mul(x.ref);\nx.mul(x.ref);`,
    'what works after a move': `${X}x.sum();\nconsole.log(x.shape, x.ndim, x.dtype, np.shape(x), x.toString());`,
    'a reference under another name': `${X}const y = x.ref;\nx.sum();\ny.sum();`,
    'a reference to whichever it is': `${X}const y = Date.now() > 0 ? x : np.ones([2]);\ny.ref.ref.sum();\nx.sum();\nx.sum();`,
    'a reference that unknown code adds': `${X}Reflect.get(x, 'ref');\nx.sum();\nx.sum();`,
    'references from a loop': `${X}const all = [];\nfor (let i = 0; i < Date.now() % 1 + 3; i++) all.push(x.ref);\nx.sum();\nx.sum();\nx.sum();`,
    'a tree with references': `const p = [np.ones([2])];\ntree.map((w) => w.mul(2), tree.ref(p));\ntree.leaves(p)[0].sum();`,
    'a capture of jit': `${X}const f = jit((a) => a.mul(x));\nf(np.ones([2]));\nf(np.ones([2]));`,
    'an argument that grad leaves alone': `${X}grad((a, unused) => a.sum())(np.ones([2]), x);\nx.sum();`,
    'an argument of vmap with references to spare': `${X}vmap((a) => a.mul(a))(x.ref);`,
    'arguments of jvp with references to spare': `${X}jvp((a) => a.mul(a), [x.ref], [np.ones([2]).ref]);`,
    'an op that gives its operand back': `${X}x.astype(np.float32);\nx.sum();`,
    'a use on one path': `${X}if (Date.now() < 0) x.sum();\nx.sum();`,
    'a parameter with references to spare': `const square = (a) => a.mul(a);\n${X}square(x.ref);`,
  });

  it.each(Object.entries(moved))('gets a .ref for %s', async (_, body) => {
    const output = fixed(JAX + body, js);
    expect(lint(output, js)).toEqual([]);
    await run(output);
  });

  it('follows a constant into the next frame', () => {
    const program = (use: string) => `${JAX}${X}function draw() {\n${use}\nrequestAnimationFrame(draw);\n}`;
    expectReported(program('np.sin(x).js(); // reported'), js);
    expectReported(program('np.sin(x.ref).js();'), js);
    expectReported(`${program('slow(np.ones([2]));')}\nconst slow = jit((a) => a.mul(x));`, js);
    expectReported(`${program('np.sin(x).js();')}\nsetInterval(() => x.ref, 1);`, js);
  });

  it('puts the .ref on the call of a helper, and not inside it', () => {
    const code = `${JAX}${X}const total = (v) => v.sum().item();\ntotal(x);\nx.js();`;
    expect(changedLines(code, fixed(code, js))).toEqual(['total(x.ref);']);
  });

  it('only suggests a .ref for a key, or for what may be a number', () => {
    expect(
      suggested(`${JAX}const key = random.key(1);\nrandom.normal(key, [2]);\nrandom.uniform(key, [2]);`, js),
    ).toEqual(['random.normal(key.ref, [2]);']);
    const twice = `${JAX}export const twice = (a) => np.add(np.sin(a), a);\ntwice(np.ones([2]));`;
    expect(suggested(twice, js)).toEqual(['export const twice = (a) => np.add(np.sin(a.ref), a);']);
  });
});

describe('the runtime', () => {
  const X = 'Tensor.from([1, 2])';
  agree(
    RUNTIME,
    {
      'an op after dispose': `const x = ${X};\nconst view = x.unsqueeze();\nx.dispose();\nview.sum();\nconsole.log(x.shape);\n${X}.add(x); // reported`,
      'the end of a scope': `let x, y;\nscope(() => {\nx = ${X};\ny = keep(${X});\n});\ny.sum();\nx.sum(); // reported`,
      'a Map that a scope returns': `scope(() => new Map([['x', ${X}]])).get('x')!.sum();`,
      'a Set that a scope returns': `let x;\nscope(() => new Set([(x = ${X})]));\nx.sum();`,
      'a function with using': `function make() {\nusing x = ${X};\nreturn x;\n}\nmake().sum(); // reported`,
      'a block with using': `let y;\n{\nusing x = ${X};\ny = x;\ny.sum();\n}\ny.sum(); // reported`,
    },
    'main.ts',
  );
});
