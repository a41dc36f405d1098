import {
  type GraphNode,
  type Json,
  nodeNameOf,
  type Port,
  type PortSize,
  type Signature,
  traceGraph,
} from '../../analysis/index.js';
import { damaged } from '../bytes.js';
import { asList, asShape, asString, at, entriesOf, isList } from './json.js';

/** The dtype that TensorFlow.js demands for each of TensorFlow's, which a file gives by name or by number. */
const DTYPES: readonly (readonly [string, readonly Json[]])[] = [
  ['float32', ['DT_FLOAT', 1, 'DT_DOUBLE', 2, 'DT_HALF', 19]],
  ['int32', ['DT_INT32', 3, 'DT_UINT8', 4, 'DT_INT8', 6, 'DT_INT64', 9]],
  ['string', ['DT_STRING', 7]],
  ['bool', ['DT_BOOL', 10]],
];

function readDtype(type: Json | undefined): string | undefined {
  return DTYPES.find(([, spellings]) => spellings.includes(type ?? null))?.[0];
}

function readShape(shape: Json | undefined): PortSize[] | undefined {
  if (shape === undefined || at(shape, 'unknownRank')) return undefined;
  const sizes = asList(at(shape, 'dim') ?? []).map((dim) => at(dim, 'size') ?? null);
  return asShape(sizes.map((size) => (typeof size === 'string' ? Number(size) : size)));
}

function readNode(node: Json): [string, GraphNode] {
  const [name, op] = [asString(at(node, 'name')), asString(at(node, 'op'))];
  const inputs = asList(at(node, 'input') ?? []).map((input) => nodeNameOf(asString(input)));
  if (!op.startsWith('Placeholder')) return [name, { op, inputs }];
  const dtype = readDtype(at(node, 'attr', 'dtype', 'type'));
  return [name, { op, inputs, port: { name, dtype, shape: readShape(at(node, 'attr', 'shape', 'shape')) } }];
}

/** The entries of one side of a signature, as the library keeps them: one for each tensor that the graph has. */
function readEntries(
  side: Json | undefined,
  nodes: ReadonlyMap<string, GraphNode>,
): { name: string; key: string; entry: Json | undefined }[] {
  const entries = entriesOf(side).map(([key, entry]) => ({ name: asString(at(entry, 'name')), key, entry }));
  const distinct = new Map(entries.map((entry) => [entry.name, entry]));
  return [...distinct.values()].filter(({ name }) => nodes.has(nodeNameOf(name)));
}

function readInputs(side: Json | undefined, nodes: ReadonlyMap<string, GraphNode>): Port[] {
  if (entriesOf(side).length === 0) return [...nodes.values()].flatMap(({ port }) => port ?? []);
  // The library checks an input against its node, and fills in those that stand for resources itself.
  return readEntries(side, nodes)
    .filter(({ entry }) => at(entry, 'resourceId') === undefined)
    .map(({ name, key }) => ({ ...nodes.get(nodeNameOf(name))!.port, name: nodeNameOf(name), key }));
}

function readOutputs(side: Json | undefined, nodes: ReadonlyMap<string, GraphNode>): Port[] {
  if (entriesOf(side).length === 0) {
    const used = new Set([...nodes.values()].flatMap(({ inputs }) => inputs));
    return [...nodes.keys()].filter((name) => !used.has(name)).map((name) => ({ name }));
  }
  const entries = readEntries(side, nodes);
  const counts = new Map<string, number>();
  for (const { name } of entries) counts.set(nodeNameOf(name), (counts.get(nodeNameOf(name)) ?? 0) + 1);
  return entries.map(({ name, key, entry }) => {
    // Of two outputs of one node, the library gives the last one twice.
    if (counts.get(nodeNameOf(name))! > 1) return { name, key };
    const shape = readShape(at(entry, 'tensorShape'));
    // Converters write an empty shape where they know none.
    return { name, key, dtype: readDtype(at(entry, 'dtype')), shape: shape?.length ? shape : undefined };
  });
}

export function readGraphModel(file: Json): Signature {
  const nodes = new Map(asList(at(file, 'modelTopology', 'node')).map(readNode));
  for (const { inputs } of nodes.values()) if (!inputs.every((input) => nodes.has(input))) damaged();
  const signature = at(file, 'userDefinedMetadata', 'signature') ?? at(file, 'signature');
  const [inputs, outputs] = [readInputs(at(signature, 'inputs'), nodes), readOutputs(at(signature, 'outputs'), nodes)];
  const keys = at(file, 'userDefinedMetadata', 'structuredOutputKeys');
  const namesOf = (ports: Port[]): string[] => ports.map(({ name }) => name);
  return {
    format: 'graph',
    inputs,
    outputs,
    nodes,
    asyncOp: traceGraph(nodes, namesOf(inputs), namesOf(outputs)).asyncOp,
    structuredOutputKeys: isList(keys) ? keys.map(asString) : undefined,
  };
}
