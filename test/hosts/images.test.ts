import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { project } from '../cli/support.js';
import { expectProgram } from '../support/analyse.js';
import { expectAgreement, type Subject } from '../support/oracle.js';

const TF = "import * as tf from '@tensorflow/tfjs';\n";

it('follows the size of a canvas that code makes', () => {
  expectProgram(`${TF}export async function shrink(video, give) {
  const canvas = document.createElement('canvas');
  tf.browser.fromPixels(canvas); // shape: [150, 300, 3]
  canvas.width = 32;
  canvas.height = 24;
  const context = canvas.getContext('2d');
  context.drawImage(video, 0, 0);
  new OffscreenCanvas(8, 8).getContext('2d').drawImage(canvas, 0, 0);
  tf.tensor(context.getImageData(0, 0, canvas.width, canvas.height).data); // shape: [3072]
  tf.browser.fromPixels(new OffscreenCanvas(8, 6), 1); // shape: [6, 8, 1]
  tf.browser.fromPixels(await createImageBitmap(video, { resizeWidth: 5, resizeHeight: 4 })); // shape: [4, 5, 3]
  give(canvas);
  tf.browser.fromPixels(canvas); // shape: [height, width, 3]
}
export function load() {
  const image = new Image(64, 48);
  image.src = 'cat.png';
  image.onload = () => {
    tf.browser.fromPixels(image); // shape: [48, 64, 3]
  };
}`);
});

it('gives up a canvas whose context may resize it', () => {
  expectProgram(`${TF}const fit = (context) => void (context.canvas.width = 28);
const canvas = new OffscreenCanvas(8, 8);
fit(canvas.getContext('2d'));
tf.browser.fromPixels(canvas); // shape: [height, width, 3]`);
});

describe('an element in markup', () => {
  const PAD = '<canvas id="pad" width="140" height="140"></canvas>';
  /** Its last line fails unless the pad is 28 by 28. */
  const page = (
    markup: string,
    script: string,
  ) => `<script src="https://cdn.jsdelivr.net/npm/@tensorflow/tfjs"></script>
${markup}<script>const pad = document.getElementById('pad');</script><script>${script}</script>
<script>tf.browser.fromPixels(document.getElementById('pad'), 1).reshape([784]);</script>`;

  async function reported(pages: readonly (readonly [markup: string, script: string])[]) {
    const files = Object.fromEntries(pages.map(([markup, script], index) => [`${index}.html`, page(markup, script)]));
    const findings: string[] = await project(files, { bare: true }).findings();
    return pages.filter((_, index) => findings.includes(`${index}.html:3 tensor/no-shape-mismatch`));
  }

  it('has its size', async () => {
    const pages = [
      [PAD, ''],
      ['<img id="pad" width="140" height="140">', ''],
      [PAD, "const pen = pad.getContext('2d'); pad.onclick = () => pen.clearRect(0, 0, pad.width, pad.height);"],
      [PAD, "pad.style.width = '28px'; const other = document.createElement('canvas'); other.width = 28;"],
      [PAD, "function clear(target) { target.getContext('2d').reset(); } if (pad) clear(pad);"],
      [`${PAD}<video id="camera"></video>`, "document.getElementById('camera').width = 28;"],
    ] as const;
    expect(await reported(pages)).toEqual(pages);
  });

  it('has none if anything could change it', async () => {
    const pages = [
      [PAD, 'pad.width = pad.height = 28;'],
      [PAD, "for (const side of ['width', 'height']) pad[side] = 28;"],
      [PAD, "for (const one of document.querySelectorAll('*')) one.setAttribute('width', 28);"],
      [PAD, 'for (const side of sides) pad.setAttribute(side, 28);'],
      [PAD, "addEventListener('click', (event) => { event.target.width = 28; });"],
      [PAD, 'Object.assign(pad, small);'],
      [PAD, "new fabric.Canvas('pad', small);"],
      [PAD, "new Chart(document.querySelector('canvas').getContext('2d'));"],
      [PAD, 'const view = { pad }; function fit({ pad: surface }) { shrink(surface); }'],
      [PAD, 'const show = (tensor, target) => tf.browser.toPixels(tensor, target); show(digit, pad);'],
      [`${PAD}<button onclick="pad.width = pad.height = 28"></button>`, ''],
      [`${PAD}<button onclick="shrink(pad)"></button>`, ''],
      ['<style>img { width: 28px; height: 28px }</style><img id="pad" width="140" height="140">', ''],
      ['<video id="pad" width="140" height="140"></video>', ''],
    ] as const;
    expect(await reported(pages)).toEqual([]);
  });

  it('may be in JSX', () => {
    const code = `${TF}const SIDE = 64;
export function Pad(props) {
  function read() {
    tf.browser.fromPixels(document.getElementById('pad')); // shape: [32, 64, 3]
    tf.browser.fromPixels(document.getElementById('free')); // shape: [height, width, 3]
  }
  return [<canvas id="pad" width={SIDE} height="32" onClick={read} />, <canvas id="free" width={9} {...props} />];
}`;
    expectProgram(code, { fileName: 'main.tsx' });
  });
});

