import type { Port, PortSize, Signature } from '../../analysis/index.js';
import { type Bytes, damaged } from '../bytes.js';
import { LIMITS, requireAtMost } from '../limits.js';
import { Table } from './flatbuffer.js';
import { ONNX_DTYPES } from './onnx.js';

// The slots of ONNX Runtime's ort.fbs that are read.
const SESSION = { version: 0, model: 1 };
const MODEL = { graph: 7 };
const GRAPH = { initializers: 0, values: 1, inputs: 5, outputs: 6, sparseInitializers: 7 };
const TENSOR = { name: 0, data: 4 };
const SPARSE_TENSOR = { values: 0 };
const VALUE_INFO = { name: 0, type: 2 };
const TYPE_INFO = { kind: 1, value: 2 };
const TENSOR_TYPE = { dtype: 0, shape: 1 };
const SHAPE = { dims: 0 };
const DIM = { value: 0 };
const DIM_VALUE = { kind: 0, size: 1, name: 2 };

const TYPE_KINDS = [undefined, 'tensor', 'sequence', 'map'];
const FIXED_DIM = 1;

function readSize(dim: Table): PortSize {
  const value = dim.table(DIM.value);
  const size = value?.byte(DIM_VALUE.kind) === FIXED_DIM ? value.int64(DIM_VALUE.size) : -1;
  return size >= 0 && Number.isSafeInteger(size) ? size : value?.string(DIM_VALUE.name) || null;
}

function readPort(name: string, info: Table): Port {
  const type = info.table(VALUE_INFO.type);
  const kind = TYPE_KINDS[type?.byte(TYPE_INFO.kind) ?? 0];
  if (kind !== 'tensor') return { name, dtype: kind };
  const tensor = type!.table(TYPE_INFO.value) ?? damaged();
  const dims = tensor.table(TENSOR_TYPE.shape)?.tables(SHAPE.dims);
  requireAtMost(dims?.length ?? 0, LIMITS.axes, 'axes in a shape');
  return { name, dtype: ONNX_DTYPES[tensor.int32(TENSOR_TYPE.dtype)], shape: dims?.map(readSize) };
}

export function readOrt(bytes: Bytes): Signature {
  const session = Table.root(bytes);
  // The version is written first, and so lies at the end: a file that was cut short lacks it.
  session.string(SESSION.version);
  const graph = session.table(SESSION.model)?.table(MODEL.graph) ?? damaged();
  const sparse = graph.tables(GRAPH.sparseInitializers).flatMap((tensor) => tensor.table(SPARSE_TENSOR.values) ?? []);
  const initializers = [...graph.tables(GRAPH.initializers), ...sparse];
  for (const tensor of initializers) tensor.requireBytes(TENSOR.data);
  const weights = new Set(initializers.map((tensor) => tensor.string(TENSOR.name)));
  const values = new Map(graph.tables(GRAPH.values).map((info) => [info.string(VALUE_INFO.name), info]));
  const portOf = (name: string): Port => readPort(name, values.get(name) ?? damaged());
  const inputs = graph.strings(GRAPH.inputs).filter((name) => !weights.has(name));
  return { format: 'onnx', inputs: inputs.map(portOf), outputs: graph.strings(GRAPH.outputs).map(portOf) };
}
