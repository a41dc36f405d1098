import { type Arg, type Call, op, type Op, OpenShape, type Ops, type TensorShape } from '../../../analysis/index.js';
import { differs, exceeds, formatSize, freshSize, product, type Shape, type Size } from '../../../shape/index.js';
import { ranked, readSize } from '../arguments.js';
import { NO_TENSOR, promising, tensorOp } from '../builders.js';
import { requireDtype } from '../dtypes.js';

/** `{ data, width, height }`, as opposed to an element or a bitmap of the browser's. */
function sizeOfPixelData(call: Call, pixels: Arg): Shape | undefined {
  if (pixels.kind !== 'object') return undefined;
  const data = pixels.get('data');
  if (data.kind !== 'array') return undefined;
  // Only a real ImageData may hold a Uint8ClampedArray, and an object literal is certainly not one.
  const isLiteral = pixels.node !== undefined && call.ts.isObjectLiteralExpression(pixels.node);
  const byteArrays = [undefined, 'Uint8Array', 'Buffer', ...(isLiteral ? [] : ['Uint8ClampedArray'])];
  if (!byteArrays.includes(data.arrayType) && pixels.get('getContext').kind === 'missing') {
    call.fail('dtype', `needs a Uint8Array as the data of ${pixels.label}, not a ${data.arrayType}`);
  }
  const size = [readSize(call, pixels.get('height'), 'the height'), readSize(call, pixels.get('width'), 'the width')];
  const bytes = product([...size, 4]);
  if (exceeds(bytes, data.length())) {
    const text = `needs 4 bytes for each pixel, ${formatSize(bytes)} in all, but gets ${formatSize(data.length())}`;
    call.fail('shape', text, { advice: 'It reads RGBA whatever the number of channels, and may not throw.' });
  }
  return size;
}

function sidesOf({ picture }: Arg): Shape {
  return [picture?.height ?? freshSize('height'), picture?.width ?? freshSize('width')];
}

function fromPixels(call: Call, pixels: Arg, channels: Arg): Shape {
  if (['tensor', 'array', 'number', 'string'].includes(pixels.kind)) {
    call.fail('dtype', `needs an image, a canvas or { data, width, height }, not ${pixels.label}`, { operands: [] });
  }
  const count = channels.kind === 'unknown' ? freshSize() : readSize(call, channels.or(3), 'its number of channels');
  if (exceeds(count, 4)) call.fail('shape', `cannot read ${formatSize(count)} channels: a pixel has 4`);
  return [...(sizeOfPixelData(call, pixels) ?? sidesOf(pixels)), count];
}

/** Checks that a tensor can be drawn, and gives its number of pixels. */
function countPixels(call: Call, picture: Arg): Size {
  if (picture.kind === 'tensor') requireDtype(call, picture, 'float32', 'int32');
  const [height, width, channels = 1] = ranked(call, picture, 'an image', 2, 3);
  if ([0, 1, 3, 4].every((count) => differs(channels, count))) call.fail('shape', 'needs 1, 3 or 4 channels');
  return product([height!, width!]);
}

const fromPixelsOp = tensorOp(() => 'int32', fromPixels);

export const browser = {
  fromPixels: fromPixelsOp,
  fromPixelsAsync: promising(fromPixelsOp),
  toPixels: op((call, picture, canvas) => {
    // It resizes the canvas.
    call.escape(canvas);
    return call.promise(call.array(product([countPixels(call, picture), 4]), undefined, 'Uint8ClampedArray'));
  }, NO_TENSOR),
  draw: op((call, picture, canvas) => {
    call.escape(canvas);
    countPixels(call, picture);
    return undefined;
  }, NO_TENSOR),
} satisfies Ops;

/** A count of 0 leaves the channels to the file. */
function decodedShape(call: Call, contents: Arg, channels: Arg): Shape {
  const count = call.attempt(() => channels.or(0).number());
  return [...sidesOf(contents), count || freshSize('channels')];
}

function decodedImage(call: Call, contents: Arg, channels: Arg, _dtype: Arg, animates: Arg): TensorShape {
  if (contents.picture?.isStill) return decodedShape(call, contents, channels);
  // A GIF has 3 channels whatever is asked for, and an axis for its frames unless that is turned off.
  const shape = decodedShape(call, contents, call.attempt(() => channels.number()) === 3 ? channels : call.arg(0));
  if (call.attempt(() => animates.or(true).flag()) === false) return shape;
  return new OpenShape('a GIF is decoded with an axis for its frames', { back: shape });
}

const decoder: Op = op((call, contents, channels) => call.tensor(decodedShape(call, contents, channels), 'int32'));

const encoder = op((call, picture) => {
  const [height, width] = ranked(call, picture, 'an image', 3);
  return call.promise(call.showing(call.array(freshSize(), undefined, 'Uint8Array'), { width, height, isStill: true }));
}, NO_TENSOR);

/** `tf.node`, which only tfjs-node has. */
export const node = {
  decodeImage: tensorOp(() => 'int32', decodedImage),
  decodeJpeg: decoder,
  decodePng: decoder,
  decodeBmp: decoder,
  decodeGif: op((call, contents) =>
    call.tensor([freshSize('frames'), ...decodedShape(call, contents, call.arg(3))], 'int32'),
  ),
  encodeJpeg: encoder,
  encodePng: encoder,
} satisfies Ops;
