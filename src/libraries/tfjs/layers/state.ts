import type TS from 'typescript';
import { joinDims, sameDims, type Dims } from './dims.js';
import { agreed, joinSymbolic, type Layer, revise, type Symbolic, UNKNOWN_FLOW } from './graph.js';

export interface LayerState {
  readonly layer: Layer;
  /** It has not been applied yet, for certain. */
  readonly unused?: boolean;
  readonly builtFor?: readonly Dims[];
  /** What it gave, if it has been applied once, to symbolic tensors. */
  readonly outputs?: readonly Symbolic[];
}

export interface Training {
  /** For each output: its loss's name, `custom` for a function, or undefined if that is not known. */
  readonly losses: readonly (string | undefined)[];
  /** The number of metrics of each output. */
  readonly metrics: number | undefined;
}

/** A part that is not known is left out. */
export interface ModelState {
  readonly node: TS.Node;
  /** The file that it was loaded from, as messages call it. */
  readonly file?: string;
  readonly sequential: boolean;
  readonly inputs?: readonly Symbolic[];
  /** A sequential model has one output, or none while it is empty. */
  readonly outputs?: readonly Symbolic[];
  /** Those of a sequential model, in order. */
  readonly layers?: readonly LayerState[];
  readonly training?: Training;
  /** It has certainly not been compiled. */
  readonly isUncompiled?: boolean;
  /** It is as described, or else has no layers yet. Such a model cannot be compiled or run. */
  readonly mayBeEmpty?: boolean;
  /** It is loaded from where the program has not been seen to save a model, and so does not count in a join. */
  readonly isAbsent?: boolean;
}

function joinAll(
  a: readonly Symbolic[] | undefined,
  b: readonly Symbolic[] | undefined,
  join: typeof joinSymbolic = joinSymbolic,
): readonly Symbolic[] | undefined {
  if (!a || a.length !== b?.length) return undefined;
  const joined = a.map((symbolic, index) => join(symbolic, b[index]!));
  return joined.every((symbolic, index) => symbolic === a[index]) ? a : joined;
}

const MAX_CHOICES = 6;

function joinInputs(a: Symbolic, b: Symbolic): Symbolic {
  const [own, others] = [a, b].map(({ choices, shape }) => choices ?? (shape && [shape]));
  const added = others?.filter((shape) => !own?.some((one) => joinDims(one, shape) === one));
  const all = own && added && own.length + added.length <= MAX_CHOICES ? [...own, ...added] : undefined;
  return revise(joinSymbolic(a, b), { choices: all && added!.length === 0 ? a.choices : all });
}

export function joinLayers(a: LayerState, b: LayerState): LayerState | undefined {
  if (a.layer !== b.layer) return undefined;
  const sameBuild = a.builtFor?.every((shape, index) => sameDims(shape, b.builtFor?.[index]));
  return revise(a, {
    unused: agreed(a.unused, b.unused),
    builtFor: sameBuild ? a.builtFor : undefined,
    outputs: agreed(a.outputs, b.outputs),
  });
}

/** Other code may apply a layer, but cannot change its options or the shapes of its weights. */
export function weakenLayer(state: LayerState): LayerState {
  return revise(state, { unused: undefined, outputs: undefined });
}

const SEVERAL_FILES = 'each file that may be loaded';
const UNKNOWN_OUTPUT = [UNKNOWN_FLOW];

export function emptyModel(node: TS.Node): ModelState {
  return { node, sequential: true, outputs: [], layers: [], isUncompiled: true };
}

/** A model that is not compiled cannot be trained, and so does not count. */
function joinTraining(a: ModelState, b: ModelState): Training | undefined {
  if (a.isUncompiled || b.isUncompiled) return a.training ?? b.training;
  return JSON.stringify(a.training) === JSON.stringify(b.training) ? a.training : undefined;
}

export function joinModels(a: ModelState, b: ModelState): ModelState {
  if (a.isAbsent || b.isAbsent) return b.isAbsent ? a : b;
  const filled = [a, b].filter(({ sequential, outputs }) => !sequential || outputs?.length !== 0);
  if (filled.length === 0) return a;
  if (filled.length === 1 && filled[0]!.sequential) return revise(filled[0]!, { layers: undefined, mayBeEmpty: true });
  const sequential = a.sequential || b.sequential;
  const outputs = a.outputs === b.outputs ? a.outputs : joinAll(a.outputs, b.outputs);
  return revise(a, {
    inputs: joinAll(a.inputs, b.inputs, joinInputs),
    file: a.file === b.file ? a.file : a.file && b.file && SEVERAL_FILES,
    sequential,
    outputs: outputs ?? (a.sequential && b.sequential ? UNKNOWN_OUTPUT : undefined),
    isUncompiled: agreed(a.isUncompiled, b.isUncompiled),
    layers: agreed(a.layers, b.layers),
    training: joinTraining(a, b),
    mayBeEmpty: a.mayBeEmpty ?? b.mayBeEmpty,
  });
}

/** Other code may compile a model or add layers to it, but its inputs stay. */
export function weakenModel(state: ModelState): ModelState {
  return revise(state, {
    inputs: state.mayBeEmpty ? undefined : state.inputs,
    mayBeEmpty: undefined,
    isAbsent: undefined,
    outputs: state.sequential && state.outputs ? UNKNOWN_OUTPUT : state.outputs,
    layers: undefined,
    isUncompiled: undefined,
    training: undefined,
  });
}
