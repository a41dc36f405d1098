import { type Arg, type Call, op, type Op, type Table } from '../../analysis/index.js';
import { exceeds, formatShape, formatSize, freshSize, multiply, product, type Shape } from '../../shape/index.js';
import { constructTyped } from './construct.js';
import { readDims } from './dims.js';
import { bitsOf, isPacked, readDtype } from './dtypes.js';

const GPU_BUFFER_DTYPES = ['float32', 'float16', 'int32', 'int64', 'uint32', 'uint8', 'bool', 'uint4', 'int4'];

function requireBytes(call: Call, buffer: Arg, shape: Shape, dtype: string): void {
  const bytes = buffer.get('size');
  if (bytes.kind !== 'number' || isPacked(dtype)) return;
  const needed = multiply(product(shape), bitsOf(dtype) / 8);
  if (!exceeds(needed, bytes.size())) return;
  const wanted = `${formatSize(needed)} bytes for ${formatShape(shape)} of ${dtype}`;
  call.fail('shape', `needs ${wanted}, but ${buffer.label} has ${formatSize(bytes.size())}`, {
    operands: [],
    advice: `${call.library.title} does not check this, so it would fail silently or much later.`,
  });
}

/** Wraps memory on a device, whose length the library never checks. */
function fromDevice(dtypes: readonly string[]): Op {
  return op((call, buffer, options) => {
    const dtype = readDtype(call, options.get('dataType').or('float32'));
    if (dtype !== undefined && !dtypes.includes(dtype)) {
      call.fail('dtype', `cannot hold ${dtype}`, { operands: [], advice: `It takes ${dtypes.join(', ')}.` });
    }
    const shape = call.attempt(() => readDims(call, options.get('dims')));
    if (shape && dtype) requireBytes(call, buffer, shape, dtype);
    call.escape(options.get('download'));
    call.escape(options.get('dispose'));
    return call.tensor(shape, dtype);
  });
}

export const factories: Table = {
  fromGpuBuffer: fromDevice(GPU_BUFFER_DTYPES),
  fromMLTensor: fromDevice([...GPU_BUFFER_DTYPES, 'uint64', 'int8']),
  fromTexture: op((call, _texture, options) => {
    call.escape(options.get('download'));
    call.escape(options.get('dispose'));
    return call.tensor([1, options.get('height').size(), options.get('width').size(), 4], 'float32');
  }),
  fromPinnedBuffer: op((call, type, buffer, dims) => {
    if (buffer.arrayType === 'Array' || buffer.arrayType === 'Uint8ClampedArray') {
      call.fail('dtype', `does not convert its data, so it cannot take ${buffer.label}, of class ${buffer.arrayType}`, {
        operands: [],
      });
    }
    return constructTyped(call, type, buffer, dims);
  }),
  // The number of channels, and whether it resizes, depend on the class of the image. It writes to its options.
  fromImage: op((call, _image, options) => {
    call.escape(options);
    return call.promise(call.tensor([1, freshSize('channels'), freshSize('height'), freshSize('width')], 'float32'));
  }),
};