it('agrees with sharp on the raw pixels of a pipeline', async () => {
  const blank = (channels: 1 | 2 | 3 | 4) =>
    sharp(Buffer.alloc(35 * channels), { raw: { width: 7, height: 5, channels } })
      .toColourspace(channels < 3 ? 'b-w' : 'srgb')
      .png()
      .toBuffer();
  const subject: Subject = {
    imports: `${TF}import sharp from 'sharp';\ndeclare const files: Buffer[];`,
    scope: { tf, sharp, files: await Promise.all(([1, 2, 3, 4] as const).map(blank)) },
    tensorType: 'tf.Tensor',
    observe: (result) => result,
  };
  const steps = fc.constantFrom(
    ...['resize(4, 3)', 'resize(9)', 'resize(null, 2)', 'resize({ width: 2, height: 8, fit: sharp.fit.fill })'],
    ...["resize(9, 9, { fit: 'contain', background: '#0000' })", "resize(6, 2, { fit: 'contain' })"],
    ...["resize(4, 4, { fit: 'inside' })", 'resize(9, 9, { withoutEnlargement: true })'],
    ...['removeAlpha()', 'removeAlpha()', 'ensureAlpha()', 'greyscale()', "toColourspace('srgb')"],
    ...['rotate()', 'rotate(90)', 'blur()', 'flip()', 'normalise()', 'clone()', 'png()'],
  );
  const programs = fc
    .tuple(fc.nat(3), fc.noBias(fc.array(steps, { minLength: 1, maxLength: 4 })))
    .map(([file, list]) => {
      const result = `await sharp(files[${file}]).${list.join('.')}.raw().toBuffer({ resolveWithObject: true })`;
      return `(({ data, info }) => tf.zeros([info.height, info.width, info.channels, data.length]))(${result})`;
    });
  await expectAgreement(subject, programs, { runs: 300, partial: true, mayMiss: /./ });
});

it('takes sizes from sharp and Jimp, and knows bytes that are no GIF', () => {
  expectProgram(`import fs from 'node:fs';
import * as tf from '@tensorflow/tfjs-node';
import { Jimp } from 'jimp';
import sharp from 'sharp';
export async function read(file: string) {
  tf.tensor(await sharp(file).resize(8, 6).removeAlpha().raw().toBuffer()); // shape: [144]
  tf.node.decodeImage(await sharp(file).resize(8, 6).png().toBuffer(), 1); // shape: [6, 8, 1]
  tf.node.decodeImage(fs.readFileSync(\`photos/\${file}.jpg\`), 3); // shape: [height, width, 3]
  tf.node.decodeImage(fs.readFileSync(file), 3); // shape: [..., height, width, 3]
  const image = await Jimp.read(file);
  image.cover({ w: 4, h: 5 }).greyscale();
  tf.tensor(image.bitmap.data); // shape: [80]
  tf.node.decodeImage(await image.resize(3, 2).getBuffer('image/png'), 3); // shape: [2, 3, 3]
  tf.zeros([image.resize(7, Jimp.AUTO).bitmap.width, image.bitmap.height]); // shape: [7, height]
}`);
});
