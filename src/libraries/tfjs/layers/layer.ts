import {
  type Arg,
  type Call,
  type InstanceType,
  type Literal,
  type Op,
  op,
  type OpOptions,
  type Ops,
  type Value,
} from '../../../analysis/index.js';
import { applyLayer } from './apply.js';
import type { RuleReader } from './catalogue/options.js';
import { toShape } from './dims.js';
import type { Symbolic } from './graph.js';
import { joinLayers, type LayerState, weakenLayer } from './state.js';
import { declareInput, dimsValue, oneOrList, readName, symbolicValues } from './symbolic.js';
import { readWeights, requireWeights, weightsOf } from './weights.js';

/** Members that change no shape. They are listed so that using them does not lose the object's state. */
export function harmless(...names: string[]): Ops {
  const model = op((call) => call.unknown(`${call.name} is not modelled`), { role: 'inert' });
  return Object.fromEntries(names.map((name) => [name, model]));
}

type Method = (call: Call, state: LayerState, self: Arg, a: Arg, b: Arg) => Value | Literal;

function method(model: Method, options?: OpOptions): Op {
  const stateOf = (call: Call, self: Arg): LayerState => self.state(layerType) ?? call.giveUp('the layer is not known');
  return op((call, self, a, b) => model(call, stateOf(call, self), self, a, b), { fallback: 'unknown', ...options });
}

function outputsOf(call: Call, { outputs }: LayerState): readonly Symbolic[] {
  return outputs ?? call.giveUp('the output of the layer is not known');
}

export const layerType: InstanceType<LayerState> = {
  name: 'Layer',
  mutable: true,
  join: joinLayers,
  weaken: weakenLayer,
  methods: {
    ...harmless('countParams', 'computeOutputShape', 'getConfig', 'getClassName', 'resetStates', 'dispose'),
    apply: method(
      (call, state, self, inputs, settings) =>
        applyLayer(call, state, [inputs, settings], (next) => call.update(self, layerType, next)),
      { mutates: weakenLayer },
    ),
    getWeights: method((call, state, _, trainableOnly) => {
      const weights = trainableOnly.kind === 'missing' ? weightsOf(state) : undefined;
      return weights?.map((shape) => call.tensor(toShape(shape))) ?? call.giveUp('the weights are not known');
    }),
    setWeights: method((call, state, _, list) => {
      const [expected, given] = [weightsOf(state), readWeights(call, list)];
      if (expected && given)
        call.amend(
          () => requireWeights(expected, given, 'in order'),
          () => ({ operands: [] }),
        );
      return undefined;
    }),
  },
  properties: {
    output: method((call, state) => oneOrList(symbolicValues(call, outputsOf(call, state)))),
    outputShape: method((call, state) => oneOrList(outputsOf(call, state).map(({ shape }) => dimsValue(call, shape)))),
  },
  setters: harmless('trainable', 'name'),
};

/** What stands for `inputShape` in the layers that have a shorthand for it. */
const INPUT_SHORTHANDS: Readonly<Record<string, (options: Arg, call: Call) => Arg>> = {
  dense(options, call) {
    // It is one size, even where nothing else is known of it.
    const size = options.get('inputDim');
    return size.kind === 'missing' ? size : call.arg([size.value]);
  },
  embedding: (options) => options.get('inputLength').or([null]),
};

function readInput(call: Call, kind: string, options: Arg): Symbolic | undefined {
  const [whole, stated] = [options.get('batchInputShape'), options.get('inputShape')];
  const batch = options.get('batchSize');
  if (whole.kind !== 'missing' || stated.kind !== 'missing') {
    const dtype = options.get('dtype');
    return declareInput(call, whole, batch, stated, dtype.kind === 'missing' ? options.get('inputDType') : dtype);
  }
  const shorthand = INPUT_SHORTHANDS[kind]?.(options, call);
  // With a shorthand the library ignores the dtype.
  return shorthand && shorthand.kind !== 'missing' ? declareInput(call, whole, batch, shorthand, whole) : undefined;
}

/** The factory function of one kind of layer, such as `tf.layers.dense`. */
export function layerFactory(kind: string, readRule: RuleReader): Op {
  return op(
    (call, options) => {
      const layer = {
        title: `${kind} layer`,
        node: call.node,
        name: readName(call, options),
        rule: call.attempt(() => readRule(options, call)),
        input: readInput(call, kind, options),
        initialWeights: readWeights(call, options.get('weights')),
      };
      return call.instance(layerType, { layer, unused: true });
    },
    { fallback: 'unknown' },
  );
}
