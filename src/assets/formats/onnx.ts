import { PbfReader } from 'pbf';
import type { Port, PortSize, Signature } from '../../analysis/index.js';
import { type Bytes, damaged, textOf, Unreadable } from '../bytes.js';
import { fieldCounter, LIMITS, requireAtMost } from '../limits.js';

/** By their numbers in `TensorProto.DataType`, with ONNX Runtime's names. */
export const ONNX_DTYPES: Readonly<Record<number, string>> = {
  1: 'float32',
  2: 'uint8',
  3: 'int8',
  4: 'uint16',
  5: 'int16',
  6: 'int32',
  7: 'int64',
  8: 'string',
  9: 'bool',
  10: 'float16',
  11: 'float64',
  12: 'uint32',
  13: 'uint64',
  21: 'uint4',
  22: 'int4',
};

// The numbers of the fields of onnx.proto that are read.
const MODEL = { irVersion: 1, graph: 7 };
const GRAPH = { initializer: 5, input: 11, output: 12, sparseInitializer: 15 };
const TENSOR = { name: 8 };
const SPARSE_TENSOR = { values: 1 };
const VALUE_INFO = { name: 1, type: 2 };
const TYPE = { tensor: 1, sequence: 4, map: 5, optional: 9 };
const OPTIONAL = { type: 1 };
const TENSOR_TYPE = { dtype: 1, shape: 2 };
const SHAPE = { dim: 1 };
const DIM = { value: 1, name: 2 };

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];
/** A tag, and a value or a length. */
const LONGEST_HEAD = 20;

interface Range {
  readonly start: number;
  readonly end: number;
}

interface Field extends Range {
  readonly number: number;
  /** That of a varint. */
  readonly value: number;
}

/** Walks protobuf messages by the heads of their fields, so that it reads no weights. */
class Walker {
  private readonly count = fieldCounter();

  constructor(private readonly bytes: Bytes) {}

  private fieldAt(position: number, limit: number): Field {
    this.count();
    const head = new PbfReader(this.bytes.read(position, Math.min(LONGEST_HEAD, limit - position)));
    const varint = (isSigned: boolean): number => {
      try {
        return head.readVarint(isSigned);
      } catch {
        return damaged();
      }
    };
    const tag = varint(false);
    const [number, type] = [Math.floor(tag / 8), tag % 8];
    const value = type === VARINT || type === DELIMITED ? varint(type === VARINT) : 0;
    const length = type === DELIMITED ? value : type === VARINT ? 0 : type === FIXED64 ? 8 : type === FIXED32 ? 4 : NaN;
    const start = position + head.pos;
    return number > 0 && start + length <= limit ? { number, value, start, end: start + length } : damaged();
  }

  *fields({ start, end }: Range): Generator<Field> {
    for (let position = start; position < end;) {
      const field = this.fieldAt(position, end);
      yield field;
      position = field.end;
    }
  }

  find(message: Range | undefined, number: number): Field | undefined {
    if (message) for (const field of this.fields(message)) if (field.number === number) return field;
    return undefined;
  }

  text(field: Range | undefined): string {
    if (!field) return '';
    requireAtMost(field.end - field.start, LIMITS.nameBytes, 'bytes in a name');
    return textOf(this.bytes.read(field.start, field.end - field.start));
  }
}

function readShape(walker: Walker, shape: Range): PortSize[] {
  const dims = [...walker.fields(shape)].filter(({ number }) => number === SHAPE.dim);
  requireAtMost(dims.length, LIMITS.axes, 'axes in a shape');
  return dims.map((dim) => {
    const size = walker.find(dim, DIM.value)?.value ?? -1;
    return size >= 0 && Number.isSafeInteger(size) ? size : walker.text(walker.find(dim, DIM.name)) || null;
  });
}

function readPort(walker: Walker, info: Range): Port {
  const name = walker.text(walker.find(info, VALUE_INFO.name));
  const stated = walker.find(info, VALUE_INFO.type);
  const type = walker.find(walker.find(stated, TYPE.optional), OPTIONAL.type) ?? stated;
  if (walker.find(type, TYPE.sequence)) return { name, dtype: 'sequence' };
  if (walker.find(type, TYPE.map)) return { name, dtype: 'map' };
  const tensor = walker.find(type, TYPE.tensor);
  const shape = walker.find(tensor, TENSOR_TYPE.shape);
  const dtype = ONNX_DTYPES[walker.find(tensor, TENSOR_TYPE.dtype)?.value ?? 0];
  return { name, dtype, shape: shape && readShape(walker, shape) };
}

export function readOnnx(bytes: Bytes): Signature {
  const walker = new Walker(bytes);
  // The format has no magic number, but every writer puts the version first.
  const [first] = bytes.read(0, 1);
  if (first !== MODEL.irVersion * 8 + VARINT) throw new Unreadable('is not a model in a known format');
  const [graph, another] = [...walker.fields({ start: 0, end: bytes.size })].filter(
    ({ number }) => number === MODEL.graph,
  );
  if (!graph || another) damaged();
  const [inputs, outputs, weights] = [[] as Port[], [] as Port[], new Set<string>()];
  for (const field of walker.fields(graph)) {
    if (field.number === GRAPH.input) inputs.push(readPort(walker, field));
    else if (field.number === GRAPH.output) outputs.push(readPort(walker, field));
    else if (field.number === GRAPH.initializer) weights.add(walker.text(walker.find(field, TENSOR.name)));
    else if (field.number === GRAPH.sparseInitializer)
      weights.add(walker.text(walker.find(walker.find(field, SPARSE_TENSOR.values), TENSOR.name)));
  }
  return { format: 'onnx', inputs: inputs.filter(({ name }) => !weights.has(name)), outputs };
}
