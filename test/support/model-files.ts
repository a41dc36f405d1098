// Writers of small model files. The ONNX and TensorFlow.js ones load and run in the real libraries.
import { Builder } from 'flatbuffers';
import { PbfWriter } from 'pbf';

/** A size is fixed, named or free. Without a shape, the file gives none. */
export interface PortSpec {
  readonly name: string;
  readonly dtype?: string;
  readonly shape?: readonly (number | string | null)[];
}

export const port = (name: string, shape?: PortSpec['shape'], dtype = 'float32'): PortSpec => ({ name, dtype, shape });

type Field = readonly [number: number, value: number | string | Uint8Array | readonly Field[]];

export function protobuf(fields: readonly Field[]): Buffer {
  const writer = new PbfWriter();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(number, value);
    else if (typeof value === 'string') writer.writeStringField(number, value);
    else writer.writeBytesField(number, value instanceof Uint8Array ? value : protobuf(value));
  }
  return Buffer.from(writer.finish());
}

const ONNX_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, bool: 9, float64: 11 };

export function onnxValueInfo({ name, dtype = 'float32', shape }: PortSpec): Field[] {
  const dims = shape?.map((size): Field => [1, size === null ? [] : [[typeof size === 'number' ? 1 : 2, size]]]);
  const tensor: Field[] = [[1, ONNX_TYPES[dtype]], ...(dims ? [[2, dims] as Field] : [])];
  return [
    [1, name],
    [2, [[1, tensor]]],
  ];
}

export interface OnnxSpec {
  readonly inputs: readonly PortSpec[];
  /** Each is a copy of the input at its index, or of the last. Its shape is only declared. */
  readonly outputs: readonly PortSpec[];
  /** Names of weights, which old exporters list among the inputs too. Those that end in `.data` lie in that file. */
  readonly weights?: readonly string[];
}

export function onnxModel({ inputs, outputs, weights = [] }: OnnxSpec): Buffer {
  const node = ({ name }: PortSpec, index: number): Field[] => [
    [1, (inputs[index] ?? inputs.at(-1)).name],
    [2, name],
    [4, 'Identity'],
  ];
  const location = (name: string): Field[] => [
    [1, 'location'],
    [2, name],
  ];
  const weight = (name: string): Field[] => [
    [1, 2],
    [2, ONNX_TYPES.float32],
    [8, name],
    ...(name.endsWith('.data') ? [[13, location(name)] as Field, [14, 1] as Field] : [[9, Buffer.alloc(8)] as Field]),
  ];
  const graph: Field[] = [
    ...outputs.map((output, index): Field => [1, node(output, index)]),
    [2, 'graph'],
    ...weights.map((name): Field => [5, weight(name)]),
    ...[...inputs, ...weights.map((name) => port(name, [2]))].map((input): Field => [11, onnxValueInfo(input)]),
    ...outputs.map((output): Field => [12, onnxValueInfo(output)]),
  ];
  return protobuf([
    [1, 8],
    [7, graph],
    [8, [[2, 17]]],
  ]);
}

/** Takes `images`, and declares `scores` of ten classes. */
export const classifier = (shape: PortSpec['shape'] = [1, 3, 8, 8]) =>
  onnxModel({ inputs: [port('images', shape)], outputs: [port('scores', [1, 10])] });

const TENSORFLOW_TYPES = {
  float32: 'DT_FLOAT',
  int32: 'DT_INT32',
  int64: 'DT_INT64',
  uint8: 'DT_UINT8',
  bool: 'DT_BOOL',
};

export interface GraphSpec {
  readonly inputs: readonly PortSpec[];
  /** Each applies `op` to the input at its index, or to the last. */
  readonly outputs: readonly (PortSpec & { op?: string })[];
  /** The signature lists both sides backwards, under names with `_key` at the end. */
  readonly hasSignature?: boolean;
  readonly metadata?: object;
}

