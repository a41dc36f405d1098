import type { Call } from '../../../analysis/index.js';
import { exceeds } from '../../../shape/index.js';
import { adviseOnInput, extendGraph } from './apply.js';
import { formatDims, isSize } from './dims.js';
import { ancestry, type Symbolic, UNKNOWN_FLOW } from './graph.js';
import { blamingLayer } from './reporting.js';
import type { LayerState, ModelState } from './state.js';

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
  return { ...model, outputs: [UNKNOWN_FLOW], layers: undefined, training: undefined };
}

/** Starts a sequential model from what another model, or a layer in one, computes. */
export function adopt(model: ModelState, outputs: readonly Symbolic[] | undefined): ModelState {
  if (outputs?.length !== 1) return addUnknown(model);
  const sources = ancestry(outputs).filter(({ source }) => !source);
  const inputs = sources.every(({ declaredAt }) => declaredAt) ? sources : undefined;
  return { ...model, inputs, outputs, layers: undefined };
}

/** `Sequential.add`. An `inputShape` counts only on the first layer. */
export function addLayer(call: Call, model: ModelState, state: LayerState): Addition {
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
  if (!model.outputs) return model;
  const layers = model.layers?.slice(0, -1);
  if (layers?.length === 0) return { node: model.node, sequential: true, outputs: [], layers };
  return { ...model, layers, outputs: layers?.at(-1)!.outputs ?? [UNKNOWN_FLOW], training: undefined };
}
