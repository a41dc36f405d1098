import { type Arg, type Call, type Literal, type ReportOptions, type Value } from '../../../analysis/index.js';
import { Fault } from '../../../shape/index.js';
import { batchAxisRepair, castRepair } from '../../common/repairs.js';
import { toShape } from './dims.js';
import { type Flow, knownShapes, LayerFault, runLayer, type Symbolic, UNKNOWN_FLOW } from './graph.js';
import { blamingLayer } from './reporting.js';
import type { Use } from './rule.js';
import type { LayerState } from './state.js';
import { oneOrList, symbolicType, symbolicValues } from './symbolic.js';
import { requireWeights, weightsOf } from './weights.js';

function useOf(call: Call, { unused, builtFor }: LayerState, real: boolean): Use {
  return { real, first: unused === true, builtFor, facts: call.facts };
}

/** Runs a layer, whose first use makes its weights. It throws a `LayerFault`. */
function run(state: LayerState, inputs: readonly Flow[], use: Use): { flows?: Flow[]; built: LayerState } {
  const { layer } = state;
  const flows = runLayer(layer, inputs, use);
  // If the layer was built elsewhere, these inputs have just proved to fit what it was built for.
  const built = { layer, builtFor: state.builtFor ?? knownShapes(inputs) };
  const weights = use.first && layer.initialWeights && weightsOf(built);
  try {
    if (weights) requireWeights(weights, layer.initialWeights, 'in order');
  } catch (fault) {
    throw fault instanceof Fault ? new LayerFault(fault, layer, inputs) : fault;
  }
  return { flows, built };
}

/** Applies a layer to symbolic tensors, and gives its outputs and next state. It throws a `LayerFault`. */
export function extendGraph(
  call: Call,
  state: LayerState,
  inputs: readonly Symbolic[],
): { outputs: Symbolic[] | undefined; next: LayerState } {
  const { layer } = state;
  const { flows, built } = run(state, inputs, useOf(call, state, false));
  const step = { layer, inputs, builtFor: built.builtFor };
  const outputs = flows?.map((flow, index) => ({ ...flow, name: layer.name, source: { step, index } }));
  return { outputs, next: { ...built, outputs: state.unused ? outputs : undefined } };
}

export function tensorValues(call: Call, flows: readonly Flow[]): Value | Literal {
  return oneOrList(flows.map(({ shape, dtype }) => call.tensor(shape && toShape(shape), dtype)));
}

function adviseOnTensor(call: Call, state: LayerState, x: Arg, fault: LayerFault): ReportOptions {
  if (fault.kind === 'dtype') return { repairs: [castRepair(call, x, 'float32')] };
  if (fault.kind !== 'rank') return {};
  try {
    runLayer(state.layer, [{ shape: [1, ...x.shape()] }], useOf(call, state, true));
  } catch (other) {
    if (other instanceof Fault) return {};
    throw other;
  }
  return {
    advice: `If ${x.label} is a single example, the batch axis is missing: add it with expandDims(0).`,
    repairs: [batchAxisRepair(call, x)],
  };
}

function operandsOf({ layer }: LayerState, inputs: Arg, settings: Arg): Arg[] {
  const states = settings.get('initialState');
  const extra = layer.rule?.recurrent && states.kind !== 'missing' && states.kind !== 'unknown' ? [states] : [];
  return [inputs, ...extra].flatMap((list) => (list.kind === 'unknown' ? [list] : list.asList().items()));
}

/** The `apply` method of a layer or a model. `update` is told the state that follows. */
export function applyLayer(
  call: Call,
  state: LayerState,
  [inputs, settings]: readonly [Arg, Arg],
  update: (next: LayerState) => void,
): Value | Literal {
  const operands = operandsOf(state, inputs, settings);
  if (operands.length > 0 && operands.every(({ kind }) => kind === 'tensor')) {
    const given = operands.map((operand) => ({ shape: operand.shape(), dtype: operand.dtype }));
    const { flows, built } = blamingLayer(
      call,
      () => run(state, given, useOf(call, state, true)),
      (fault) => (operands.length === 1 ? adviseOnTensor(call, state, operands[0]!, fault) : {}),
    );
    update(built);
    return flows ? tensorValues(call, flows) : call.giveUp(`the options of the ${state.layer.title} are not known`);
  }
  const symbolics = operands.map((operand) => operand.state(symbolicType));
  if (inputs.kind === 'unknown' || !symbolics.some(Boolean)) call.giveUp(`${inputs.label} is not a known tensor`);
  const given = symbolics.map((symbolic) => symbolic ?? UNKNOWN_FLOW);
  const { outputs, next } = blamingLayer(call, () => extendGraph(call, state, given), adviseOnInput);
  update(next);
  return oneOrList(symbolicValues(call, outputs ?? call.giveUp(`the output of the ${state.layer.title} is not known`)));
}

/** The usual causes of a wrong number of axes in a model's graph. */
export function adviseOnInput({ kind, inputs, layer }: LayerFault): ReportOptions {
  const [input] = inputs as readonly Symbolic[];
  if (kind !== 'rank' || inputs.length !== 1) return {};
  if (input!.declaredAt) return { advice: 'An input shape describes one example: the batch axis is added to it.' };
  const followsRecurrent = layer.rule?.recurrent && input!.source?.step.layer.rule?.recurrent;
  return followsRecurrent ? { advice: 'Set returnSequences on the recurrent layer before it.' } : {};
}
