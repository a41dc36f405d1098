// Jimp's images, which are always RGBA. Before 1.0 its methods took their sizes one by one, and now in an object.
import {
  type Arg,
  type Call,
  type InstanceType,
  op,
  type Op,
  type Picture,
  type Table,
  type Value,
} from '../../analysis/index.js';
import { freshSize, product } from '../../shape/index.js';
import { joinPictures, pixelsIn } from './sizes.js';

function sizeAt(call: Call, index: number): Picture {
  const [first, second] = call.args.slice(index);
  const options = call.args[1];
  const sides = options?.kind === 'object' ? [options.get('w'), options.get('h')] : [first, second];
  const [width, height] = sides.map((side) => side && pixelsIn(side));
  return { width, height };
}

/** A callback gets the image, and may do anything to it. */
function requireNoCallback(call: Call): void {
  if (call.args.some(({ kind }) => kind === 'function')) call.giveUp('it has a callback');
}

function resizing(index: number): Op {
  return op(
    (call, self) => {
      requireNoCallback(call);
      call.update(self, imageType, sizeAt(call, index));
      return self.value;
    },
    { mutates: true },
  );
}

const keepsSize = op((call, self) => (requireNoCallback(call), self.value));

const bitmap = op((call, self) => {
  const { width = freshSize('width'), height = freshSize('height') } = self.state(imageType) ?? {};
  return call.record({ width, height, data: call.array(product([width, height, 4]), undefined, 'Buffer') });
});

function side(name: 'width' | 'height'): Op {
  return op((call, self) => self.state(imageType)?.[name] ?? call.unknown('it is not known'));
}

const encode = op((call, self, type) => {
  requireNoCallback(call);
  const isStill = /^image\/(png|jpeg|bmp)$/.test(type.string());
  return call.promise(
    call.showing(call.array(freshSize(), undefined, 'Buffer'), { ...self.state(imageType), isStill }),
  );
});

const imageType: InstanceType<Picture> = {
  name: 'Jimp',
  mutable: true,
  join: joinPictures,
  methods: {
    ...Object.fromEntries(
      'greyscale grayscale normalize invert brightness contrast blur quality flip opaque'
        .split(' ')
        .map((name) => [name, keepsSize]),
    ),
    resize: resizing(1),
    cover: resizing(1),
    contain: resizing(1),
    crop: resizing(3),
    clone: op((call, self) => (requireNoCallback(call), call.instance(imageType, self.state(imageType)))),
    getPixelColor: op((call) => (requireNoCallback(call), call.unknown('it is a pixel'))),
    getWidth: side('width'),
    getHeight: side('height'),
    getBuffer: encode,
    getBufferAsync: encode,
  },
  properties: { bitmap, width: side('width'), height: side('height') },
};

const read = op(
  (call: Call, _source: Arg): Value => (requireNoCallback(call), call.promise(call.instance(imageType, {}))),
);
const statics: Table = { read, fromBuffer: read, AUTO: -1, MIME_PNG: 'image/png', MIME_JPEG: 'image/jpeg' };

export const jimp: Table = { ...statics, Jimp: statics, JimpMime: { png: 'image/png', jpeg: 'image/jpeg' } };
