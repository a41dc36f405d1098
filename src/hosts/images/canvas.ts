// Canvases that code makes, and the pixels that are read from any canvas.
import {
  type Arg,
  type Call,
  op,
  type Op,
  type Ops,
  type Picture,
  type PictureType,
  type Table,
  type Value,
} from '../../analysis/index.js';
import { freshSize, product, type Size } from '../../shape/index.js';
import { resizesThroughContext } from './resizing.js';
import { joinPictures, pixelsIn } from './sizes.js';

const DEFAULT_SIZE = { width: 300, height: 150 } as const;

const reads = op((call) => call.unknown(`it comes from ${call.name}`), { fallback: 'unknown' });

function side(name: 'width' | 'height'): Op {
  return op((call, self) => self.state(canvasType)?.[name] ?? call.unknown('it is not known'));
}

function resize(name: 'width' | 'height'): Op {
  return op(
    (call, self, size) => void call.update(self, canvasType, { ...self.state(canvasType), [name]: pixelsIn(size) }),
    { mutates: true },
  );
}

const canvasType: PictureType<Picture> = {
  name: 'Canvas',
  mutable: true,
  picture: (state) => state,
  join: joinPictures,
  methods: {
    getContext: op((call) =>
      resizesThroughContext(call) ? call.giveUp('it may be resized') : call.unknown('it is a context'),
    ),
    toDataURL: reads,
    toBuffer: op((call, self, type) => {
      if (!/^image\/(png|jpeg)$/.test(type.or('image/png').string())) call.giveUp('it is not modelled');
      return call.showing(call.array(freshSize(), undefined, 'Buffer'), { ...self.picture, isStill: true });
    }),
  },
  properties: { width: side('width'), height: side('height'), style: reads },
  setters: { width: resize('width'), height: resize('height') },
};

const newCanvas = op((call, width, height) =>
  call.instance(canvasType, { width: pixelsIn(width), height: pixelsIn(height) }),
);

export const createElement = op((call, tag) =>
  tag.string() === 'canvas' ? call.instance(canvasType, DEFAULT_SIZE) : call.giveUp('it is no canvas'),
);

/** A canvas cuts a fraction off, and reads a negative size from the other corner. */
function extent(call: Call, arg: Arg): Size {
  const size = arg.size();
  return typeof size === 'number' ? Math.abs(Math.trunc(size)) : call.asLength(size);
}

function imageData(call: Call, ...sizes: [width: Arg, height: Arg]): Value {
  const [width, height] = sizes.map((arg) => extent(call, arg)) as [Size, Size];
  const data = call.array(product([width, height, 4]), undefined, 'Uint8ClampedArray');
  return call.record({ width, height, data, colorSpace: call.text([]) });
}

const createImageBitmap = op((call, source, options) => {
  if (call.args.length > 2) call.giveUp('it crops');
  const [width, height] = [options.get('resizeWidth'), options.get('resizeHeight')];
  const isCopy = width.kind === 'missing' && height.kind === 'missing' && source.state(canvasType) !== undefined;
  const picture = isCopy ? source.picture! : { width: pixelsIn(width), height: pixelsIn(height) };
  return call.promise(call.showing(call.unknown('it is a bitmap'), picture));
});

export const canvasGlobals: Table = { OffscreenCanvas: newCanvas, createImageBitmap };
export const nodeCanvas: Table = { createCanvas: newCanvas, Canvas: newCanvas };

export const canvasMethods: Ops = {
  getImageData: op((call, _context, _x, _y, width, height) =>
    call.args.length === 5 ? imageData(call, width, height) : call.giveUp('it has settings, which may choose floats'),
  ),
  createImageData: op((call, _context, width, height) =>
    call.args.length === 3 && height.kind === 'number' ? imageData(call, width, height) : call.giveUp('it copies'),
  ),
  drawImage: op((call) =>
    call.args.some(({ kind }) => kind === 'function')
      ? call.giveUp('it is no canvas')
      : call.unknown('it gives nothing'),
  ),
};
