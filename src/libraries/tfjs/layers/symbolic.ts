import { type Arg, type Call, type InstanceType, type Literal, op, type Value } from '../../../analysis/index.js';
import { readDims, refuseOption } from './catalogue/options.js';
import type { Dims } from './dims.js';
import { joinSymbolic, type Symbolic } from './graph.js';

/** A shape as the JavaScript array that the user gets. */
export function dimsValue(call: Call, shape: Dims | undefined): Value | Literal {
  const unknown = (): Value => call.unknown('the shape of this layer is not known');
  return shape?.map((dim) => (dim === undefined ? unknown() : dim)) ?? unknown();
}

export const symbolicType: InstanceType<Symbolic> = {
  name: 'SymbolicTensor',
  methods: {},
  properties: {
    shape: op((call, self) => dimsValue(call, self.state(symbolicType)?.shape)),
    rank: op((call, self) => self.state(symbolicType)?.shape?.length ?? call.unknown('its shape is not known')),
  },
  join: joinSymbolic,
};

/** One value as itself and several as a list, as the library returns them. */
export function oneOrList(values: readonly (Value | Literal)[]): Value | Literal {
  return values.length === 1 ? values[0] : values;
}

export function symbolicValues(call: Call, symbolics: readonly Symbolic[]): Value[] {
  return symbolics.map((symbolic) => call.instance(symbolicType, symbolic));
}

export function readName(call: Call, options: Arg): string | undefined {
  return call.attempt(() => options.get('name').string());
}

/** A model's input, with a batch axis as in `whole`, or else with `batch` before the shape of an `example`. */
export function declareInput(call: Call, whole: Arg, batch: Arg, example: Arg, dtype: Arg): Symbolic {
  const read = (): Dims => {
    if (whole.kind !== 'missing') return whole.length() === 0 ? call.giveUp('it has no batch axis') : readDims(whole);
    return [batch.kind === 'missing' ? null : batch.kind === 'number' ? batch.size() : undefined, ...readDims(example)];
  };
  return { shape: call.attempt(read), dtype: call.attempt(() => dtype.or('float32').string()), declaredAt: call.node };
}

export const input = op(
  (call, options) => {
    const [whole, example] = [options.get('batchShape'), options.get('shape')];
    if (whole.kind === example.kind && (whole.kind === 'missing' || whole.kind === 'array')) {
      refuseOption(call, 'needs either shape or batchShape');
    }
    const declared = declareInput(call, whole, call.arg(null), example, options.get('dtype'));
    return call.instance(symbolicType, { ...declared, name: readName(call, options) });
  },
  { fallback: 'unknown' },
);
