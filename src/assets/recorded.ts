// tensor-signatures.json. docs/models.md describes the format, and fixtures/signatures holds each version of it.
import type { Json, LayerSpec, ModelFormat, Port, Signature } from '../analysis/index.js';
import { damaged, Unreadable } from './bytes.js';
import { asList, asString, at, entriesOf, isList, isObject } from './formats/json.js';
import { readLink } from './formats/layers-model.js';
import { LIMITS, requireAtMost } from './limits.js';

export const SIGNATURES_FILE = 'tensor-signatures.json';
const VERSION = 1;
const FORMATS: readonly ModelFormat[] = ['onnx', 'graph', 'layers', 'tflite', 'safetensors'];

export interface Recorded extends Omit<Signature, 'nodes'> {
  /** The size of a local file, by which a Git LFS pointer shows that the record is out of date. */
  readonly bytes?: number;
}

/** The entries as they are written, so that one which is malformed costs only itself. */
export type Entries = ReadonlyMap<string, Json | undefined>;

/** It throws `Unreadable`. */
export function parseEntries(text: string): Entries {
  let file: Json;
  try {
    file = JSON.parse(text) as Json;
  } catch (error) {
    throw new Unreadable(`is not valid JSON (${(error as Error).message})`);
  }
  const [version, models] = [at(file, 'version'), at(file, 'models')];
  if (typeof version === 'number' && version > VERSION)
    throw new Unreadable(`has version ${version}, which needs a newer eslint-plugin-tensor`);
  if (version !== VERSION || !isObject(models)) throw new Unreadable(`needs "version": ${VERSION} and "models": {...}`);
  return new Map(entriesOf(models));
}

function optional<T>(json: Json | undefined, read: (json: Json) => T): T | undefined {
  return json === undefined ? undefined : read(json);
}

const listOf =
  <T>(read: (json: Json) => T) =>
  (json: Json | undefined): T[] =>
    asList(json).map((item) => read(item));
const asBoolean = (json: Json): boolean => (typeof json === 'boolean' ? json : damaged());

function readPort(json: Json): Port {
  const shape = optional(at(json, 'shape'), asList);
  requireAtMost(shape?.length ?? 0, LIMITS.axes, 'axes in a shape');
  return {
    name: asString(at(json, 'name')),
    key: optional(at(json, 'key'), asString),
    dtype: optional(at(json, 'dtype'), asString),
    shape: shape?.map((size) => {
      if (size === null || typeof size === 'string') return size;
      return Number.isSafeInteger(size) ? ((size as number) < 0 ? null : (size as number)) : damaged();
    }),
  };
}

function readTopology(topology: Json): LayerSpec {
  let count = 0;
  const read = (json: Json, depth: number): LayerSpec => {
    requireAtMost(++count, LIMITS.layers, 'layers');
    requireAtMost(depth, LIMITS.nesting, 'models within one another');
    return {
      kind: asString(at(json, 'kind')),
      name: optional(at(json, 'name'), asString),
      options: optional(at(json, 'options'), (options) => (isObject(options) ? options : damaged())),
      layers: optional(
        at(json, 'layers'),
        listOf((layer) => read(layer, depth + 1)),
      ),
      inbound: optional(at(json, 'inbound'), listOf(listOf(readLink))),
      inputs: optional(at(json, 'inputs'), listOf(readLink)),
      outputs: optional(at(json, 'outputs'), listOf(readLink)),
    };
  };
  return read(topology, 0);
}

/** It throws `Unreadable`. */
export function readEntry(json: Json | undefined): Recorded {
  const bytes = at(json, 'bytes');
  return {
    format: FORMATS.find((format) => format === at(json, 'format')) ?? damaged(),
    bytes: typeof bytes === 'number' ? bytes : undefined,
    inputs: listOf(readPort)(at(json, 'inputs')),
    outputs: listOf(readPort)(at(json, 'outputs') ?? []),
    asyncOp: optional(at(json, 'asyncOp'), asString),
    structuredOutputKeys: optional(at(json, 'structuredOutputKeys'), listOf(asString)),
    compiled: optional(at(json, 'compiled'), asBoolean),
    keras3: optional(at(json, 'keras3'), asBoolean),
    topology: optional(at(json, 'topology'), readTopology),
  };
}

export function entryOf(signature: Signature, bytes?: number): Json {
  const { format, ...rest } = signature;
  return JSON.parse(JSON.stringify({ format, bytes, ...rest, nodes: undefined })) as Json;
}

/** Ports and plain layers take one line each, which keeps the file short and its diffs readable. */
function print(json: Json | undefined, indent: string, isItem: boolean): string {
  const isLeaf = isList(json) ? !json.some(isObject) : !isObject(json) || (isItem && !json.layers);
  if (isLeaf || indent.length > 8 * LIMITS.nesting) return JSON.stringify(json);
  const inner = `${indent}  `;
  const lines = isList(json)
    ? json.map((item) => print(item, inner, true))
    : entriesOf(json).map(([name, value]) => `${JSON.stringify(name)}: ${print(value, inner, false)}`);
  const [open, close] = isList(json) ? '[]' : '{}';
  return lines.length === 0 ? '{}' : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

export function printEntries(entries: Entries): string {
  const sorted = [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  return `${print({ version: VERSION, models: Object.fromEntries(sorted) }, '', false)}\n`;
}
