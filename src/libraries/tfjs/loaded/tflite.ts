import { type Arg, type Call, type InstanceType, isOpen, op, type Port, type Value } from '../../../analysis/index.js';
import {
  accepting,
  agreedOn,
  declaredShape,
  joinModelLists,
  type KnownModel,
  listNames,
  loadModels,
  type Models,
  namesOf,
  type Objection,
  quoted,
  sourceOf,
} from '../../common/model-files.js';
import { shapeObjection } from '../../common/model-inputs.js';
import { adviseOnName, outputRecord, pending, propertyOf } from '../../common/model-names.js';
import { countObjection, describePorts, dtypeObjection, inOrder, requireTensors, tensorOrList } from './inputs.js';

interface TfliteModel {
  readonly models: Models;
}

const isInteger = ({ dtype = '' }: Port): boolean => /int|bool/.test(dtype);

function inputObjection(call: Call, arg: Arg, port: Port, file: string): Objection | undefined {
  if (arg.kind !== 'tensor') return undefined;
  if (isInteger(port) && arg.dtype === 'float32') return dtypeObjection(call, arg, port, file, 'int32');
  // The library compares only the axes that the tensor has, so it may lack those at the end.
  const given = arg.anyShape();
  const leading = { ...port, shape: port.shape?.slice(0, isOpen(given) ? 0 : given.length) };
  const fits = isOpen(given) || !shapeObjection(call, arg, leading, file);
  return fits ? undefined : shapeObjection(call, arg, port, file);
}

function namesObjection(call: Call, data: Arg, { file, signature }: KnownModel): Objection | undefined {
  const names = namesOf(signature.inputs);
  const missing = names.filter((name) => data.get(name).kind === 'missing');
  const isSure = (key: string): boolean => data.get(key).kind === 'tensor' && !data.get(key).optional;
  const stray = call.attempt(() => data.keys())?.find((key) => !names.includes(key) && isSure(key));
  if (stray === undefined) return missing.length > 0 ? { text: `needs ${listNames(missing)} for ${file}` } : undefined;
  const text = `gets ${quoted(stray)}, which is not an input of ${file}`;
  return { text, ...adviseOnName(call, stray, propertyOf(call, data, stray), 'input', names, missing) };
}

function objectionTo(call: Call, data: Arg, model: KnownModel): Objection | undefined {
  const { inputs } = model.signature;
  const isRecord = data.kind === 'object';
  const fed = isRecord ? inputs.map((port) => [port, data.get(port.name)] as const) : inOrder(call, data, inputs);
  return fed.reduce<Objection | undefined>(
    (found, [port, arg]) => found ?? inputObjection(call, arg, port, model.file),
    isRecord ? namesObjection(call, data, model) : countObjection(call, data, inputs, model.file),
  );
}

function resultOf(call: Call, models: readonly KnownModel[]): Value {
  const outputsAt = (index: number): Port[] => models.map(({ signature }) => signature.outputs[index]!);
  const tensorAt = (index: number): Value => call.tensor(declaredShape(call, outputsAt(index), new Map()));
  if (models.every(({ signature }) => signature.outputs.length === 1)) return tensorAt(0);
  const names = agreedOn(models, ({ signature }) => namesOf(signature.outputs));
  if (!names || new Set(names).size < names.length) return tensorOrList(call);
  return outputRecord(call, new Map(names.map((name, index) => [name, tensorAt(index)])), models[0]!.file);
}

const tfliteModelType: InstanceType<TfliteModel> = {
  name: 'TFLiteModel',
  join(a, b) {
    const models = joinModelLists(a.models, b.models);
    return models === a.models ? a : { models };
  },
  methods: {
    predict: op(
      (call, self, data) => {
        const { models } = self.state(tfliteModelType) ?? {};
        call.noteModelCall(models !== undefined);
        requireTensors(call, data);
        if (!models) return tensorOrList(call);
        return resultOf(
          call,
          accepting(call, models, (model) => objectionTo(call, data, model)),
        );
      },
      { role: 'model-call', fallback: 'unknown' },
    ),
  },
  properties: {
    inputs: op((call, self) => {
      const { models } = self.state(tfliteModelType) ?? {};
      // It shows a free size as the one that it has allocated.
      const isFixed = models?.every(({ signature }) => signature.inputs.every(({ shape }) => !shape?.includes(null)));
      return describePorts(call, isFixed ? models : undefined, 'inputs');
    }),
  },
};

/** What `@tensorflow/tfjs-tflite` exports. */
export const tflite = {
  loadTFLiteModel: op(
    (call, source) => {
      const models = loadModels(call, sourceOf(call, source, 'fetch'), 'tflite');
      return pending(call, call.instance(tfliteModelType, { models }), 'the model');
    },
    { fallback: 'unknown' },
  ),
};
