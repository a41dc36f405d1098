import type { Call } from '../../../analysis/index.js';
import { exceeds, Fault, NO_FACTS } from '../../../shape/index.js';
import { adviseOnInput, extendGraph } from './apply.js';
import { formatDims, isSize } from './dims.js';
import { ancestry, runLayer, type Symbolic, UNKNOWN_FLOW } from './graph.js';
import { blamingLayer } from './reporting.js';
import { emptyModel, joinModels, type LayerState, type ModelState, weakenModel } from './state.js';

interface Addition {
  readonly model: ModelState;
  /** The state of the layer, once it is in the model. */
  readonly layer?: LayerState;
}

function soleOutput(call: Call, { layer }: LayerState, outputs: readonly Symbolic[] | undefined): Symbolic {
  const subject = `the ${layer.title} (${call.place(layer.node)})`;
  if (outputs && outputs.length !== 1) {
    call.fail('shape', `needs layers with one output, but ${subject} has ${outputs.length}`, { operands: [] });
  }
  const output = outputs?.[0] ?? UNKNOWN_FLOW;
  if (output.shape?.some((dim) => isSize(dim) && exceeds(0, dim))) {
    const input = formatDims(output.source!.step.inputs[0]!.shape ?? []);
    call.fail('shape', `would get a negative size: ${subject} turns ${input} into ${formatDims(output.shape)}`, {
      operands: [],
      advice: 'The input is too small for it.',
    });
  }
  return output;
}

function append(call: Call, model: ModelState, state: LayerState, input: Symbolic): Addition {
  const { outputs, next } = blamingLayer(call, () => extendGraph(call, state, [input]), adviseOnInput);
  const layers = model.layers && [...model.layers, next];
  return { model: { ...model, outputs: [soleOutput(call, state, outputs)], layers, training: undefined }, layer: next };
}

/** The model after a layer that is not known has been added. */
export function addUnknown(model: ModelState): ModelState {
  return { ...weakenModel(model), outputs: [UNKNOWN_FLOW] };
}

/** Starts a sequential model from what another model, or a layer in one, computes. */
export function adopt(model: ModelState, outputs: readonly Symbolic[] | undefined): ModelState {
  if (outputs?.length !== 1) return addUnknown(model);
  const sources = ancestry(outputs).filter(({ source }) => !source);
  const inputs = sources.every(({ declaredAt }) => declaredAt) ? sources : undefined;
  return { ...model, inputs, outputs, layers: undefined };
}

function accepts({ layer, unused, builtFor }: LayerState, input: Symbolic): boolean {
  try {
    const [output] = runLayer(layer, [input], { real: false, first: unused === true, builtFor, facts: NO_FACTS }) ?? [];
    return !output?.shape?.some((dim) => isSize(dim) && exceeds(0, dim));
  } catch (fault) {
    if (fault instanceof Fault) return false;
    throw fault;
  }
}

/** The layer is the first, or follows the others. A fault counts only if it can be neither. */
function addToEither(call: Call, model: ModelState, state: LayerState): Addition {
  if (!state.unused) return { model: addUnknown(model) };
  const { input } = state.layer;
  const [empty, filled] = [emptyModel(model.node), { ...model, mayBeEmpty: undefined }];
  if (input && !accepts(state, filled.outputs![0]!)) return addLayer(call, empty, state);
  if (!input || !accepts(state, input)) return addLayer(call, filled, state);
  const [first, later] = [empty, filled].map((one) => addLayer(call, one, state).model);
  return { model: joinModels(first!, later!), layer: { layer: state.layer } };
}

/** `Sequential.add`. An `inputShape` counts only on the first layer. */
export function addLayer(call: Call, model: ModelState, state: LayerState): Addition {
  if (model.mayBeEmpty) return addToEither(call, model, state);
  const last = model.outputs?.[0];
  if (last) return append(call, model, state, last);
  if (!state.unused) return { model: adopt(model, state.outputs) };
  const { input, title, node } = state.layer;
  if (!input) {
    call.fail(
      'shape',
      `needs an inputShape on the model's first layer, but the ${title} (${call.place(node)}) has none`,
      {
        operands: [],
      },
    );
  }
  return append(call, { ...model, inputs: [input] }, state, input);
}

export function popLayer(model: ModelState): ModelState {
  if (!model.outputs) return { ...model, isAbsent: undefined };
  const layers = model.layers?.slice(0, -1);
  if (layers?.length === 0) return emptyModel(model.node);
  if (!layers) return { ...addUnknown(model), inputs: undefined };
  return { ...model, layers, outputs: layers.at(-1)!.outputs ?? [UNKNOWN_FLOW], training: undefined };
}
