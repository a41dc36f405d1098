// A layers model from a file is built with the same layers as one in code, so the shapes that it gives are proofs.
import {
  type Call,
  type LayerLink,
  type LayerSpec,
  op,
  type Op,
  type Port,
  type Signature,
  type Value,
} from '../../../analysis/index.js';
import { accepting, declaredShape, type KnownModel, quoted } from '../../common/model-files.js';
import { pending } from '../../common/model-names.js';
import { extendGraph } from '../layers/apply.js';
import type { RuleReader } from '../layers/catalogue/options.js';
import { graphRule, type Layer, PROBED_RANKS, type Symbolic, UNKNOWN_FLOW } from '../layers/graph.js';
import { layerType } from '../layers/layer.js';
import { modelType } from '../layers/model.js';
import type { LayerRule } from '../layers/rule.js';
import { joinModels, type LayerState, type ModelState } from '../layers/state.js';
import { savedAt } from './saving.js';
import { fileOf, loadFrom } from './sources.js';

/** The readers of the layers' options, by their names in lower case. */
type Catalogue = ReadonlyMap<string, readonly [kind: string, read: RuleReader]>;

interface Built {
  readonly inputs: readonly Symbolic[];
  readonly outputs: readonly Symbolic[];
  readonly layers?: readonly LayerState[];
}

/** What a file's odd options or links make of a layer is left unknown: the file is not the code's to answer for. */
function orUnknown<T>(build: () => T): T | undefined {
  try {
    return build();
  } catch {
    return undefined;
  }
}

class Builder {
  constructor(
    private readonly call: Call,
    private readonly catalogue: Catalogue,
    private readonly file: string,
  ) {}

  input({ name, dtype, shape }: Port): Symbolic {
    const dims = shape?.map((size) => (typeof size === 'number' ? size : null));
    return { name, dtype: dtype ?? 'float32', shape: dims?.length ? dims : undefined, declaredAt: this.call.node };
  }

  private inputOf({ kind, name, options = {}, layers }: LayerSpec): Symbolic {
    if (kind === 'Sequential' && layers?.[0]) return this.inputOf(layers[0]);
    const { batchInputShape: shape, dtype } = options as { batchInputShape?: Port['shape']; dtype?: string };
    return this.input({ name: name ?? '', dtype, shape: Array.isArray(shape) ? shape : undefined });
  }

  private rule(spec: LayerSpec): LayerRule | undefined {
    const { call } = this;
    if (spec.layers && !spec.options) return graphRule(this.model(spec));
    const [, read] = this.catalogue.get(spec.kind.toLowerCase()) ?? [];
    const fields = Object.entries(spec.options ?? {}).map(([name, json]) => [name, call.json(json ?? null)]);
    const inner = spec.layers?.[0] && { layer: call.instance(layerType, this.layer(spec.layers[0])) };
    return read?.(call.arg(call.record({ ...(Object.fromEntries(fields) as Record<string, Value>), ...inner })), call);
  }

  private layer(spec: LayerSpec): LayerState {
    const [kind = spec.layers ? 'model' : 'custom'] = this.catalogue.get(spec.kind.toLowerCase()) ?? [];
    const layer: Layer = {
      title: `${kind} layer${spec.name === undefined ? '' : ` ${quoted(spec.name)}`} of ${this.file}`,
      node: this.call.node,
      name: spec.name,
      rule: orUnknown(() => this.rule(spec)),
    };
    return { layer, unused: true };
  }

  /** A layer that is not known still has its place and its name, so that a program can find it. */
  private apply(state: LayerState, inputs: readonly Symbolic[]): { outputs: readonly Symbolic[]; next: LayerState } {
    const { outputs, next } = orUnknown(() => extendGraph(this.call, state, inputs)) ?? {};
    if (outputs && next) return { outputs, next };
    const layer = { ...state.layer, rule: undefined };
    const source = { step: { layer, inputs, builtFor: undefined }, index: 0 };
    return { outputs: [{ shape: undefined, name: layer.name, source }], next: { layer } };
  }

  private sequential({ layers: specs = [] }: LayerSpec, input: Symbolic): Built {
    let output = input;
    // The list of a model with an input layer has it too, though some versions leave it out.
    const layers = specs.map((spec) => {
      const { outputs, next } = this.apply(this.layer(spec), [output]);
      output = outputs.length === 1 ? outputs[0]! : UNKNOWN_FLOW;
      return next;
    });
    return { inputs: [input], outputs: [output], layers: specs[0]?.kind === 'InputLayer' ? undefined : layers };
  }

