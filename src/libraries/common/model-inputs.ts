// Whether a tensor fits a model's input, and the likely cause where it does not.
import { type Arg, type Call, isOpen, type Port, type Repair, type ReportOptions } from '../../analysis/index.js';
import { differs, formatSize, type Shape, type Size } from '../../shape/index.js';
import { formatPortShape, type Objection, quoted } from './model-files.js';
import { batchAxisRepair, suggestion } from './repairs.js';

/** A size that is not fixed is null or undefined. */
type Wanted = readonly (Size | null | undefined)[];

const COLOURS: Readonly<Record<number, string>> = { 1: 'greyscale', 3: 'RGB', 4: 'RGBA' };

function fits(wanted: Wanted, shape: Shape): boolean {
  return wanted.length === shape.length && wanted.every((size, axis) => !differs(size ?? shape[axis]!, shape[axis]!));
}

const isChannels = (size: Wanted[number]): size is number => typeof size === 'number' && size in COLOURS;
const pick = (shape: Shape, order: readonly number[]): Shape => order.map((axis) => shape[axis]!);

/** The order of axes that would move an image's channels to where the model has them. */
function channelOrder(wanted: Wanted, shape: Shape): { where: string; order: number[] } | undefined {
  if (wanted.length !== 4 || shape.length !== 4) return undefined;
  if (isChannels(wanted[1]) && shape[3] === wanted[1] && fits(wanted, pick(shape, [0, 3, 1, 2])))
    return { where: 'first', order: [0, 3, 1, 2] };
  if (isChannels(wanted[3]) && shape[1] === wanted[3] && fits(wanted, pick(shape, [0, 2, 3, 1])))
    return { where: 'last', order: [0, 2, 3, 1] };
  return undefined;
}

function explainRank(call: Call, arg: Arg, wanted: Wanted, shape: Shape): ReportOptions | undefined {
  const { insertAxis, dropAxis } = call.library.spelling;
  const how = (advice: string): string => (insertAxis ? ` ${advice}` : '');
  if (shape.length > 0 && fits(wanted.slice(1), shape)) {
    const isPlain = shape.every((size, axis) => size === wanted[axis + 1]) || shape.some(Number.isFinite);
    const diagnosis = isPlain ? 'The' : 'If it is a single example, the';
    return {
      advice: `${diagnosis} batch axis is missing: a model takes a batch of examples.${how('Add it with expandDims(0).')}`,
      repairs: [insertAxis ? batchAxisRepair(call, arg) : editDims(call, arg, 'add')],
    };
  }
  if (shape.length > 0 && wanted.at(-1) === 1 && fits(wanted.slice(0, -1), shape)) {
    return {
      advice: `The last axis, of size 1, is missing.${how('Add it with expandDims(-1).')}`,
      repairs: [suggestion(`Add a last axis to ${arg.label}.`, insertAxis?.(call, arg, shape.length))],
    };
  }
  if (shape[0] === 1 && fits(wanted, shape.slice(1))) {
    const repair = suggestion(`Drop the first axis of ${arg.label}.`, dropAxis?.(call, arg, 0));
    return { advice: 'It has one batch axis too many.', repairs: [repair ?? editDims(call, arg, 'drop')] };
  }
  const moved = channelOrder(wanted, [1, ...shape]);
  return moved && { advice: `The batch axis is missing, and the model wants channels ${moved.where}.` };
}

/** Adds or drops a leading 1 in the list of sizes that a tensor was constructed with. */
function editDims({ ts, node }: Call, { value }: Arg, change: 'add' | 'drop'): Repair | undefined {
  const origin = value.kind === 'tensor' ? value.origin : undefined;
  const dims = origin && ts.isNewExpression(origin) ? origin.arguments?.[2] : undefined;
  if (!dims || !ts.isArrayLiteralExpression(dims) || dims.getSourceFile() !== node.getSourceFile()) return undefined;
  const [first, second] = dims.elements;
  if (change === 'add')
    return suggestion(
      'Add a batch axis to its dims.',
      first && { kind: 'replace', node: first, text: `1, ${first.getText()}` },
    );
  const rest =
    second && first!.getText() === '1' ? dims.getText().slice(second.getStart() - dims.getStart()) : undefined;
  return rest
    ? suggestion('Drop the first of its dims.', { kind: 'replace', node: dims, text: `[${rest}` })
    : undefined;
}

