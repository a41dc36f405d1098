import { expect, it } from 'vitest';
import { analyseSource, expectProgram } from '../support/analyse.js';
import { beside, expectBeside } from './support.js';

const HEAD = "import fs from 'node:fs';\nimport * as tf from '@tensorflow/tfjs';\n";
const ROWS = JSON.stringify(Array.from({ length: 500 }, (_, index) => ({ pixels: [index, 0, 1], label: index % 2 })));

it('takes values and lengths from JSON that is imported, read or fetched', () => {
  expectBeside(
    { 'src/config.json': '\uFEFF{ "hidden": 16 }', 'rows.json': ROWS, 'public/labels.json': '["cat", "dog"]' },
    `${HEAD}import config from './config.json';
tf.zeros([config.hidden]); // shape: [16]
const rows = JSON.parse(fs.readFileSync('rows.json', 'utf8'));
tf.tensor(rows.map((row) => row.pixels)); // shape: [500, 3]
tf.tensor([].concat.apply([], rows.map((row) => row.pixels))); // shape: [1500]
const labels = await (await fetch('/labels.json')).json();
tf.zeros([labels.length]); // shape: [2]`,
  );
});

it.each(['a,b,c\n1,2,3\n4,5,6\n', '\uFEFFa,b,c\r\n1,2,3\r\n4,5,6\r\n', 'a;b;c\n"1;5";2;3\n4;5;6'])(
  'takes rows and columns from the CSV %j',
  (text) => {
    expectBeside(
      { 'table.csv': text },
      `${HEAD}import Papa from 'papaparse';
const text = fs.readFileSync('table.csv', 'utf8');
const { data } = Papa.parse(text, { header: true, skipEmptyLines: true });
tf.tensor(data.map((row) => Object.values(row).map(Number))); // shape: [2, 3]
tf.zeros([text.trim().split(/\\r?\\n/).slice(1).length]); // shape: [2]`,
    );
  },
);

it('gives the columns of a file to tf.data.csv', () => {
  expectBeside(
    { 'public/homes.csv': 'rooms,age,"price, net"\r\n3,10,200\r\n4,5,300\r\n' },
    `${HEAD}export async function train() {
  const rows = tf.data.csv('/homes.csv', { columnConfigs: { 'price, net': { isLabel: true } } });
  const count = (await rows.columnNames()).length;
  tf.zeros([count]); // shape: [3]
  const batches = rows.map(({ xs, ys }) => ({ xs: Object.values(xs), ys: Object.values(ys) })).batch(8);
  const build = (size: number) => tf.sequential({ layers: [tf.layers.dense({ inputShape: [size], units: 1 })] });
  await build(count - 1).fitDataset(batches, { epochs: 1 });
  await build(count).fitDataset(batches, { epochs: 1 }); // error: shape
}`,
  );
});

it('splits text as the program would', () => {
  expectBeside(
    { 'table.csv': '1,2,3\n4,5,6\n' },
    `${HEAD}const lines = fs.readFileSync('table.csv', 'utf8').trim().split('\\n');
tf.tensor(lines.map((line) => line.split(',').map(Number))); // shape: [2, 3]`,
  );
});

it.each([
  "fs.writeFileSync('sizes.json', text);",
  "const TARGET = path.join(root, 'sizes.json');\nawait writeFile(TARGET, text);",
  "fs.copyFileSync(chosen, 'sizes.json');",
  "const save = (file) => fs.writeFileSync(file, text);\nsave('sizes.json');",
  "const save = (name) => fs.writeFileSync(`${name}.json`, text);\nsave('sizes');",
])('claims nothing of a file that a script writes: %s', (script) => {
  const code = `${HEAD}tf.ones([JSON.parse(fs.readFileSync('sizes.json', 'utf8')).width]).add(tf.ones([3]));`;
  const files = { 'sizes.json': '{ "width": 2 }' };
  expect(analyseSource(code, beside(files)).findings).toHaveLength(1);
  expectBeside({ ...files, 'scripts/prepare.js': script }, code);
});

it.each([
  "fs.writeFileSync('all_sizes.json', text);",
  'fs.writeFileSync(`${name}_log.json`, text);',
  "const folder = path.dirname('sizes.json');\nfs.writeFileSync(path.join(folder, 'log.txt'), text);",
  'export const save = (file, sizes) => fs.writeFileSync(file, sizes.join());',
])('takes no other name for that of a written file: %s', (script) => {
  const code = `${HEAD}tf.ones([JSON.parse(fs.readFileSync('sizes.json', 'utf8')).width]).add(tf.ones([3]));`;
  const files = { 'sizes.json': '{ "width": 2 }', 'scripts/prepare.js': script };
  expect(analyseSource(code, beside(files)).findings).toHaveLength(1);
});

it('claims nothing of imported JSON that another module changes', () => {
  const options = beside({ 'src/labels.json': '["cat", "dog"]' });
  const other = options.fileName.replace('main', 'other');
  const code = `${HEAD}import labels from './labels.json';\nexport const add = () => tf.ones([labels.length]).add(tf.ones([3]));`;
  const withOther = (use: string) => ({ ...options, files: { [other]: `import all from './labels.json';\n${use}` } });
  expect(analyseSource(code, withOther('console.log(all[0]);')).findings).toHaveLength(1);
  expectProgram(code, withOther("all.push('bird');"));
});

it('claims nothing of a file that is damaged or too large', () => {
  expectBeside(
    { 'cut.json': '[1, 2', 'large.json': `[1, 2]${' '.repeat(2 ** 23)}` },
    `${HEAD}const read = (name: string) => JSON.parse(fs.readFileSync(name, 'utf8'));
tf.ones([read('cut.json').length]).add(tf.ones([3]));
tf.ones([read('large.json').length]).add(tf.ones([3]));`,
  );
});