  private functional({ layers = [], inputs = [], outputs = [] }: LayerSpec, given?: readonly Symbolic[]): Built {
    const specs = new Map(layers.map((spec) => [spec.name, spec]));
    const states = new Map<LayerSpec, LayerState>();
    const ins = inputs.map(
      ([name], index) => given?.[index] ?? this.inputOf(specs.get(name) ?? { kind: 'InputLayer' }),
    );
    const results = new Map<string, readonly Symbolic[]>(inputs.map(([name], index) => [`0 ${name}`, [ins[index]!]]));
    const follow = ([name, application, index]: LayerLink): Symbolic => {
      const [key, spec] = [`${application} ${name}`, specs.get(name)];
      // A model within a model counts its own construction as its first application.
      const links = spec?.inbound?.[spec.layers && !spec.options ? application - 1 : application];
      if (!results.has(key) && spec && links?.length) {
        results.set(key, []);
        const operands = links.map(follow);
        const applied = this.apply(states.get(spec) ?? this.layer(spec), operands);
        states.set(spec, applied.next);
        results.set(key, applied.outputs);
      }
      return results.get(key)?.[index] ?? { shape: undefined };
    };
    return { inputs: ins, outputs: outputs.map(follow) };
  }

  model(spec: LayerSpec, inputs?: readonly Symbolic[]): Built {
    return spec.kind === 'Sequential'
      ? this.sequential(spec, inputs?.[0] ?? this.inputOf(spec))
      : this.functional(spec, inputs);
  }
}

/** A signature that was written by hand has no layers, and only declares its outputs. */
function declaredOutputs(call: Call, { outputs }: Signature): Symbolic[] | undefined {
  if (outputs.length === 0) return undefined;
  return outputs.map((port) => {
    const shape = declaredShape(call, [port], new Map());
    const dims = Array.isArray(shape) ? port.shape!.map((size) => (typeof size === 'number' ? size : null)) : undefined;
    return { name: port.name, shape: dims };
  });
}

const MAX_RUNS = 100_000;

/** How often one pass may run a layer. A model within a model is run at each use, and for each rank if need be. */
function runsOf({ layers }: LayerSpec): number {
  const runs = layers?.map(
    (layer) => (layer.inbound?.length ?? 1) * runsOf(layer) * (layer.layers ? PROBED_RANKS.length : 1),
  );
  return runs?.reduce((sum, count) => sum + count, 0) ?? 1;
}

/** Each place gives one state for one file, however often it is run, so that those runs join to it. */
const states = new WeakMap<Call['node'], WeakMap<Signature, ModelState>>();

function stateOf(call: Call, catalogue: Catalogue, { file, signature }: KnownModel): ModelState {
  const known = states.get(call.node)?.get(signature);
  if (known) return known;
  const { topology, compiled } = signature;
  const builder = new Builder(call, catalogue, file);
  const inputs = signature.inputs.map((port) => builder.input(port));
  const state: ModelState = {
    node: call.node,
    file,
    sequential: topology?.kind === 'Sequential',
    isUncompiled: compiled === false,
    inputs,
    ...(topology
      ? orUnknown(() => (runsOf(topology) > MAX_RUNS ? undefined : builder.model(topology, inputs)))
      : { outputs: declaredOutputs(call, signature) }),
  };
  if (topology)
    states.set(call.node, (states.get(call.node) ?? new WeakMap<Signature, ModelState>()).set(signature, state));
  return state;
}

function portsOf({ signature }: KnownModel, { outputs }: ModelState): Port[] {
  return signature.outputs.map(({ name }, index) => ({
    name,
    shape: outputs?.[index]?.shape?.map((size) => (typeof size === 'number' ? size : null)),
  }));
}

export function layersLoader(readers: Readonly<Record<string, RuleReader>>): Op {
  const catalogue: Catalogue = new Map(Object.entries(readers).map((entry) => [entry[0].toLowerCase(), entry]));
  return op(
    (call, source, options) => {
      const saved = savedAt(call, fileOf(call, source, options));
      const found = loadFrom(call, source, options, 'layers', {
        outputsOf: (model) => model.signature.topology && portsOf(model, stateOf(call, catalogue, model)),
        isSavedByProgram: saved.isNamed,
        mayBeReplaced: saved.mayBeNewer,
      });
      const models = accepting(call, found ?? [], ({ file, signature }) =>
        signature.keras3
          ? {
              text: `cannot load ${file}, which was exported from Keras 3`,
              advice: 'TensorFlow.js reads the format of Keras 2: export it with tf_keras, or as a graph model.',
            }
          : undefined,
      );
      const states: (ModelState | undefined)[] = models.map((model) => stateOf(call, catalogue, model));
      if (found ? saved.mayBeNewer : saved.isNamed) states.push(saved.state());
      const state =
        states.length > 0 && states.every((one) => one !== undefined) ? states.reduce(joinModels) : undefined;
      return pending(call, call.instance(modelType, state ?? { node: call.node, sequential: false }), 'the model');
    },
    { fallback: (call) => call.promise(call.unknown('loading it fails')) },
  );
}
