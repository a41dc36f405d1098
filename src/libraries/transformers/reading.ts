import { isOpen, op, type Ops } from '../../analysis/index.js';
import { differs } from '../../shape/index.js';
import { holdsBigInts, scalarOf } from '../onnxruntime/dtypes.js';
import { countOf } from '../onnxruntime/members.js';

export const reading: Ops = {
  item: op(
    (call, x) => {
      if (differs(countOf(x), 1)) {
        call.fail('shape', 'needs a tensor of one value', { operands: [x], advice: 'Use tolist() or data for more.' });
      }
      return scalarOf(call, x.dtype);
    },
    { fallback: 'unknown' },
  ),
  tolist: op(
    (call, x) => {
      const shape = x.anyShape();
      if (x.dtype !== undefined && x.dtype !== 'string' && !holdsBigInts(x.dtype)) return call.nested(shape);
      if (isOpen(shape)) return call.unknown(shape.reason);
      return shape.reduceRight((item, size) => call.array(size, item, 'Array'), scalarOf(call, x.dtype));
    },
    { fallback: 'unknown' },
  ),
  stride: op((call, x) => call.array(call.rank(x), undefined, 'Array'), { fallback: 'unknown' }),
};
