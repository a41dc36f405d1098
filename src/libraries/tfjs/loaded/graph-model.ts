import {
  type Arg,
  type Call,
  type InstanceType,
  type Literal,
  nodeNameOf,
  op,
  type Op,
  type Port,
  type Signature,
  traceGraph,
  type Value,
} from '../../../analysis/index.js';
import type { Size } from '../../../shape/index.js';
import {
  accepting,
  agreedOn,
  declaredShape,
  joinModelLists,
  type KnownModel,
  listNames,
  type Models,
  namesOf,
  type Objection,
  printable,
  quoted,
  refuse,
} from '../../common/model-files.js';
import { assumeFed, shapeObjection } from '../../common/model-inputs.js';
import { adviseOnName, outputRecord, pending, propertyOf } from '../../common/model-names.js';
import { harmless } from '../layers/layer.js';
import { oneOrList } from '../layers/symbolic.js';
import { countObjection, describePorts, dtypeObjection, inOrder, requireTensors, tensorOrList } from './inputs.js';
import { savedAt } from './saving.js';
import { fileOf, loadFrom } from './sources.js';

interface GraphModel {
  readonly models: Models;
}

/** One of the four ways to run a model. */
interface Way {
  readonly isAsync: boolean;
  /** It takes the names of outputs, and gives no record. */
  readonly takesNames: boolean;
}

/** What a call asks of one model. A part that is not known is undefined. */
interface Request {
  readonly fed: readonly (readonly [Port, Arg])[];
  readonly fedNames: readonly string[] | undefined;
  readonly wanted: readonly Port[] | undefined;
}

const shownName = ({ key, name }: Port): string => key ?? name;

/** What a name stands for: a key of the signature, or any node. Undefined if the graph has no such thing. */
function portNamed({ nodes, ...signature }: Signature, side: 'inputs' | 'outputs', name: string): Port | undefined {
  const ports = signature[side];
  const whole = (tensor: string): string => tensor.replace(/:0$/, '');
  const listed = ports.find(({ key }) => key === name) ?? ports.find((port) => whole(port.name) === whole(name));
  if (listed) return listed;
  // A recorded signature does not list the inner nodes.
  const node = nodes?.get(nodeNameOf(name));
  return nodes && !node ? undefined : (node?.port ?? { name });
}

function readInputs(call: Call, { file, signature }: KnownModel, data: Arg): Omit<Request, 'wanted'> | Objection {
  const { inputs } = signature;
  if (data.kind !== 'object') {
    const fedNames = data.kind === 'unknown' ? undefined : namesOf(inputs);
    return countObjection(call, data, inputs, file) ?? { fed: inOrder(call, data, inputs), fedNames };
  }
  const keys = call.attempt(() => data.keys());
  const fed = (keys ?? []).map((key) => [portNamed(signature, 'inputs', key), data.get(key)] as const);
  const stray = keys?.find(
    (_, index) => !fed[index]![0] && fed[index]![1].kind === 'tensor' && !fed[index]![1].optional,
  );
  const known = fed.flatMap(([port, arg]) => (port ? [[port, arg] as const] : []));
  if (stray === undefined) return { fed: known, fedNames: keys && known.map(([port]) => port.name) };
  const unfed = inputs.filter((port) => !known.some(([other]) => other === port)).map(shownName);
  return {
    text: `gets ${quoted(stray)}, which is not in the graph of ${file}`,
    ...adviseOnName(call, stray, propertyOf(call, data, stray), 'input', inputs.map(shownName), unfed),
  };
}

function readRequest(call: Call, model: KnownModel, data: Arg, names: Arg): Request | Objection {
  const { file, signature } = model;
  const inputs = readInputs(call, model, data);
  if ('text' in inputs) return inputs;
  if (names.kind === 'missing') return { ...inputs, wanted: signature.outputs };
  const items = names.kind === 'unknown' ? undefined : call.attempt(() => names.asList().items());
  const asked = items?.map((item) => call.attempt(() => item.string()));
  const wanted = asked?.map((name) => (name ? portNamed(signature, 'outputs', name) : undefined));
  const stray = asked?.findIndex((name, index) => name && !wanted![index]) ?? -1;
  if (stray < 0) return { ...inputs, wanted: wanted?.length && wanted.every(Boolean) ? (wanted as Port[]) : undefined };
  return {
    text: `asks for ${quoted(asked![stray]!)}, which is not in the graph of ${file}`,
    ...adviseOnName(call, asked![stray]!, items![stray]!.node, 'output', signature.outputs.map(shownName)),
  };
}

function pathObjection(call: Call, model: KnownModel, request: Request, data: Arg, way: Way): Objection | undefined {
  const { file, signature } = model;
  const { fedNames, wanted } = request;
  if (!wanted || !fedNames) return undefined;
  const isPlain = wanted === signature.outputs && data.kind !== 'object';
  const traced = signature.nodes && traceGraph(signature.nodes, fedNames, namesOf(wanted));
  const { asyncOp, unfed = [] } = traced ?? { asyncOp: isPlain ? signature.asyncOp : undefined };
  if (asyncOp === undefined && unfed.length > 0 && data.kind === 'object') {
    const needed = signature.inputs.filter(({ name }) => unfed.includes(name)).map(shownName);
    if (needed.length > 0) return { text: `needs ${listNames(needed)} too, to compute its outputs from ${file}` };
  }
  if (asyncOp === undefined || way.isAsync) return undefined;
  const text = `cannot run ${file}, which has the asynchronous op ${printable(asyncOp)}`;
  return { text, advice: `Use await model.${call.name}Async().` };
}

