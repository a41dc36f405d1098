import { type Arg, type Call, type InstanceType, op, type Op, type Table, type Value } from '../../analysis/index.js';
import {
  add,
  atLeast,
  cancelSharedSymbols,
  countOfValues,
  differs,
  exceeds,
  formatSize,
  freshSize,
  product,
  requireRank,
  requireSizes,
  same,
  type Size,
  subtract,
  sum,
} from '../../shape/index.js';
import { suggestChain, suggestWrap } from '../common/suggestions.js';
import { refuseBigInts } from './dtypes.js';
import { derive, requireTensor } from './operands.js';

interface Picture {
  readonly width: Size;
  readonly height: Size;
  readonly channels: Size;
  /** The class of its data, if known. */
  readonly arrayType?: string;
}

const DRAWN = 'Uint8ClampedArray';

function anyPicture(): Picture {
  return { width: freshSize(), height: freshSize(), channels: freshSize() };
}

function pictureOf(image: Arg): Picture {
  return image.state(rawImage) ?? anyPicture();
}

function countOf({ width, height, channels }: Picture): Size {
  return product([width, height, channels]);
}

function describe({ width, height, channels }: Picture): string {
  return `${formatSize(width)} by ${formatSize(height)} pixels of ${formatSize(channels)} channels`;
}

function isChannelsFirst(call: Call, format: Arg): boolean {
  const name = format.or('CHW').string();
  if (name !== 'CHW' && name !== 'HWC') call.fail('axis', "takes the layout 'CHW' or 'HWC'", { operands: [] });
  return name === 'CHW';
}

/** The library draws into this class, but keeps the data where there is nothing to change. */
function redrawn({ arrayType }: Picture): string | undefined {
  return arrayType === DRAWN ? DRAWN : undefined;
}

const IN_PLACE = { mutates: true, fallback: 'unknown' } as const;

/** These change the image itself, and so every alias. */
function convert(call: Call, image: Arg, channels: Size): Value {
  const picture = pictureOf(image);
  call.update(image, rawImage, { ...picture, channels, arrayType: redrawn(picture) });
  return image.value;
}

/** These give the image itself where its size stays, and a new image otherwise. */
function resizing(newSize: (picture: Picture, a: Arg, b: Arg) => readonly [Size, Size]): Op {
  return op((call, image, a, b) => {
    const picture = pictureOf(image);
    const [width, height] = call.attempt(() => newSize(picture, a, b)) ?? [freshSize(), freshSize()];
    if (same(width, picture.width) && same(height, picture.height)) return call.promise(image.value);
    // If it may be the same image, converting the result may convert the original.
    if (!differs(width, picture.width) && !differs(height, picture.height)) convert(call, image, freshSize());
    return call.promise(call.instance(rawImage, { ...picture, width, height, arrayType: redrawn(picture) }));
  }, IN_PLACE);
}

/** A size that is null or -1 follows from the other. */
function givenSize(size: Arg): Size {
  return size.kind === 'number' && atLeast(size.size(), 0) ? size.size() : freshSize();
}

function padded(size: Size, before: number, after: number): Size {
  return sum([size, Math.max(before, 0), Math.max(after, 0)]);
}

/** Both ends are inside the crop. */
function cropped(size: Size, first: number, last: number): Size {
  const end = atLeast(last, size) ? size : exceeds(size, last) ? add(last, 1) : undefined;
  return end === undefined ? freshSize() : subtract(end, Math.max(first, 0));
}

type Four = [number, number, number, number];

const readOnly = op((call) => call.unknown(`${call.name} gives no tensor`), { role: 'inert' });

