import { describe, expect, it } from 'vitest';
import { changedLines, expectReported, fixed, lint, suggested, TF, typeErrors } from '../support/lint.js';

const rules = { 'tensor/no-tensor-leak': 'warn' } as const;
const js = { fileName: 'main.js', rules };
const MODEL = `const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [2] })] });`;
const LEAK = `tf.ones([2]).print(); // reported`;
const LOSS = `tf.ones([2]).print();`;
const inLoop = (body: string) => `function step(n) {\n${body}\n}\nfor (let i = 0; i < 20; i++) step(i);`;
const inAsyncLoop = (body: string) =>
  `async function step(n) {\n${body}\n}\nfor (let i = 0; i < 20; i++) await step(i);`;
const each = (programs: Record<string, string>) =>
  it.each(Object.entries(programs))('%s', (_, code) => void expectReported(TF + code, js));

describe('a tensor is lost', () =>
  each({
    'when it is never disposed': inLoop(`const x = tf.ones([2]); // reported\nconsole.log(x.dataSync());`),
    'in the middle of a chain': inLoop(
      `const x = tf.ones([2]);\nconst y = x.add(1).mul(2); // reported\ntf.dispose([x, y]);`,
    ),
    'as an operand': inLoop(`const x = tf.ones([2]);\nx.mul(tf.scalar(n)).dispose(); // reported\nx.dispose();`),
    'when a cast changes nothing': inLoop(`const x = tf.ones([2]); // reported\nx.toFloat().dispose();`),
    'as the result of tidy': inLoop(`const x = tf.tidy(() => tf.ones([2]).add(1)); // reported\nx.print();`),
    'as one of the results of tidy': inLoop(
      `const { a, b } = tf.tidy(() => ({ a: tf.ones([2]), b: tf.ones([3]) })); // reported\na.dispose();`,
    ),
    'as whichever tensor tidy returns': inLoop(
      `tf.tidy(() => (Math.random() < 0.5 ? tf.ones([2]) : tf.ones([3]))); // reported`,
    ),
    'when it is kept': inLoop(`tf.tidy(() => {\ntf.keep(tf.ones([2])); // reported\n});`),
    'as a part of a result': inLoop(
      `const x = tf.ones([2]);\nconst { mean } = tf.moments(x); // reported\ntf.dispose([x, mean]);`,
    ),
    'as a piece of a split': inLoop(
      `const x = tf.ones([2]);\nconst [a] = tf.split(x, 2); // reported\ntf.dispose([x, a]);`,
    ),
    'in a list that is dropped': inLoop(
      `const rows = [1, 2].map((v) => tf.scalar(v)); // reported\ntf.stack(rows).dispose();`,
    ),
    'in a Map, which dispose does not walk': inLoop(
      `const all = new Map();\nall.set('a', tf.ones([2])); // reported\ntf.dispose(all);`,
    ),
    'as the second argument of dispose': inLoop(
      `const a = tf.ones([2]);\nconst b = tf.ones([2]); // reported\ntf.dispose(a, b);`,
    ),
    'at an early return': inLoop(`const x = tf.ones([2]); // reported\nif (Math.random() < 0.5) return;\nx.dispose();`),
    'on the path that does not return early': inLoop(
      `const x = tf.ones([2]); // reported\nif (Math.random() < 0.5) {\nx.dispose();\nreturn;\n}\nx.print();`,
    ),
    'at a continue': `for (const v of globalThis.list) {\nconst x = tf.scalar(v); // reported\nif (v < 0) continue;\nx.dispose();\n}`,
    'on one branch': inLoop(`if (Math.random() < 0.5) {\n${LEAK}\n}`),
    'in a try': inLoop(`try {\n${LEAK}\n} catch (error) {\nconsole.error(error);\n}`),
    'when a variable is assigned again': `let x = tf.ones([2]);\nwhile (Math.random() < 0.9) x = x.add(1); // reported\nx.dispose();`,
    'when a field is assigned again': `class Motion {
      last = null;
      update(v) {
        const before = this.last;
        if (before) tf.tidy(() => before.add(v).print());
        this.last = tf.scalar(v); // reported
      }
    }
    const motion = new Motion();
    for (let t = 0; t < 5; t++) motion.update(t);`,
    'when the next frame replaces it': `let previous;
    setInterval(() => {
      const frame = tf.ones([2]); // reported
      if (previous) tf.tidy(() => frame.sub(previous).print());
      previous = frame;
    }, 10);`,
    'with the object that holds it': `class Box {\nconstructor() {\nthis.x = tf.ones([2]);\n}\n}\n${inLoop(`const box = new Box(); // reported\nbox.x.print();`)}`,
    'by the caller of a helper': `const make = () => tf.ones([2]);\n${inLoop(`const x = make(); // reported\nx.print();`)}`,
    'as the output of a model': `${MODEL}\n${inLoop(`const x = tf.ones([1, 2]);\nmodel.predict(x).print(); // reported\nx.dispose();`)}`,
    'as the output of a model that is not known': `const model = await tf.loadGraphModel(globalThis.url);
    ${inAsyncLoop(`const x = tf.ones([1, 2]);\nconst y = await model.executeAsync(x); // reported\nx.dispose();\nawait y.data();`)}`,
    'as the cost of minimize': `const w = tf.variable(tf.scalar(1));\nconst sgd = tf.train.sgd(1);\n${inLoop(`sgd.minimize(() => w.square(), true).print(); // reported`)}`,
    'as a gradient': `const slope = tf.grad((x) => x.square());\nconst x = tf.scalar(1);\n${inLoop(`slope(x).print(); // reported`)}`,
    'as the value of a variable': `const w = tf.variable(tf.scalar(1));\n${inLoop(`w.assign(w.add(1)); // reported`)}`,
    'after an await in tidy': inAsyncLoop(`await tf.tidy(async () => {\nawait tf.nextFrame();\n${LEAK}\n});`),
    'in a callback of then': inLoop(`Promise.resolve(n).then(() => {\n${LEAK}\n});`),
    'after endScope': inLoop(`tf.engine().startScope();\ntf.ones([2]);\ntf.engine().endScope();\n${LEAK}`),
    'by a pretrained model, which only borrows': `import * as mobilenet from '@tensorflow-models/mobilenet';
    const net = await mobilenet.load();
    ${inAsyncLoop(`const image = tf.ones([9, 9, 3]); // reported\nconsole.log(await net.classify(image));`)}`,
  }));