export function graphModel({ inputs, outputs, hasSignature = true, metadata }: GraphSpec): string {
  const shapeOf = ({ shape }: PortSpec) =>
    shape
      ? { dim: shape.map((size) => ({ size: String(typeof size === 'number' ? size : -1) })) }
      : { unknownRank: true };
  const side = (ports: readonly PortSpec[]) =>
    Object.fromEntries(
      ports
        .toReversed()
        .map((one) => [
          `${one.name}_key`,
          { name: `${one.name}:0`, dtype: TENSORFLOW_TYPES[one.dtype], tensorShape: shapeOf(one) },
        ]),
    );
  const node = [
    ...inputs.map((input) => ({
      name: input.name,
      op: 'Placeholder',
      attr: { dtype: { type: TENSORFLOW_TYPES[input.dtype] }, shape: { shape: shapeOf(input) } },
    })),
    ...outputs.map(({ name, op = 'Identity' }, index) => ({
      name,
      op,
      input: [(inputs[index] ?? inputs.at(-1)).name],
    })),
  ];
  return JSON.stringify({
    format: 'graph-model',
    modelTopology: { node, versions: {} },
    signature: hasSignature ? { inputs: side(inputs), outputs: side(outputs) } : undefined,
    userDefinedMetadata: metadata,
    weightsManifest: [],
  });
}

/** A Keras 2 export of dense layers, without weights. */
export function denseModel(inputShape: readonly number[], ...units: number[]): string {
  const layers = units.map((count, index) => ({
    class_name: 'Dense',
    config: { name: `dense_${index}`, units: count, ...(index === 0 && { batch_input_shape: [null, ...inputShape] }) },
  }));
  return JSON.stringify({ modelTopology: { model_config: { class_name: 'Sequential', config: { layers } } } });
}

export function safetensors(shapes: Record<string, readonly number[]>): Buffer {
  let end = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => {
    const offsets = [end, (end += shape.reduce((a, b) => a * b, 4))];
    return [name, { dtype: 'F32', shape, data_offsets: offsets }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, Buffer.alloc(end)]);
}

const TFLITE_TYPES = { float32: 0, int32: 2, uint8: 3 };

export function tfliteModel({ inputs, outputs }: Pick<OnnxSpec, 'inputs' | 'outputs'>): Buffer {
  const builder = new Builder();
  const vector = (items: readonly number[], add: 'addInt32' | 'addOffset') => {
    builder.startVector(4, items.length, 4);
    for (const item of items.toReversed()) builder[add](item);
    return builder.endVector();
  };
  const table = (offsets: Record<number, number>, type = 0) => {
    builder.startObject(8);
    for (const [slot, offset] of Object.entries(offsets)) builder.addFieldOffset(Number(slot), offset, 0);
    builder.addFieldInt8(1, type, 0);
    return builder.endObject();
  };
  const sizes = ({ shape }: PortSpec, free: number) =>
    vector(
      shape.map((size) => (typeof size === 'number' ? size : free)),
      'addInt32',
    );
  const buffers = vector([table({ 0: builder.createByteVector(new Uint8Array(64)) })], 'addOffset');
  const ports = [...inputs, ...outputs];
  const tensors = ports.map((one) =>
    table({ 0: sizes(one, 1), 3: builder.createString(one.name), 7: sizes(one, -1) }, TFLITE_TYPES[one.dtype]),
  );
  const indices = (side: readonly PortSpec[]) =>
    vector(
      side.map((one) => ports.indexOf(one)),
      'addInt32',
    );
  const graph = table({ 0: vector(tensors, 'addOffset'), 1: indices(inputs), 2: indices(outputs) });
  builder.finish(table({ 2: vector([graph], 'addOffset'), 4: buffers }), 'TFL3');
  return Buffer.from(builder.asUint8Array());
}

export const lfsPointer = (size: number) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize ${size}\n`;