const rawImage: InstanceType<Picture> = {
  name: 'RawImage',
  mutable: true,
  join: (a, b) => {
    const common = (side: 'width' | 'height' | 'channels'): Size => (same(a[side], b[side]) ? a[side] : freshSize());
    return {
      width: common('width'),
      height: common('height'),
      channels: common('channels'),
      arrayType: a.arrayType === b.arrayType ? a.arrayType : undefined,
    };
  },
  properties: {
    width: op((_call, image) => pictureOf(image).width),
    height: op((_call, image) => pictureOf(image).height),
    channels: op((_call, image) => pictureOf(image).channels),
    size: op((_call, image) => [pictureOf(image).width, pictureOf(image).height]),
    data: op((call, image) => call.array(countOf(pictureOf(image)), undefined, pictureOf(image).arrayType ?? null)),
  },
  methods: {
    grayscale: op((call, image) => convert(call, image, 1), IN_PLACE),
    rgb: op((call, image) => convert(call, image, 3), IN_PLACE),
    rgba: op((call, image) => convert(call, image, 4), IN_PLACE),
    convert: op((call, image, channels) => convert(call, image, givenSize(channels)), IN_PLACE),
    putAlpha: op((call, image, mask) => {
      const [wanted, given] = [{ ...pictureOf(image), channels: 1 }, pictureOf(mask)];
      if (differs(wanted.width, given.width) || differs(wanted.height, given.height) || differs(given.channels, 1)) {
        call.fail('shape', `needs a mask of ${describe(wanted)}, but ${mask.label} is ${describe(given)}`, {
          operands: [],
        });
      }
      return convert(call, image, 4);
    }, IN_PLACE),
    resize: resizing((_picture, width, height) => [givenSize(width), givenSize(height)]),
    center_crop: resizing((_picture, width, height) => [width.size(), height.size()]),
    pad: resizing(({ width, height }, margins) => {
      const [left, right, top, bottom] = margins.numbers() as Four;
      return [padded(width, left, right), padded(height, top, bottom)];
    }),
    crop: resizing(({ width, height }, box) => {
      const [left, top, right, bottom] = box.numbers() as Four;
      return [cropped(width, left, right), cropped(height, top, bottom)];
    }),
    clone: op((call, image) => call.instance(rawImage, pictureOf(image))),
    toTensor: op((call, image, format) => {
      const { width, height, channels } = pictureOf(image);
      return call.tensor(
        isChannelsFirst(call, format) ? [channels, height, width] : [height, width, channels],
        'uint8',
      );
    }),
    split: readOnly,
    save: readOnly,
    toBlob: readOnly,
    toCanvas: readOnly,
    toSharp: readOnly,
  },
};

const ofUnknownSize = { fallback: (call: Call) => call.instance(rawImage, anyPicture()) };

const fromTensor = op((call, x, format) => {
  requireTensor(call, x);
  if (x.dtype !== undefined && !/^(uint8|bool)$/.test(x.dtype)) {
    call.fail('dtype', 'needs uint8', {
      operands: [x],
      advice: "Scale the values to 0..255, then convert them with to('uint8').",
      repairs: [suggestChain('Convert it to uint8.', x, ".to('uint8')")],
    });
  }
  const channelsFirst = isChannelsFirst(call, format);
  requireRank(x.shape(), 'a tensor', 3);
  const [a, b, c] = x.shape() as [Size, Size, Size];
  const picture = channelsFirst ? { channels: a, height: b, width: c } : { height: a, width: b, channels: c };
  if (exceeds(picture.channels, 4)) {
    const lastFits = format.kind === 'missing' && call.args.length === 1 && atLeast(4, c);
    call.fail('shape', `needs 1 to 4 channels on axis ${channelsFirst ? 0 : 2}`, {
      repairs: [lastFits ? suggestWrap('Say that the channels come last.', x, '', ", 'HWC'") : undefined],
    });
  }
  return call.instance(rawImage, picture);
}, ofUnknownSize);

const load = op((call, source) => {
  if (source.kind === 'instance') return call.promise(source.value);
  const decodes = source.kind === 'string' || call.name.startsWith('from');
  return call.promise(call.instance(rawImage, { ...anyPicture(), arrayType: decodes ? DRAWN : undefined }));
});

const construct = op(
  (call, data, width, height, channels) => {
    const picture = { width: width.size(), height: height.size(), channels: channels.size() };
    const needed = countOf(picture);
    if (differs(...cancelSharedSymbols(data.length(), needed))) {
      const wanted = `${countOfValues(needed)} for ${describe(picture)}`;
      call.fail('shape', `needs ${wanted}, but ${data.label} has ${formatSize(data.length())}`, {
        operands: [],
        advice: 'Transformers.js does not check this: the image would silently be garbled, or throw when it is used.',
      });
    }
    return call.instance(rawImage, { ...picture, arrayType: data.arrayType });
  },
  {
    ...ofUnknownSize,
    members: {
      read: load,
      fromURL: load,
      fromBlob: load,
      fromCanvas: op((call) => call.instance(rawImage, { ...anyPicture(), channels: 4, arrayType: DRAWN })),
      fromTensor,
    },
  },
);

const interpolate = derive((call, x, size) => {
  refuseBigInts(call, x);
  const shape = x.shape();
  requireRank(shape, 'an image', 2, Infinity);
  if (differs(product(shape.slice(0, -3)), 1)) {
    call.report('silent', 'resizes one image', {
      advice: 'Transformers.js would silently keep only the first of the batch. Use interpolate_4d.',
    });
  }
  const [height, width] = call.attempt(() => size.sizes()) ?? [freshSize(), freshSize()];
  if (height === undefined || width === undefined) return call.fail('shape', 'needs a size of [height, width]');
  return requireSizes([shape.at(-3) ?? 1, height, width]);
});

export const images: Table = { RawImage: construct, load_image: load, interpolate };
