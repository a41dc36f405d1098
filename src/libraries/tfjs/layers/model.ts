import {
  type Arg,
  type Call,
  type InstanceType,
  type Literal,
  type Op,
  op,
  type Value,
} from '../../../analysis/index.js';
import { applyLayer } from './apply.js';
import { type Dims, toShape } from './dims.js';
import { ancestry, graphRule, revise, type Symbolic, UNKNOWN_FLOW } from './graph.js';
import { harmless, layerType } from './layer.js';
import { predict } from './running.js';
import { addLayer, addUnknown, adopt, popLayer } from './sequential.js';
import { emptyModel, joinModels, type LayerState, type ModelState, weakenModel } from './state.js';
import { checkDataset } from './streaming.js';
import { dimsValue, oneOrList, symbolicType, symbolicValues } from './symbolic.js';
import { checkExamples, fit, readTraining, scores } from './training.js';
import { readWeights, requireWeights, weightsOf } from './weights.js';
import { refuse } from '../../common/model-files.js';

type Method = (call: Call, state: ModelState, ...args: [Arg, Arg, Arg]) => Value | Literal;

function stateOf(call: Call, self: Arg): ModelState {
  return self.state(modelType) ?? call.giveUp('the model is not known');
}

/** Notes a call that runs or trains a model. What is not known of the model is left out of its state. */
function stateAtRun(call: Call, self: Arg): ModelState {
  const state = self.state(modelType) ?? { node: call.node, sequential: false };
  call.noteModelCall(state.inputs?.some(({ shape, choices }) => shape ?? choices) ?? false);
  return state;
}

function runner(model: Method): Op {
  return op((call, self, a, b, c) => model(call, stateAtRun(call, self), a, b, c), {
    role: 'model-call',
    fallback: 'unknown',
  });
}

function requireCompiled(call: Call, { isUncompiled, file }: ModelState): void {
  if (!isUncompiled || file === undefined) return;
  const text = `needs a compiled model, but ${file} has no training configuration, and compile has not been called`;
  refuse(call, { text, advice: 'Call compile({ optimizer, loss }) after loading it.' });
}

const lacking = op(
  (call) => refuse(call, { text: 'is a method of graph models, which a layers model lacks', advice: 'Use predict.' }),
  { fallback: 'unknown' },
);

function method(model: Method): Op {
  return op((call, self, a, b, c) => model(call, stateOf(call, self), a, b, c), { fallback: 'unknown' });
}

/** A method that changes a model. `spares` gives what no call of it can change, if anything. */
function change(
  next: (call: Call, state: ModelState, arg: Arg) => ModelState,
  spares?: (state: ModelState) => ModelState,
): Op {
  return op((call, self, arg) => void call.update(self, modelType, next(call, stateOf(call, self), arg)), {
    mutates: spares ?? true,
    fallback: () => undefined,
  });
}

/** A method that trains, and may call the user's callbacks while it does. */
function training(check: (...args: Parameters<Method>) => void, optionsAt: number): Op {
  const finish = (call: Call): Value => {
    const options = call.args[optionsAt];
    if (options) call.escape(options.get('callbacks'));
    return call.promise(call.unknown(`it comes from ${call.name}`));
  };
  return op(
    (call, self, a, b, c) => {
      const state = stateAtRun(call, self);
      requireCompiled(call, state);
      check(call, state, a, b, c);
      return finish(call);
    },
    { role: 'model-call', fallback: finish },
  );
}

function asLayer({ node, inputs, outputs }: ModelState): LayerState {
  const rule = inputs && outputs?.length ? graphRule({ inputs, outputs }) : undefined;
  return { layer: { title: 'model', node, rule } };
}

/** A layer, or a model that is used as one. */
export function layerOf(arg: Arg): LayerState | undefined {
  const model = arg.state(modelType);
  return model ? asLayer(model) : arg.state(layerType);
}

function add(call: Call, model: ModelState, layer: Arg): ModelState {
  if (!model.outputs) return (call.escape(layer), revise(model, { isAbsent: undefined }));
  const nested = layer.state(modelType);
  if (nested && model.outputs?.length === 0) return adopt(model, nested.outputs);
  const state = layerOf(layer);
  if (!state) {
    call.escape(layer);
    return addUnknown(model);
  }
  const added = addLayer(call, model, state);
  if (added.layer && !nested) call.update(layer, layerType, added.layer);
  return added.model;
}

function compile(call: Call, model: ModelState, options: Arg): ModelState {
  const training = model.outputs && readTraining(call, model.outputs, options);
  for (const name of ['loss', 'metrics']) call.escape(options.get(name));
  return { ...model, training, isUncompiled: undefined, mayBeEmpty: undefined };
}

function findLayer({ layers, outputs = [] }: ModelState, key: Arg): LayerState | undefined {
  if (key.kind === 'number') return layers?.[key.number()];
  const name = key.string();
  const made = ancestry(outputs).filter((symbolic) => symbolic.name === name && symbolic.source);
  const step = made[0]?.source!.step;
  if (!step) return undefined;
  // A layer with several outputs may have some that the model does not use.
  return {
    layer: step.layer,
    builtFor: step.builtFor,
    outputs: step.layer.rule?.recurrent || made.length > 1 ? undefined : made,
  };
}

