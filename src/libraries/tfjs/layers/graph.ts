import type TS from 'typescript';
import { Fault, NO_FACTS } from '../../../shape/index.js';
import { type Dims, joinDims } from './dims.js';
import type { LayerRule, Use } from './rule.js';

/** What is known of a real or symbolic tensor on its way through the layers. */
export interface Flow {
  readonly shape: Dims | undefined;
  readonly dtype?: string;
}

/** A symbolic tensor: a model's input, or what a layer makes of other symbolic tensors. */
export interface Symbolic extends Flow {
  /** The name of its input or layer, if the user gave one. */
  readonly name?: string;
  /** For a model's input: where its shape was stated. */
  readonly declaredAt?: TS.Node;
  /** For the input of one of several models: the shape that each of them takes. */
  readonly choices?: readonly Dims[];
  readonly source?: { readonly step: Step; readonly index: number };
}

/** A layer's configuration, which never changes. */
export interface Layer {
  /** What messages call it: `dense layer`. */
  readonly title: string;
  readonly node: TS.Node;
  readonly name?: string;
  /** Left out where its options are not known. */
  readonly rule?: LayerRule;
  /** The input that it gives to a sequential model as the first layer. */
  readonly input?: Symbolic;
  /** The shapes in its `weights` option. */
  readonly initialWeights?: readonly (Dims | undefined)[];
}

/** One application of a layer in a model. */
interface Step {
  readonly layer: Layer;
  readonly inputs: readonly Symbolic[];
  readonly builtFor: readonly Dims[] | undefined;
}

export interface Graph {
  readonly inputs: readonly Symbolic[];
  readonly outputs: readonly Symbolic[];
}

/** A fault, with the layer that has it. */
export class LayerFault extends Fault {
  constructor(
    { kind, text }: Fault,
    readonly layer: Layer,
    readonly inputs: readonly Flow[],
  ) {
    super(kind, text);
  }
}

export const UNKNOWN_FLOW: Symbolic = { shape: undefined };

export const PROBED_RANKS = [1, 2, 3, 4, 5, 6];

export function knownShapes(flows: readonly Flow[]): Dims[] | undefined {
  const shapes = flows.flatMap(({ shape }) => (shape ? [shape] : []));
  return shapes.length === flows.length ? shapes : undefined;
}

/** What a rule gives for every number of axes that its one unknown input could have. */
function probe(rule: LayerRule, inputs: readonly Flow[], use: Use): readonly (Dims | undefined)[] | undefined {
  if (inputs.filter(({ shape }) => !shape).length > 1) return undefined;
  const results = PROBED_RANKS.flatMap((rank) => {
    const shapes = inputs.map(({ shape }) => shape ?? Array<undefined>(rank).fill(undefined));
    try {
      return [rule.outputs(shapes, { ...use, facts: NO_FACTS })];
    } catch (fault) {
      if (fault instanceof Fault) return [];
      throw fault;
    }
  });
  return results[0]?.map((first, index) => results.reduce((common, result) => joinDims(common, result[index]), first));
}

/** The outputs of a layer, unless not even their number is known. It throws a `LayerFault`. */
export function runLayer(layer: Layer, inputs: readonly Flow[], use: Use): Flow[] | undefined {
  const { rule } = layer;
  if (!rule) return undefined;
  try {
    const shapes = knownShapes(inputs);
    const outputs = shapes ? rule.outputs(shapes, use) : probe(rule, inputs, use);
    const given = inputs[0]?.dtype ?? 'float32';
    if (use.real && rule.float === 'demands' && given !== 'float32') {
      throw new Fault('dtype', `needs float32, not ${given}`);
    }
    const isFloat = !use.real || rule.float !== undefined || inputs.every(({ dtype }) => dtype === 'float32');
    return outputs?.map((shape) => ({ shape, dtype: isFloat ? 'float32' : undefined }));
  } catch (fault) {
    throw fault instanceof Fault && !(fault instanceof LayerFault) ? new LayerFault(fault, layer, inputs) : fault;
  }
}

/** Sends inputs of these shapes through a model's layers. The model first casts them to its inputs' dtypes. */
export function replay(graph: Graph, fed: readonly (Dims | undefined)[], use: Pick<Use, 'real' | 'facts'>): Flow[] {
  const results = new Map<Step, Flow[] | undefined>();
  const flowAt = (symbolic: Symbolic): Flow => {
    const { source, shape, dtype } = symbolic;
    const position = graph.inputs.indexOf(symbolic);
    if (position >= 0) return { shape: fed[position], dtype };
    if (!source) return { shape: shape?.map((dim, axis) => dim ?? (axis === 0 ? fed[0]?.[0] : undefined)) };
    const { step, index } = source;
    if (!results.has(step)) {
      const again = { ...use, first: false, builtFor: step.builtFor };
      results.set(step, runLayer(step.layer, step.inputs.map(flowAt), again));
    }
    return results.get(step)?.[index] ?? UNKNOWN_FLOW;
  };
  return graph.outputs.map(flowAt);
}

/** The rule of a model that is used as a layer. */
export function graphRule(graph: Graph): LayerRule {
  return {
    outputs(inputs, use) {
      if (inputs.length < graph.inputs.length || (!use.real && inputs.length > graph.inputs.length)) {
        throw new Fault('shape', `takes ${graph.inputs.length === 1 ? 'one input' : `${graph.inputs.length} inputs`}`);
      }
      try {
        return replay(graph, inputs, use).map(({ shape }) => shape);
      } catch (fault) {
        // A nested model checks nothing until it runs.
        if (fault instanceof Fault && !use.real) return graph.outputs.map(() => undefined);
        throw fault;
      }
    },
  };
}

/** Every symbolic tensor that `outputs` are computed from, themselves included. */
export function ancestry(outputs: readonly Symbolic[]): Symbolic[] {
  const found = new Set(outputs);
  for (const { source } of found) for (const input of source?.step.inputs ?? []) found.add(input);
  return [...found];
}

/** `a` with some fields changed, or `a` itself if they are as they were, so that a loop's analysis can end. */
export function revise<T extends object>(a: T, fields: Partial<T>): T {
  return Object.entries(fields).every(([name, value]) => a[name as keyof T] === value) ? a : { ...a, ...fields };
}

export function agreed<T>(a: T | undefined, b: T | undefined): T | undefined {
  return a === b ? a : undefined;
}

/** What two symbolic tensors agree on: `a` itself, if that is all of it. */
export function joinSymbolic(a: Symbolic, b: Symbolic): Symbolic {
  return revise(a, {
    shape: joinDims(a.shape, b.shape),
    dtype: agreed(a.dtype, b.dtype),
    name: agreed(a.name, b.name),
    declaredAt: agreed(a.declaredAt, b.declaredAt),
    source: a === b ? a.source : undefined,
  });
}