describe('a tensor is not lost', () =>
  each({
    'in a scope': `const loud = () => tf.ones([2]).add(1).print();\n${inLoop('tf.tidy(loud);')}`,
    'in a function that only has the name of a callback': `function onFrame() {\n${LOSS}\n}\nsetInterval(() => tf.tidy(() => onFrame()), 9);`,
    'in a scope that is opened by hand': inAsyncLoop(
      `tf.engine().startScope();\nawait tf.ones([2]).data();\ntf.engine().endScope();`,
    ),
    'while a scope may be open': `export const start = () => tf.engine().startScope();\nexport const stop = () => tf.engine().endScope();\n${inLoop(LOSS)}`,
    'in the function of minimize': `const w = tf.variable(tf.scalar(1));\nconst sgd = tf.train.sgd(1);\n${inLoop(`sgd.minimize(() => w.square().add(1));`)}`,
    'in a function that a constant differentiates': `const slope = tf.grad((x) => x.square().add(1));\nconst x = tf.scalar(1);\nsetInterval(() => slope(x).dispose(), 9);`,
    'in the loss of a model': `${MODEL}\nmodel.compile({ optimizer: 'sgd', loss: (a, b) => a.sub(b).abs().mean() });
    const [xs, ys] = [tf.ones([1, 2]), tf.ones([1, 1])];\n${inAsyncLoop('await model.fit(xs, ys);')}`,
    'that unknown code gets': `import { show } from 'viewer';\n${inLoop('show(tf.ones([2]));\nshow({ list: [tf.ones([2])] });')}`,
    'that is stored': `const all = [];\nconst set = new Set();\n${inLoop('all.push(tf.ones([2]));\nset.add(tf.ones([2]));\nglobalThis.view.x = tf.ones([2]);')}`,
    'that is freed later': inLoop(`const x = tf.ones([2]);\nsetTimeout(() => x.dispose(), 9);`),
    'that a function in an object frees later': inLoop(
      `const x = tf.ones([2]);\nconst owner = { free: () => x.dispose() };\nsetTimeout(() => owner.free(), 9);`,
    ),
    'that an object with bound methods frees': `class View {\nconstructor() {\nthis.x = tf.ones([2]);\nthis.show = this.show.bind(this);\nthis.free = this.free.bind(this);\n}\nshow() {}\nfree() {\nthis.x.dispose();\n}\n}\n${inLoop('setTimeout(new View().free, 9);')}`,
    'that each iteration frees later': `for (const n of [1, 2, 3]) {\nconst x = tf.ones([n]);\nsetTimeout(() => x.dispose(), 9);\n}`,
    'that a function which is scheduled frees through another': inLoop(
      `const x = tf.ones([2]);\nconst free = () => x.dispose();\nsetTimeout(() => free(), 9);`,
    ),
    'that is freed when its values come': inLoop(
      `const x = tf.ones([2]);\nx.data().then(console.log).finally(() => x.dispose());`,
    ),
    'that an async function frees': `async function show(x) {\nawait x.data();\nx.dispose();\n}\n${inLoop('show(tf.ones([2]));')}`,
    'that a promise is resolved with': inAsyncLoop(
      `const x = await new Promise((resolve) => resolve(tf.ones([2])));\nx.dispose();`,
    ),
    'that a generator yields': `function* rows() {\nfor (let i = 0; i < 3; i++) yield tf.ones([2]);\n}\nfor (const row of rows()) row.dispose();`,
    'that is freed under the condition that made it': inLoop(
      `const wanted = Math.random() < 0.5;\nlet x;\nif (wanted) x = tf.ones([2]);\nif (!wanted) return;\nx.dispose();`,
    ),
    'that is freed if it is there': inLoop(`const x = Math.random() < 0.5 ? tf.ones([2]) : null;\nx?.dispose();`),
    'that is freed in finally': inLoop(
      `const x = tf.ones([2]);\ntry {\nif (Math.random() < 0.5) return;\nx.print();\n} finally {\nx.dispose();\n}`,
    ),
    'on a path that only an exception takes': inLoop(
      `const x = tf.ones([2]);\ntry {\nJSON.parse(n);\n} catch {\nreturn;\n}\nx.dispose();`,
    ),
    'in a list that is freed': inLoop(
      `const rows = globalThis.list.map((v) => tf.scalar(v));\nrows.forEach((row) => row.dispose());`,
    ),
    'in a list that is freed by its keys': inLoop(
      `const rows = [tf.ones([2]), tf.ones([2])];\nfor (const key in rows) rows[key].dispose();`,
    ),
    'in a list that is given to dispose one by one': inLoop(`[tf.ones([2]), tf.ones([2])].forEach(tf.dispose);`),
    'among gradients that are freed by name': `const w = tf.variable(tf.scalar(1));
    ${inLoop(`const { value, grads } = tf.variableGrads(() => w.square());\nvalue.dispose();\nObject.keys(grads).forEach((name) => grads[name].dispose());`)}`,
    'among outputs that are freed one by one': `const model = await tf.loadGraphModel(globalThis.url);\nconst x = tf.ones([1]);
    ${inAsyncLoop(`const [a, b] = await model.executeAsync(x);\ntf.dispose([a, b]);\nconst all = model.execute(x);\nall.forEach((one) => one.dispose());\nconst { c } = model.predict(x);\nc.dispose();`)}`,
    'that is freed before it is replaced': `let last;\nsetInterval(() => {\nlast?.dispose();\nlast = tf.ones([2]);\n}, 9);`,
    'that another handler may take': `let last;\nsetInterval(() => (last = tf.ones([2])), 9);\nsetInterval(() => last.dispose(), 9);`,
    'that is a weight': `${MODEL}\n${inLoop('model.getWeights()[0].print();')}`,
    'that the library gives back': `const x = tf.ones([2]);\n${inLoop("tf.ensureShape(x, [2]);\ntf.einsum('i->i', x);\ntf.tidy(() => x);")}`,
    'that is an element of a dataset': inAsyncLoop(`await tf.data.array([tf.ones([2])]).forEachAsync(console.log);`),
  }));

