// What `run` refuses.
import type { Arg, Call, Port } from '../../analysis/index.js';
import { type KnownModel, listNames, namesOf, type Objection, quoted, refuse } from '../common/model-files.js';
import { describeInput, describeNonTensor, shapeObjection } from '../common/model-inputs.js';
import { adviseOnName, propertyOf } from '../common/model-names.js';
import { STORAGE } from './dtypes.js';
import type { Platform } from './session.js';

const MAKE_TENSOR = 'Make a tensor of it: new Tensor(type, data, dims).';

/** The keys that an object certainly has, if all of its keys are known. */
function keysOf(call: Call, record: Arg): string[] | undefined {
  const keys = call.attempt(() => record.keys());
  return keys?.filter((key) => !['unknown', 'missing'].includes(record.get(key).kind) && !record.get(key).optional);
}

function describeStranger(feed: Arg): string | undefined {
  const isForeign = feed.library !== undefined && !['onnxruntime', 'transformers'].includes(feed.library.id);
  return isForeign ? `a tensor of ${feed.library.title}` : describeNonTensor(feed);
}

/** What every model refuses. */
export function requireRecordOfTensors(call: Call, feeds: Arg, platform: Platform, isModelKnown: boolean): void {
  const isMap = feeds.value.kind === 'object' && feeds.value.isMap;
  const what = feeds.kind === 'tensor' ? 'a tensor' : isMap ? 'a Map' : describeNonTensor(feeds);
  if (what) {
    const text = `needs an object with a tensor for each input, but ${feeds.label} is ${what}`;
    refuse(call, { text, advice: 'For one input: { [session.inputNames[0]]: tensor }.' });
  }
  if (isModelKnown) return;
  const keys = call.attempt(() => feeds.keys()) ?? [];
  const strangers = keys.filter((key) => describeStranger(feeds.get(key)));
  // Outside the web package, a feed that the model lacks is ignored.
  if (strangers.length === 0 || (platform !== 'web' && strangers.length < keys.length)) return;
  const feed = feeds.get(strangers[0]!);
  const text = `needs a tensor for ${quoted(strangers[0]!)}, but it is ${describeStranger(feed)}`;
  refuse(call, { text, advice: feed.kind === 'array' ? MAKE_TENSOR : undefined });
}

/** A scalar in the file takes any shape, and the old WebGL backend takes a size of 0 for a free one. */
export function checkedInputs({ signature }: KnownModel): Port[] {
  return signature.inputs.map((port) => ({
    ...port,
    shape: port.shape?.length ? port.shape.map((size) => (size === 0 ? null : size)) : undefined,
  }));
}

function feedObjection(call: Call, feed: Arg, port: Port, file: string): Objection | undefined {
  const stranger = describeStranger(feed);
  if (stranger) {
    const advice = feed.kind === 'array' ? MAKE_TENSOR : undefined;
    return { text: `needs a tensor for ${describeInput(port, file)}, but it is ${stranger}`, advice };
  }
  const storage = port.dtype && Object.hasOwn(STORAGE, port.dtype) ? STORAGE[port.dtype]![0] : undefined;
  if (!storage || feed.dtype === undefined || feed.dtype === port.dtype) return shapeObjection(call, feed, port, file);
  return {
    text: `needs ${port.dtype} for ${describeInput(port, file)}, but ${feed.label} is ${feed.dtype}`,
    advice: `Nothing is cast: make it with new Tensor('${port.dtype}', ...) from a ${storage}.`,
  };
}

function namesObjection(call: Call, model: KnownModel, feeds: Arg, platform: Platform): Objection | undefined {
  const { file, signature } = model;
  const names = namesOf(signature.inputs);
  const missing = names.filter((name) => feeds.get(name).kind === 'missing');
  const all = call.attempt(() => feeds.keys())?.filter((key) => !names.includes(key)) ?? [];
  // A key that some paths leave out joins to an optional value, while one whose value is unknown may be either.
  const isWritten = (key: string): boolean => propertyOf(call, feeds, key) !== undefined;
  const extra = all.filter((key) => keysOf(call, feeds)!.includes(key) || isWritten(key));
  const [stray] = missing.length > 0 ? all : platform === 'web' ? extra : [];
  if (stray === undefined && missing.length === 0) return undefined;
  if (stray === undefined)
    return { text: `needs the input${missing.length > 1 ? 's' : ''} ${listNames(missing)} of ${file}, but gets none` };
  const unfed = missing.length > 0 ? `, and does not get ${listNames(missing)}` : '';
  const rivals = all.length > missing.length && missing.length === 1 ? [] : missing;
  return {
    text: `gets ${quoted(stray)}, which is not an input of ${file}${unfed}`,
    ...adviseOnName(call, stray, propertyOf(call, feeds, stray), 'input', names, rivals),
  };
}

export function feedsObjection(call: Call, model: KnownModel, feeds: Arg, platform: Platform): Objection | undefined {
  if (feeds.kind !== 'object') return undefined;
  return checkedInputs(model).reduce<Objection | undefined>(
    (found, port) => found ?? feedObjection(call, feeds.get(port.name), port, model.file),
    namesObjection(call, model, feeds, platform),
  );
}

/** The outputs that a run gives, if that is known. Its second argument may be fetches, or options. */
export function readFetches(call: Call, { signature: { outputs } }: KnownModel, fetches: Arg): Port[] | undefined {
  if (fetches.kind === 'missing') return [...outputs];
  if (fetches.kind === 'array') {
    const names = call.attempt(() => fetches.items().map((item) => item.string()));
    return names && outputs.filter(({ name }) => names.includes(name));
  }
  const keys = call.attempt(() => fetches.keys());
  const asked = outputs.filter(({ name }) => keys?.includes(name));
  const isSure = ({ name }: Port): boolean => {
    const { value, optional } = fetches.get(name);
    return value.kind === 'null' || (value.kind === 'tensor' && !optional);
  };
  return keys && asked.every(isSure) ? (asked.length > 0 ? asked : [...outputs]) : undefined;
}

export function fetchesObjection(
  call: Call,
  model: KnownModel,
  fetches: Arg,
  platform: Platform,
): Objection | undefined {
  const { file, signature } = model;
  const names = namesOf(signature.outputs);
  const items = fetches.kind === 'array' ? call.attempt(() => fetches.items()) : undefined;
  if (items?.length === 0) return { text: 'needs at least one name in its list of outputs' };
  for (const item of items ?? []) {
    const name = call.attempt(() => item.string());
    if (name === undefined || names.includes(name)) continue;
    const text = `asks for ${quoted(name)}, which is not an output of ${file}`;
    return { text, ...adviseOnName(call, name, item.node, 'output', names) };
  }
  const other = readFetches(call, model, fetches)?.find(({ dtype }) => dtype === 'sequence' || dtype === 'map');
  if (!other || platform === 'other') return undefined;
  const tensors = signature.outputs.filter(({ dtype }) => dtype !== 'sequence' && dtype !== 'map');
  return {
    text: `cannot give the output ${quoted(other.name)} of ${file}, which is a ${other.dtype} and no tensor`,
    advice: tensors.length > 0 ? `Ask for the others only: [${listNames(namesOf(tensors))}].` : undefined,
  };
}