function weightsByLayer(call: Call, { layers }: ModelState): (readonly Dims[])[] {
  const giveUp = (): never => call.giveUp('the weights of the model are not known');
  return [...new Map((layers ?? giveUp()).map((state) => [state.layer, weightsOf(state) ?? giveUp()])).values()];
}

function ports(
  side: 'inputs' | 'outputs',
  present: (call: Call, symbolics: readonly Symbolic[]) => Value | Literal,
): Op {
  return method((call, state) =>
    present(call, (!state.mayBeEmpty && state[side]) || call.giveUp(`the ${side} of the model are not known`)),
  );
}

const onePort = (call: Call, symbolics: readonly Symbolic[]): Value | Literal =>
  oneOrList(symbolicValues(call, symbolics));

const namesOf = (call: Call, symbolics: readonly Symbolic[]): Value[] =>
  symbolics.map(({ name }) => call.text(name === undefined ? [] : [name]));

/** The list is the model's own, and some programs cut layers off with `model.layers.pop()`. */
function listLayers(call: Call, self: Arg): Value[] {
  const state = stateOf(call, self);
  const { parent } = call.node;
  if (call.ts.isPropertyAccessExpression(parent) && /^(pop|push|shift|unshift|splice)$/.test(parent.name.text)) {
    call.update(self, modelType, { ...state, layers: undefined });
  }
  return (state.layers ?? call.giveUp('the layers are not known')).map((layer) => call.instance(layerType, layer));
}

const forget = op((call, self) => void call.update(self, modelType, undefined), { mutates: true });

export const modelType: InstanceType<ModelState> = {
  name: 'LayersModel',
  mutable: true,
  join: joinModels,
  weaken: weakenModel,
  methods: {
    ...harmless('summary', 'save', 'dispose', 'toJSON', 'getConfig', 'getClassName', 'countParams', 'build'),
    ...harmless('loadWeights', 'resetStates', 'computeOutputShape', 'execute'),
    ...harmless('getUserDefinedMetadata', 'setUserDefinedMetadata'),
    add: change(add),
    pop: change((_, state) => popLayer(state)),
    compile: change(compile, (state) => ({ ...state, training: undefined, isUncompiled: undefined })),
    apply: method((call, state, inputs, settings) => applyLayer(call, asLayer(state), [inputs, settings], () => {})),
    executeAsync: lacking,
    predictAsync: lacking,
    predict: runner((call, state, x) => predict(call, state, x)),
    predictOnBatch: runner((call, state, x) => predict(call, state, x, { exact: true })),
    fit: training(fit, 3),
    trainOnBatch: training(checkExamples, 3),
    fitDataset: training(checkDataset, 2),
    evaluateDataset: training(checkDataset, 2),
    evaluate: runner((call, state, x, y) => {
      requireCompiled(call, state);
      checkExamples(call, state, x, y);
      return scores(call, state);
    }),
    getWeights: method((call, state, trainableOnly) => {
      // Freezing a layer moves its weights to the end, so the order is certain only where one layer has any.
      const [weights, ...others] = weightsByLayer(call, state).filter((shapes) => shapes.length > 0);
      if (!weights || others.length > 0 || trainableOnly.kind !== 'missing')
        return call.giveUp('the order of the weights is not known');
      return weights.map((shape) => call.tensor(toShape(shape)));
    }),
    setWeights: method((call, state, list) => {
      const given = readWeights(call, list);
      if (given)
        call.amend(
          () => requireWeights(weightsByLayer(call, state).flat(), given, 'any order'),
          () => ({ operands: [] }),
        );
      return undefined;
    }),
    getLayer: method((call, state, name, index) => {
      const found = findLayer(state, index.kind === 'missing' ? name : index);
      return call.instance(layerType, found ?? call.giveUp('the layer is not known'));
    }),
  },
  properties: {
    inputs: ports('inputs', symbolicValues),
    outputs: ports('outputs', symbolicValues),
    inputNames: ports('inputs', namesOf),
    outputNames: ports('outputs', namesOf),
    input: ports('inputs', onePort),
    output: ports('outputs', onePort),
    outputShape: ports('outputs', (call, outputs) => oneOrList(outputs.map(({ shape }) => dimsValue(call, shape)))),
    layers: op(listLayers, { fallback: 'unknown' }),
  },
  setters: { ...harmless('trainable', 'stopTraining', 'name', 'optimizer'), inputs: forget, outputs: forget },
};

export const sequential = op(
  (call, options) => {
    const empty = emptyModel(call.node);
    const list = options.get('layers');
    const layers = list.kind === 'missing' ? [] : call.attempt(() => list.items());
    if (!layers) call.escape(list);
    return call.instance(
      modelType,
      layers?.reduce((model, layer) => add(call, model, layer), empty) ?? addUnknown(empty),
    );
  },
  { fallback: 'unknown' },
);

/** One symbolic tensor or a list of them, if their number is known. */
function readSymbolics(call: Call, list: Arg): Symbolic[] | undefined {
  return call.attempt(() =>
    list
      .asList()
      .items()
      .map((item) => item.state(symbolicType) ?? { ...UNKNOWN_FLOW }),
  );
}

export const functionalModel = op((call, options) => {
  const [inputs, outputs] = [readSymbolics(call, options.get('inputs')), readSymbolics(call, options.get('outputs'))];
  return call.instance(modelType, { node: call.node, sequential: false, inputs, outputs });
});
