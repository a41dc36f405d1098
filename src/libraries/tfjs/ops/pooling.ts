import { type Arg, type Call, op, type Ops } from '../../../analysis/index.js';
import { type Shape } from '../../../shape/index.js';
import { ranked, readChoice } from '../arguments.js';
import { NO_TENSOR, type ShapeRule, tensorOp } from '../builders.js';
import { type DtypeRule, gives, numeric, only, readAs } from '../dtypes.js';
import { type Motion, readImages, readPerAxis, requireStrideOrDilation, slide } from './windows.js';

function pooled(call: Call, x: Arg, count: number, size: Arg, motion: Motion): Shape {
  const images = readImages(call, x, count);
  return images.with(
    slide(call, images, () => readPerAxis(call, size, count), motion),
    images.channels,
  );
}

const pool2d: ShapeRule = (call, x, size, strides, pad, rounding) =>
  pooled(call, x, 2, size, { strides, pad, rounding });

const pool3d: ShapeRule = (call, x, size, strides, pad, rounding, format) => {
  readChoice(call, format, 'data format', 'NDHWC');
  return pooled(call, x, 3, size.or(1), { strides, pad, rounding });
};

const dtypeOfPool: DtypeRule = (call, x, _size, type) =>
  call.attempt(() => type.string()) === 'avg' ? readAs(call, x, 'float32') : numeric(call, x);

function pool(call: Call, x: Arg, size: Arg, _type: Arg, pad: Arg, dilations: Arg, strides: Arg, rounding: Arg): Shape {
  // A dilated window, or a padding of 0, makes a number mean no padding.
  const dilates = call.attempt(() => readPerAxis(call, dilations.or(1), 2).some((dilation) => dilation !== 1)) ?? true;
  const padding = pad.kind === 'number' && pad.size() === 0 ? call.arg('valid') : pad;
  const known = dilates && padding.kind !== 'string' ? call.arg(call.unknown('the padding is ignored')) : padding;
  const motion = { strides: strides.or(1), pad: known, dilations, rounding };
  requireStrideOrDilation(call, motion, 2);
  return pooled(call, x, 2, size, motion);
}

const maxPoolWithArgmax = op((call, x, size, strides, pad) => {
  ranked(call, x, 'an input', 4);
  const shape = pooled(call, x, 2, size, { strides, pad });
  return call.record({ result: call.tensor(shape, numeric(call, x)), indexes: call.tensor(shape, 'int32') });
}, NO_TENSOR);

export const pooling = {
  maxPool: tensorOp(numeric, pool2d),
  avgPool: tensorOp(only('float32'), pool2d),
  maxPool3d: tensorOp(gives('float32'), pool3d),
  avgPool3d: tensorOp(only('float32'), pool3d),
  pool: tensorOp(dtypeOfPool, pool),
  maxPoolWithArgmax,
} satisfies Ops;
