import {
  type Arg,
  type Call,
  type InstanceType,
  op,
  type Op,
  type Port,
  type Table,
  type Value,
} from '../../analysis/index.js';
import type { Size } from '../../shape/index.js';
import {
  accepting,
  agreedOn,
  declaredShape,
  joinModelLists,
  type KnownModel,
  loadModels,
  type Models,
  namesOf,
  refuse,
  sourceOf,
} from '../common/model-files.js';
import { assumeFed } from '../common/model-inputs.js';
import { outputRecord, pending } from '../common/model-names.js';
import { suggestChain } from '../common/suggestions.js';
import { STORAGE } from './dtypes.js';
import { checkedInputs, feedsObjection, fetchesObjection, readFetches, requireRecordOfTensors } from './feeds.js';

/** The packages differ in where a path leads, and in what they refuse. */
export type Platform = 'web' | 'node' | 'other';

interface Session {
  readonly models: Models;
  readonly platform: Platform;
}

const NO_FILE = "the model's file is not known";

function outputsOf(call: Call, models: readonly KnownModel[], fetches: Arg, named: Map<string, Size>): Value {
  const fetched = models.map((model) => readFetches(call, model, fetches));
  if (fetched.includes(undefined)) return call.unknown('it is not known which outputs are fetched');
  // Some exporters write an empty shape where they know none.
  const ports = fetched.flatMap((outputs) =>
    outputs!.map((port) => (port.shape?.length ? port : { ...port, shape: undefined })),
  );
  const outputs = [...new Set(namesOf(ports))].map((name): [string, Value] => {
    const own = ports.filter((port) => port.name === name);
    const isTensor = own.every(({ dtype }) => dtype === undefined || Object.hasOwn(STORAGE, dtype));
    if (own.length !== models.length || !isTensor) return [name, call.unknown('this output may be no tensor')];
    const dtype = agreedOn(own, (port) => port.dtype);
    return [name, call.tensor(declaredShape(call, own, named), dtype)];
  });
  return outputRecord(call, new Map(outputs), models.map(({ file }) => file).join(' or '));
}

const run = op(
  (call, self, feeds, fetches) => {
    const { models, platform } = self.state(sessionType) ?? { platform: 'other' };
    call.noteModelCall(models !== undefined);
    requireRecordOfTensors(call, feeds, platform, models !== undefined);
    if (!models) return pending(call, call.unknown(NO_FILE), 'the outputs');
    const left = accepting(
      call,
      models,
      (model) => fetchesObjection(call, model, fetches, platform) ?? feedsObjection(call, model, feeds, platform),
    );
    const named = new Map<string, Size>();
    if (models.length === 1)
      for (const port of checkedInputs(left[0]!)) assumeFed(call, feeds.get(port.name), port, named);
    return pending(call, outputsOf(call, left, fetches, named), 'the outputs');
  },
  { role: 'model-call', fallback: (call) => call.promise(call.unknown('the model refuses this call')) },
);

function names(side: 'inputs' | 'outputs'): Op {
  return op(
    (call, self) =>
      agreedOn(self.state(sessionType)?.models, ({ signature }) => namesOf(signature[side])) ?? call.unknown(NO_FILE),
    { fallback: 'unknown' },
  );
}

/** What stands for a free size depends on the platform and on the session's options. */
function metadata(side: 'inputs' | 'outputs'): Op {
  return op(
    (call, self) => {
      const other = (): Value => call.unknown("the model's file does not tell");
      const ports = agreedOn(self.state(sessionType)?.models, ({ signature }) => signature[side]);
      const describe = ({ name, dtype, shape }: Port): Value => {
        if (!dtype || !Object.hasOwn(STORAGE, dtype)) return other();
        // The runtime infers the shapes of outputs anew.
        const sizes =
          side === 'inputs' && shape?.length
            ? shape.map((size) => (typeof size === 'number' ? size : other()))
            : other();
        return call.record({ name, isTensor: true, type: dtype, shape: sizes });
      };
      return ports?.map(describe) ?? call.unknown(NO_FILE);
    },
    { fallback: 'unknown' },
  );
}

const inert = op((call) => call.unknown(`${call.name} is not modelled`), { role: 'inert' });

const sessionType: InstanceType<Session> = {
  name: 'InferenceSession',
  join(a, b) {
    const [models, platform] = [joinModelLists(a.models, b.models), a.platform === b.platform ? a.platform : 'other'];
    return models === a.models && platform === a.platform ? a : { models, platform };
  },
  methods: { run, release: inert, startProfiling: inert, endProfiling: inert },
  properties: {
    inputNames: names('inputs'),
    outputNames: names('outputs'),
    inputMetadata: metadata('inputs'),
    outputMetadata: metadata('outputs'),
  },
};

export function inferenceSession(platform: Platform): Table {
  const session = (call: Call, models: Models): Value =>
    pending(call, call.instance(sessionType, { models, platform }), 'the model');
  const create = op(
    (call, source) => {
      if (source.value.kind === 'instance' && source.value.type.name === 'URL') {
        const repairs = platform === 'web' ? [suggestChain('Pass its href.', source, '.href')] : [];
        refuse(call, { text: `needs a string or bytes, but ${source.label} is a URL object`, repairs });
      }
      return session(call, loadModels(call, sourceOf(call, source, platform === 'node' ? 'open' : 'fetch'), 'onnx'));
    },
    { fallback: (call) => session(call, undefined) },
  );
  return { create };
}