function explainSizes(call: Call, { node, label }: Arg, wanted: Wanted, shape: Shape): ReportOptions | undefined {
  const moved = channelOrder(wanted, shape);
  if (moved) {
    const advice = `The model wants channels ${moved.where}.`;
    if (!call.library.spelling.transpose)
      return { advice: `${advice} Reorder the values: new dims alone would scramble the image.` };
    const text = `.transpose([${moved.order.join(', ')}])`;
    return { advice, repairs: [suggestion(`Move the channels of ${label}.`, node && { kind: 'chain', node, text })] };
  }
  if (shape.length !== 4) return undefined;
  const wrong = [...shape.keys()].filter((axis) => differs(wanted[axis] ?? shape[axis]!, shape[axis]!));
  const channels = [3, 1].find((axis) => isChannels(wanted[axis]));
  if (channels === undefined || wrong.includes(0)) return undefined;
  const [count, given] = [wanted[channels] as number, shape[channels]];
  if (wrong.includes(channels))
    return isChannels(given)
      ? { advice: `The model wants ${COLOURS[count]} pixels, not ${COLOURS[given]}.` }
      : undefined;
  const sides = wanted.filter((_, axis) => axis > 0 && axis !== channels);
  if (sides.some((side) => side === null || side === undefined)) return undefined;
  return { advice: `The model wants images of ${(sides as Size[]).map(formatSize).join(' by ')}.` };
}

/** The cause of a shape that does not fit, in plain words, if it is one of the usual ones. */
export function explainMisfit(call: Call, arg: Arg, wanted: Wanted): ReportOptions | undefined {
  const shape = arg.anyShape();
  if (isOpen(shape)) return undefined;
  return (shape.length === wanted.length ? explainSizes : explainRank)(call, arg, wanted, shape);
}

function wantedBy({ shape }: Port): Wanted | undefined {
  return shape?.map((size) => (typeof size === 'number' ? size : null));
}

function mayHave(arg: Arg, wanted: Wanted): boolean {
  const shape = arg.anyShape();
  if (!isOpen(shape)) return fits(wanted, shape);
  if (shape.minRank > wanted.length) return false;
  const ends = Array.from({ length: 2 * shape.minRank }, (_, index) => index - shape.minRank);
  return ends.every((axis) => !differs(wanted.at(axis) ?? shape.at(axis), shape.at(axis)));
}

export function describeInput({ name, key }: Port, file: string): string {
  return `the input ${quoted(key ?? name)} of ${file}`;
}

export function shapeObjection(call: Call, arg: Arg, port: Port, file: string): Objection | undefined {
  const wanted = wantedBy(port);
  if (!wanted || arg.kind !== 'tensor' || mayHave(arg, wanted)) return undefined;
  const text = `needs ${formatPortShape(port.shape!)} for ${describeInput(port, file)}`;
  return { text, operands: [arg], ...explainMisfit(call, arg, wanted) };
}

/** Remembers that a tensor has passed an input's check, and which sizes it gives to the file's names. */
export function assumeFed(call: Call, arg: Arg, { shape }: Port, named: Map<string, Size>): void {
  if (!shape || arg.kind !== 'tensor' || arg.optional) return;
  const given = arg.anyShape();
  if (isOpen(given)) call.facts.assumeEqual(given.rank, shape.length);
  for (const [axis, size] of shape.entries()) {
    if (typeof size === 'number') call.facts.assumeEqual(given.at(axis)!, size);
    else if (size !== null && !named.has(size)) named.set(size, given.at(axis)!);
  }
}

/** What a value is, if it is certainly no tensor: `a Float32Array`. */
export function describeNonTensor({ kind, arrayType }: Arg): string | undefined {
  if (kind === 'array') return arrayType && arrayType !== 'Array' ? `a typed array (${arrayType})` : 'a plain array';
  if (kind === 'promise') return 'a promise, which needs await';
  return ['number', 'bigint', 'string', 'boolean'].includes(kind) ? `a ${kind}` : undefined;
}
