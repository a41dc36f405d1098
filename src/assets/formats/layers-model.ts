import type { Json, JsonObject, LayerLink, LayerSpec, Port, Signature } from '../../analysis/index.js';
import { damaged } from '../bytes.js';
import { LIMITS, requireAtMost } from '../limits.js';
import { asList, asShape, asString, at, entriesOf, isList, isObject } from './json.js';

const NO_BEARING_ON_SHAPES =
  /(initializer|regularizer|constraint|activation|dropout)$|^(name|trainable|sparse|ragged|rate|seed|momentum|epsilon|implementation)$/;
/** The options whose values, like their names, are in snake case. */
const ENUMERATED = /^(dataFormat|outputMode)$/;

function camelCase(name: string): string {
  return name.replace(/_+([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
}

function isPlain(json: Json | undefined, depth: number = 0): boolean {
  if (!isList(json)) return !isObject(json);
  return depth < 2 && json.length <= LIMITS.axes && json.every((item) => isPlain(item, depth + 1));
}

function readOptions(config: Json | undefined): JsonObject {
  const kept = entriesOf(config).filter(
    ([name, value]) => !NO_BEARING_ON_SHAPES.test(name) && isPlain(value) && (value !== null || name === 'merge_mode'),
  );
  return Object.fromEntries(
    kept
      .map(([name, value]) => [camelCase(name), value] as const)
      .map(([name, value]) => [name, ENUMERATED.test(name) && typeof value === 'string' ? camelCase(value) : value]),
  );
}

export function readLink(json: Json): LayerLink {
  const [name, application, output] = asList(json);
  return typeof application === 'number' && typeof output === 'number'
    ? [asString(name), application, output]
    : damaged();
}

/** Keras writes a lone link, or links by name, in ways that are not followed. */
function readLinks(json: Json | undefined): LayerLink[] | undefined {
  return isList(json) && json.every(isList) ? json.map(readLink) : undefined;
}

class TopologyReader {
  private layers = 0;
  isKeras3 = false;

  read(json: Json | undefined, depth: number): LayerSpec {
    requireAtMost(++this.layers, LIMITS.layers, 'layers');
    requireAtMost(depth, LIMITS.nesting, 'models within one another');
    const [kind, config] = [asString(at(json, 'class_name')), at(json, 'config')];
    const name = at(json, 'name') ?? at(config, 'name');
    const inbound = asList(at(json, 'inbound_nodes') ?? []);
    const hasShape = (at(config, 'batch_input_shape') ?? at(config, 'input_shape')) !== undefined;
    this.isKeras3 ||= inbound.some(isObject) || (kind === 'InputLayer' && !hasShape && !!at(config, 'batch_shape'));
    const wrapped = at(config, 'layer') ?? at(config, 'cell');
    const inner = isList(config) ? config : isObject(wrapped) ? [wrapped] : at(config, 'layers');
    return {
      kind,
      name: typeof name === 'string' ? name : undefined,
      options: isList(config) || at(config, 'layers') ? undefined : readOptions(config),
      layers: isList(inner) ? inner.map((layer) => this.read(layer, depth + 1)) : undefined,
      inbound: inbound.length > 0 ? inbound.map((links) => readLinks(links) ?? []) : undefined,
      inputs: readLinks(at(config, 'input_layers')),
      outputs: readLinks(at(config, 'output_layers')),
    };
  }
}

function inputOf({ kind, name = '', options, layers, inputs }: LayerSpec): Port[] {
  if (kind === 'Sequential') return layers?.[0] ? inputOf(layers[0]) : damaged();
  if (inputs) {
    requireAtMost(inputs.length, LIMITS.layers, 'inputs');
    const byName = new Map(layers?.map((layer) => [layer.name, layer]));
    return inputs.flatMap(([input]) =>
      inputOf({ ...(byName.get(input) ?? damaged()), inputs: undefined, kind: 'InputLayer' }),
    );
  }
  const example = options?.inputShape;
  const shape = options?.batchInputShape ?? (isList(example) ? [null, ...example] : undefined);
  return [
    {
      name: kind === 'InputLayer' ? name : `${name}_input`,
      dtype: typeof options?.dtype === 'string' ? options.dtype : 'float32',
      shape: shape === undefined ? undefined : asShape(shape),
    },
  ];
}

export function readLayersModel(file: Json): Signature {
  const reader = new TopologyReader();
  const topology = reader.read(at(file, 'modelTopology', 'model_config') ?? at(file, 'modelTopology'), 0);
  if (reader.isKeras3) return { format: 'layers', inputs: [], outputs: [], keras3: true };
  const isSequential = topology.kind === 'Sequential';
  if (!isSequential && !topology.inputs) damaged();
  const names = isSequential ? [topology.layers?.at(-1)?.name ?? ''] : topology.outputs?.map(([name]) => name);
  return {
    format: 'layers',
    inputs: inputOf(topology),
    outputs: (names ?? damaged()).map((name) => ({ name })),
    compiled: at(file, 'trainingConfig') !== undefined,
    topology,
  };
}
