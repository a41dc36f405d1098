import type { Port, Signature } from '../../analysis/index.js';
import { type Bytes, damaged } from '../bytes.js';
import { Table } from './flatbuffer.js';
import { asShape } from './json.js';

// The slots of TensorFlow Lite's schema.fbs that are read.
const MODEL = { subgraphs: 2, buffers: 4 };
const SUBGRAPH = { tensors: 0, inputs: 1, outputs: 2 };
const TENSOR = { shape: 0, type: 1, name: 3, shapeSignature: 7 };
const BUFFER = { data: 0, offset: 1, size: 2 };

const DTYPES: Readonly<Record<number, string>> = {
  0: 'float32',
  2: 'int32',
  3: 'uint8',
  6: 'bool',
  7: 'int16',
  9: 'int8',
  10: 'float64',
  15: 'uint32',
};

export function readTflite(bytes: Bytes): Signature {
  const model = Table.root(bytes);
  for (const buffer of model.tables(MODEL.buffers)) {
    buffer.requireBytes(BUFFER.data);
    if (buffer.int64(BUFFER.offset) + buffer.int64(BUFFER.size) > bytes.size) damaged();
  }
  const graph = model.tables(MODEL.subgraphs)[0] ?? damaged();
  const tensors = graph.tables(SUBGRAPH.tensors);
  const portAt = (index: number): Port => {
    const tensor = tensors[index] ?? damaged();
    // The plain shape shows a free size as 1.
    const signature = tensor.int32s(TENSOR.shapeSignature);
    const shape = asShape(signature.length > 0 ? signature : tensor.int32s(TENSOR.shape));
    return { name: tensor.string(TENSOR.name), dtype: DTYPES[tensor.byte(TENSOR.type)], shape };
  };
  return {
    format: 'tflite',
    inputs: graph.int32s(SUBGRAPH.inputs).map(portAt),
    outputs: graph.int32s(SUBGRAPH.outputs).map(portAt),
  };
}