describe('a loss is reported where it repeats', () => {
  each({
    'in a list callback': `globalThis.list.forEach(() => {\n${LEAK}\n});`,
    'in an interval': `setInterval(() => {\n${LEAK}\n}, 9);`,
    'in a frame that asks for the next': `function draw() {\n${LEAK}\nrequestAnimationFrame(draw);\n}\ndraw();`,
    'in a timeout that a helper sets again': `function poll() {\n${LEAK}\nagain();\n}\nfunction again() {\nwindow.setTimeout(() => poll(), 9);\n}`,
    'in a bound method': `export class View {\ndraw() {\n${LEAK}\nrequestAnimationFrame(this.draw.bind(this));\n}\n}`,
    'in an async function that calls itself': `async function draw() {\n${LEAK}\nawait tf.nextFrame();\ndraw();\n}\ndraw();`,
    'in a listener': `document.body.addEventListener('click', () => {\n${LEAK}\n});`,
    'in a handler property': `self.onmessage = function () {\n${LEAK}\n};`,
    'in an image that a handler loads': `document.body.onchange = () => {\nconst image = new Image();\nimage.onload = () => {\n${LEAK}\n};\n};`,
    'in a route': `import express from 'express';\nexpress().post('/classify', async (request, response) => {\n${LEAK}\n});`,
    'in an effect': `import { useEffect } from 'react';\nexport function View({ n }) {\nuseEffect(() => {\n${LEAK}\n}, [n]);\n}`,
    'in a callback of fit': `export const options = {\ncallbacks: {\nonEpochEnd() {\n${LEAK}\n},\n},\n};`,
    'in a loop that a page starts': `window.addEventListener('load', async () => {\nwhile (true) {\n${LEAK}\nawait tf.nextFrame();\n}\n});`,
    'behind a flag that is cleared again': `let busy = false;\nsetInterval(() => {\nif (busy) return;\nbusy = true;\n${LEAK}\nbusy = false;\n}, 9);`,
    'behind a test of a model': `let model;\nexport const set = (m) => (model = m);\nsetInterval(() => {\nif (!model) return;\n${LEAK}\n}, 9);`,
  });

  it('in the handler of an element', () => {
    const code = `${TF}export function View() {\nconst run = () => {\n${LEAK}\n};\nreturn <button onClick={run} />;\n}`;
    expect(expectReported(code, { rules, fileName: 'main.tsx' })[0].message).toContain(
      'every click event (onClick, line 6)',
    );
  });

  it('by another file', () => {
    const files = { 'loop.js': `import { step } from './main.js';\nsetInterval(step, 9);` };
    const [{ message }] = expectReported(`${TF}export function step() {\n${LEAK}\n}`, { ...js, files });
    expect(message).toContain('1 tensor leaks on every tick (setInterval, loop.js:2).');
  });

  it('once for a function, with the count', () => {
    const code = `${TF}function draw() {\ntf.ones([2]).add(1);\ntf.ones([3]);\nrequestAnimationFrame(draw);\n}`;
    expect(lint(code, js)).toMatchObject([
      {
        underlined: 'tf.ones([2]).add(1)',
        message: expect.stringContaining('3 tensors leak on every frame (requestAnimationFrame, line 5).'),
      },
    ]);
  });
});

