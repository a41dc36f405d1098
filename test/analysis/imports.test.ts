import { describe, expect, it } from 'vitest';
import { analyseSource, expectProgram } from '../support/analyse.js';
import { IMPORT } from './support.js';

const USE = `
  tf.zeros([2, 3]).transpose(); // shape: [3, 2]
  export function inside() {
    tf.zeros([2, 3]).reshape([5]); // error: shape
  }
`;
const UNRELATED = `
  tf.zeros([2, 3]).reshape([5]); // shape: none
`;

describe.for(['main.ts', 'main.js'])('in %s', (fileName) => {
  it.for([
    IMPORT,
    "import tf from '@tensorflow/tfjs';",
    "import * as tf from '@tensorflow/tfjs-core';",
    "import * as tf from '@tensorflow/tfjs-node';",
    "import * as tf from '@tensorflow/tfjs-node-gpu';",
    "import * as tf from '@tensorflow/tfjs/dist/tf.fesm.js';",
    "import * as tf from 'npm:@tensorflow/tfjs@4';",
    "import * as tfjs from '@tensorflow/tfjs'; const tf = tfjs;",
    "import { zeros } from '@tensorflow/tfjs'; const tf = { zeros };",
    "const tf = require('@tensorflow/tfjs');",
    "var tf = require('@tensorflow/tfjs-node');",
    "const tf = __importStar(require('@tensorflow/tfjs'));",
    "const tf = await import('@tensorflow/tfjs');",
    "const { default: tf } = await import('@tensorflow/tfjs');",
    "const tf = process.env.GPU ? require('@tensorflow/tfjs-node-gpu') : require('@tensorflow/tfjs-node');",
    "let tf; if (process.env.GPU) tf = require('@tensorflow/tfjs-node-gpu'); else tf = require('@tensorflow/tfjs-node');",
  ])('%s', (line) => {
    expectProgram(line + USE, { fileName });
  });

  it('follows named, renamed and destructured imports', () => {
    expectProgram(
      `
      import { image, zeros as blank } from '@tensorflow/tfjs';
      const { ones, linalg: { bandPart } } = require('@tensorflow/tfjs');
      image.resizeBilinear(blank([4, 4, 3]), [2, 2]); // shape: [2, 2, 3]
      bandPart(ones([3, 3]), -1, 0); // shape: [3, 3]
      import('@tensorflow/tfjs').then((tf) => {
        tf.zeros([2]).reshape([3]); // error: shape
      });
      `,
      { fileName },
    );
  });
});

it('follows import = require', () => {
  expectProgram(`import tf = require('@tensorflow/tfjs');${USE}`);
});

it('joins tfjs-core and tfjs-layers', () => {
  expectProgram(`
    import * as tfc from '@tensorflow/tfjs-core';
    import * as tfl from '@tensorflow/tfjs-layers';
    const model = tfl.sequential({ layers: [tfl.layers.dense({ units: 4, inputShape: [3] })] });
    model.predict(tfc.zeros([2, 3])); // shape: [2, 4]
    model.predict(tfc.zeros([2, 5])); // error: shape
  `);
});

describe.for(['@tensorflow/tfjs', '@tensorflow/tfjs-node'])('a local re-export of %s', (library) => {
  it.for([
    ["import * as tf from './tf.js';", `export * from '${library}';`],
    ["import { tf } from './tf.js';", `export * as tf from '${library}';`],
    ["import { tf } from './tf.js';", `import * as tf from '${library}'; export { tf };`],
    ["import tf from './tf.js';", `import * as tf from '${library}'; export default tf;`],
    ["import * as tf from './tf.js';", `export { zeros } from '${library}';`],
    ["const tf = require('./tf.js');", `module.exports = require('${library}');`],
    ["const { tf } = require('./tf.js');", `exports.tf = require('${library}');`],
  ])('%s from %s', ([line, source]) => {
    expectProgram(line + USE, { fileName: 'main.js', files: { 'tf.js': source } });
  });
});

describe('settings', () => {
  it('name a global', () => {
    expectProgram(USE, { fileName: 'main.js', settings: { globals: { tf: 'tfjs' } } });
    expectProgram(`declare const tf: any;${USE}`, { settings: { globals: { tf: 'tfjs' } } });
    expectProgram(`const tf = window.tf;${USE}`, { settings: { globals: { tf: 'tfjs' } } });
  });

  it('name a vendored copy', () => {
    const settings = { modules: { './vendor/tf.js': 'tfjs' } };
    expectProgram(`import * as tf from './vendor/tf.js';${USE}`, { settings });
    expectProgram(`import * as tf from '../vendor/tf.js';${USE}`, { settings, fileName: 'src/main.ts' });
  });

  it('do not override a local of the same name', () => {
    expectProgram(`export function f(tf) {${UNRELATED}}`, { settings: { globals: { tf: 'tfjs' } } });
  });
});

describe('a name alone identifies nothing', () => {
  it.for([
    "import * as tf from 'terraform';",
    "import * as tf from '@tensorflow/tfjs-vis';",
    "import * as real from '@tensorflow/tfjs'; const tf = { zeros: () => ({ reshape() {} }) };",
  ])('%s', (line) => {
    expectProgram(line + UNRELATED);
  });

  it('when it shadows the import', () => {
    expectProgram(`${IMPORT}
      export function parameter(tf) {${UNRELATED}}
      export function hoisted(other) {${UNRELATED} var tf = other; }
      try { risky(); } catch (tf) {${UNRELATED}}
    `);
  });

  it('so a file with no tensor library is not analysed', () => {
    expect(analyseSource('const zeros = (shape) => shape; zeros([2, 3]);').ops).toEqual([]);
  });
});

it('identifies an injected library by its type', () => {
  expectProgram(`
    import type * as tfjs from '@tensorflow/tfjs';
    export function f(tf: typeof tfjs) {
      tf.zeros([2, 3]).reshape([5]); // error: shape
    }
  `);
});
