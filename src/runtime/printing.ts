import { formatShape } from '../shape/index.js';
import type { Device, DType } from './types.js';
import { countOf, type Sizes, type View } from './view.js';

const SHOWN_VALUES = 10;

/** With the fewest digits that tell it from every other float32. */
function formatFloat(value: number): string {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}

const FORMATS: Record<DType, (value: number) => string> = {
  float32: formatFloat,
  int32: String,
  bool: (value) => String(value === 1),
};

/** The element at a row-major position. */
function elementAt(x: View, position: number): View {
  let { offset } = x;
  for (let axis = x.shape.length - 1, rest = position; axis >= 0; rest = Math.floor(rest / x.shape[axis--]!)) {
    offset += (rest % x.shape[axis]!) * x.strides[axis]!;
  }
  return { ...x, offset, shape: [], strides: [] };
}

function formatValues(x: View): string {
  const { backend } = x.storage;
  const count = countOf(x.shape);
  if (!backend.peek || count === 0) return '';
  const values = Array.from({ length: Math.min(count, SHOWN_VALUES) }, (_, at) => backend.peek!(elementAt(x, at)));
  return `: ${values.map(FORMATS[x.dtype]).join(', ')}${count > SHOWN_VALUES ? ', ...' : ''}`;
}

/** `view` is missing once the tensor is disposed. */
export function describe(tensor: { dtype: DType; shape: Sizes; device: Device }, view: View | undefined): string {
  const { dtype, shape, device } = tensor;
  return `Tensor(${dtype} ${formatShape(shape)} on ${device.name}${view ? formatValues(view) : ', disposed'})`;
}
