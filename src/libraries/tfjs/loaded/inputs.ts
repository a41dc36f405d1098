// What graph models and TensorFlow Lite models do alike with their inputs and results.
import type { Arg, Call, Port, Value } from '../../../analysis/index.js';
import { differs, formatSize } from '../../../shape/index.js';
import { agreedOn, listNames, type Models, type Objection, refuse } from '../../common/model-files.js';
import { describeInput, describeNonTensor } from '../../common/model-inputs.js';
import { castRepair } from '../../common/repairs.js';

/** What every model refuses: plain data, alone or in the list or record where tensors belong. */
export function requireTensors(call: Call, data: Arg): void {
  const isList = data.kind === 'array' && (data.arrayType ?? 'Array') === 'Array';
  const parts = isList
    ? call.attempt(() => [data.element()])
    : call.attempt(() => data.keys().map((key) => data.get(key)));
  const stranger = (parts ?? (isList ? [] : [data])).find((part) => describeNonTensor(part) !== undefined);
  if (!stranger) return;
  const subject = isList && stranger.kind !== 'promise' ? data : stranger;
  refuse(call, {
    text: `needs tensors, but ${subject.label} is ${describeNonTensor(subject)}`,
    advice: stranger.kind === 'promise' ? undefined : 'Make a tensor of it first.',
  });
}

export function countObjection(call: Call, data: Arg, inputs: readonly Port[], file: string): Objection | undefined {
  const count = data.kind === 'array' ? data.length() : data.kind === 'tensor' ? 1 : undefined;
  if (count === undefined || !differs(count, inputs.length)) return undefined;
  const names = listNames(inputs.map(({ key, name }) => key ?? name));
  const wanted = inputs.length === 1 ? 'one input' : `${inputs.length} inputs`;
  const isSpread = data.kind === 'tensor' && call.args[2]?.kind === 'tensor';
  return {
    text: `needs ${wanted} for ${file} (${names}), but gets ${formatSize(count)}`,
    advice: isSpread ? 'Put them in one list: the second argument is no input.' : undefined,
  };
}

/** Each input with the tensor that it gets from a list, or from a tensor alone. */
export function inOrder(call: Call, data: Arg, inputs: readonly Port[]): [Port, Arg][] {
  const items = data.kind === 'unknown' ? undefined : call.attempt(() => data.asList().items());
  return items?.length === inputs.length ? inputs.map((port, index) => [port, items[index]!]) : [];
}

export function dtypeObjection(call: Call, arg: Arg, port: Port, file: string, wanted: string): Objection {
  return {
    text: `needs ${wanted} for ${describeInput(port, file)}, but ${arg.label} is ${arg.dtype}`,
    repairs: wanted === 'float32' || wanted === 'int32' ? [castRepair(call, arg, wanted)] : [],
  };
}

/** A tensor, or several. Wherever a tensor's method is called on it, it is one. */
export function tensorOrList(call: Call): Value {
  const result = call.unknown('it comes from a model whose outputs are not known');
  call.arg(result).anyShape();
  return result;
}

/** `model.inputs`. A free size is -1. */
export function describePorts(call: Call, models: Models, side: 'inputs' | 'outputs'): Value | Value[] {
  const ports = agreedOn(models, ({ signature }) => signature[side]);
  const notKnown = (): Value => call.unknown("the model's file does not tell");
  const describe = ({ name, shape }: Port): Value =>
    call.record({
      name,
      shape: side === 'inputs' && shape ? shape.map((size) => (typeof size === 'number' ? size : -1)) : notKnown(),
      dtype: notKnown(),
    });
  return ports?.map(describe) ?? notKnown();
}