describe('a loss that happens once is left alone', () => {
  each({
    'at the top level': `${LOSS}\nfunction main() {\n${LOSS}\n}\nmain();`,
    'in a function whose callers are not known': `export function run(list) {\nfor (const item of list) ${LOSS}\n}`,
    'in a list that set-up fills': `const rows = [1, 2, 3].map((v) => tf.scalar(v));\ntf.stack(rows);`,
    'in a timeout': `setTimeout(() => {\n${LOSS}\n}, 9);`,
    'when the page loads': `window.onload = () => {\n${LOSS}\n};\ndocument.addEventListener('DOMContentLoaded', () => {\n${LOSS}\n});`,
    'in a listener that runs once': `document.addEventListener('click', () => {\n${LOSS}\n}, { once: true });`,
    'in an effect with no dependencies': `import { useEffect } from 'react';\nexport function View() {\nuseEffect(() => {\n${LOSS}\n}, []);\n}`,
    'behind a lazy initialisation': `let model;\nasync function load() {\nmodel = await tf.loadLayersModel('m');\n${LOSS}\n}
    setInterval(async () => {\nif (!model) await load();\n}, 9);`,
    'behind a flag': `let warm = false;\nsetInterval(() => {\nif (warm) return;\nwarm = true;\n${LOSS}\n}, 9);`,
    'behind a cache': `const sizes = new Map();\nself.onmessage = ({ data }) => {\nif (!sizes.has(data)) sizes.set(data, tf.ones([data]).size);\n};`,
    'in the first iteration': `for (let i = 0; i < globalThis.count; i++) if (i === 0) ${LOSS}`,
    'in the last iteration': `for (let i = 0; i < 3; i++) if (i === 2) ${LOSS}`,
    'before a loop is left': `while (true) {\nif (Math.random() < 0.5) continue;\n${LOSS}\nbreak;\n}`,
    'in a call that ends a loop': `function end() {\n${LOSS}\n}\nwhile (true) {\nif (Math.random() < 0.5) {\nend();\nbreak;\n}\n}`,
    'in a loop that runs once': `for (const n of [1]) ${LOSS}`,
  });

  it('in a test', () => expect(lint(TF + inLoop(LOSS), { rules, fileName: 'main.test.js' })).toEqual([]));
});