function objectionTo(call: Call, model: KnownModel, data: Arg, names: Arg, way: Way): Objection | undefined {
  const request = readRequest(call, model, data, names);
  if ('text' in request) return request;
  for (const [port, arg] of request.fed) {
    const isMistyped = port.dtype !== undefined && arg.dtype !== undefined && arg.dtype !== port.dtype;
    const objection =
      shapeObjection(call, arg, port, model.file) ??
      (isMistyped ? dtypeObjection(call, arg, port, model.file, printable(port.dtype)) : undefined);
    if (objection) return objection;
  }
  return pathObjection(call, model, request, data, way);
}

function resultOf(call: Call, models: readonly KnownModel[], requests: Request[], way: Way): Value | Literal {
  const count = agreedOn(requests, ({ wanted }) => wanted?.length);
  const keys = agreedOn(models, ({ signature }) => (way.takesNames ? null : (signature.structuredOutputKeys ?? null)));
  if (count === undefined || keys === undefined || (keys && keys.length !== count)) return tensorOrList(call);
  const tensors = Array.from({ length: count }, (_, index) => {
    const ports = requests.map(({ wanted }) => wanted![index]!);
    // The ops of TensorFlow.js do not always give the dtype that TensorFlow's would.
    const shape = declaredShape(call, ports, new Map());
    const dtype = agreedOn(ports, (port) => port.dtype);
    return call.tensor(shape, dtype !== undefined && call.trustsClaims() ? dtype : undefined);
  });
  if (!keys) return oneOrList(tensors);
  return outputRecord(call, new Map(keys.map((key, index) => [key, tensors[index]!])), models[0]!.file);
}

function runner(way: Way): Op {
  const deliver = (call: Call, result: Value | Literal): Value | Literal =>
    way.isAsync ? pending(call, result, 'the outputs') : result;
  return op(
    (call, self, data, second) => {
      const { models } = self.state(graphModelType) ?? {};
      call.noteModelCall(models !== undefined);
      requireTensors(call, data);
      if (!models) return deliver(call, tensorOrList(call));
      const names = way.takesNames ? second : call.arg(undefined);
      const left = accepting(call, models, (model) => objectionTo(call, model, data, names, way));
      const requests = left.map((model) => readRequest(call, model, data, names) as Request);
      if (models.length === 1)
        for (const [port, arg] of requests[0]!.fed) assumeFed(call, arg, port, new Map<string, Size>());
      return deliver(call, resultOf(call, left, requests, way));
    },
    { role: 'model-call', fallback: (call) => deliver(call, call.unknown('the model refuses this call')) },
  );
}

const lacking = op(
  (call) =>
    refuse(call, {
      text: 'is a method of layers models, which a graph model lacks',
      advice: 'A graph model can only be run.',
    }),
  { fallback: 'unknown' },
);

function property(read: (call: Call, models: Models) => Value | Literal): Op {
  return op((call, self) => read(call, self.state(graphModelType)?.models), { fallback: 'unknown' });
}

function nodeNames(side: 'inputs' | 'outputs'): Op {
  return property(
    (call, models) =>
      agreedOn(models, ({ signature }) => signature[side].map(shownName)) ??
      call.giveUp("the model's file is not known"),
  );
}

const graphModelType: InstanceType<GraphModel> = {
  name: 'GraphModel',
  join(a, b) {
    const models = joinModelLists(a.models, b.models);
    return models === a.models ? a : { models };
  },
  methods: {
    ...harmless('dispose', 'save', 'getIntermediateTensors', 'disposeIntermediateTensors'),
    ...Object.fromEntries(
      ['fit', 'fitDataset', 'evaluate', 'compile', 'summary', 'getLayer'].map((name) => [name, lacking]),
    ),
    predict: runner({ isAsync: false, takesNames: false }),
    predictAsync: runner({ isAsync: true, takesNames: false }),
    execute: runner({ isAsync: false, takesNames: true }),
    executeAsync: runner({ isAsync: true, takesNames: true }),
  },
  properties: {
    inputs: property((call, models) => describePorts(call, models, 'inputs')),
    outputs: property((call, models) => describePorts(call, models, 'outputs')),
    inputNodes: nodeNames('inputs'),
    outputNodes: nodeNames('outputs'),
  },
};

const graphModel = (call: Call, models: Models): Value =>
  pending(call, call.instance(graphModelType, { models }), 'the model');

function loadGraphModel(call: Call, source: Arg, options: Arg): Value {
  const mayBeReplaced = savedAt(call, fileOf(call, source, options)).mayBeNewer;
  const models = loadFrom(call, source, options, 'graph', { mayBeReplaced });
  return graphModel(call, mayBeReplaced ? undefined : models);
}

/** What `@tensorflow/tfjs-converter` adds to the namespace. */
export const converter = {
  loadGraphModel: op(loadGraphModel, {
    fallback: (call) => call.promise(call.unknown('loading it fails')),
  }),
};