describe('the fix', () => {
  const changes = (body: string, options: object = js) => changedLines(TF + body, fixed(TF + body, options));

  it.each([
    ['const y = tf.ones([2]).add(1);\ny.print();', ['const y = tf.tidy(() => tf.ones([2]).add(1));', 'y.dispose();']],
    ['return tf.ones([2]).sum().dataSync()[0];', ['return tf.tidy(() => tf.ones([2]).sum().dataSync())[0];']],
    [
      'const x = tf.ones([2]);\nreturn x.dataSync();',
      ['const result = x.dataSync();', 'x.dispose();', 'return result;'],
    ],
    [
      'const x = tf.ones([2]);\nif (Math.random() < 0.5) return;\nx.dispose();',
      ['if (Math.random() < 0.5) { x.dispose(); return; }'],
    ],
    ['const a = tf.ones([2]);\nconst b = tf.ones([2]);\ntf.dispose(a, b);', ['tf.dispose([a, b]);']],
  ])('frees what %j loses', (body, expected) => expect(changes(inLoop(body))).toEqual(expected));

  it.each([
    [
      'const [sum] = await tf.ones([2]).sum().data();',
      ['const output = tf.tidy(() => tf.ones([2]).sum());', 'const [sum] = await output.data();', 'output.dispose();'],
    ],
    [
      'return (await tf.ones([2]).data())[0];',
      [
        'const output = tf.ones([2]);',
        'const result = (await output.data())[0];',
        'output.dispose();',
        'return result;',
      ],
    ],
  ])('names the tensor that %j reads', (body, expected) => expect(changes(inAsyncLoop(body))).toEqual(expected));

  it('frees a variable and a read in one return', () =>
    expect(changes(inAsyncLoop('const x = tf.ones([2]);\nreturn x.neg().data();'))).toEqual([
      'const output = x.neg();',
      'const result = output.data();',
      'output.dispose();',
      'x.dispose();',
      'return result;',
    ]));

  it('waits for a call that takes its time', () => {
    const body = `const xs = tf.ones([1, 2]);\nconst ys = tf.ones([1, 1]);\nawait model.fit(xs, ys);`;
    expect(changes(`${MODEL}\n${inAsyncLoop(body)}`)).toEqual(['tf.dispose([xs, ys]);']);
    expect(changes(`${MODEL}\n${inAsyncLoop(body.replace('await ', ''))}`)).toEqual([]);
  });

  it('leaves a tensor that a callback reads later', () =>
    expect(changes(inLoop('const x = tf.ones([2]);\nsetTimeout(() => x.print(), 9);'))).toEqual([]));

  it('is a suggestion where a helper may give a tensor that others have', () => {
    const code = `${TF}const shared = tf.ones([2]);\nconst get = (n) => (n < 0 ? shared : tf.ones([2]));
    function step(n) {\nconst x = get(n);\nx.print();\n}\nfor (const n of [1, 2, 3]) step(n);`;
    expect(suggested(code, js)).toEqual(['tf.dispose(x);']);
  });

  it('is a suggestion where the expression calls code that may keep a tensor', () => {
    const code = `${TF}import { gain } from 'mixer';\n${inLoop('tf.ones([2]).mul(gain()).add(1).dispose();')}`;
    expect(suggested(code, js)).toEqual(['tf.tidy(() => tf.ones([2]).mul(gain()).add(1)).dispose();']);
  });

  it('is a suggestion where the lost view keeps a disposed tensor working', () => {
    const body = 'const x = tf.ones([2]);\nconst view = x.clone();\nx.dispose();\ntf.add(x, 1).dispose();';
    expect(suggested(TF + inLoop(body), js)).toEqual(['view.dispose();']);
  });

  it('leaves a program that compiles', () => {
    const code = `${TF}export class View {
      scale: tf.Tensor | null = null;
      draw = () => {
        if (this.scale) tf.ones([2]).mul(this.scale).dispose();
        requestAnimationFrame(this.draw);
      };
    }
    declare function requestAnimationFrame(callback: () => void): void;`;
    expect(lint(code, { rules })).toHaveLength(1);
    expect(typeErrors(fixed(code, { rules }))).toEqual([]);
  });

  it('writes as the file does', () => {
    const code = `import * as tf from '@tensorflow/tfjs'\r\nsetInterval(() => {\r\n\tconst x = tf.ones([2]) // ones\r\n\tconsole.log(1)\r\n}, 9)\r\n`;
    expect(fixed(code, js)).toContain('\tconst x = tf.ones([2]) // ones\r\n\tx.dispose()\r\n\tconsole');
  });
});
