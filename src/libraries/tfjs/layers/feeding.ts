import { type Arg, type Call, isOpen, type ReportOptions } from '../../../analysis/index.js';
import { countOfAxes, differs, formatSize, type Shape } from '../../../shape/index.js';
import { batchAxisRepair, suggestion } from '../../common/repairs.js';
import { assumeFits, conflicts, type Dims, formatDims, isSize, mayFit, sameDims } from './dims.js';
import type { Symbolic } from './graph.js';

/** One input or output of a model, as the data for it sees it. */
export interface Port {
  readonly role: 'input' | 'target';
  readonly name: string | undefined;
  readonly shape: Dims | undefined;
  /** Why it has that shape: `declared on line 4`. */
  readonly origin: string | undefined;
  /** A sentence on a shape that does not fit, where the port can tell the likely cause. */
  advise?(shape: Shape): string | undefined;
}

/** A tensor that is given to a port, with its shape as the model sees it. */
export interface Fed {
  readonly arg: Arg;
  readonly shape: Shape;
}

export interface FeedOptions {
  /** `predictOnBatch` checks the batch size too, and does not turn `[n]` into `[n, 1]`. */
  readonly exact?: boolean;
}

export function placeOf(call: Call, node: Call['node']): string {
  const place = call.place(node);
  return place.startsWith('line') ? `on ${place}` : `at ${place}`;
}

export function inputPort(call: Call, { name, shape, declaredAt }: Symbolic): Port {
  return { role: 'input', name, shape, origin: declaredAt && `declared ${placeOf(call, declaredAt)}` };
}

function refusePlainData(call: Call, data: Arg, advice: string): void {
  const item = data.kind === 'array' ? call.attempt(() => data.element().kind) : data.kind;
  if (item === 'number' || item === 'string' || item === 'array') {
    call.fail('dtype', `needs tensors, but ${data.label} is plain JavaScript data`, {
      operands: [],
      advice,
    });
  }
}

/** What `data`, a tensor, a list or a record by name, holds for each port. */
export function distribute(
  call: Call,
  data: Arg,
  ports: readonly Pick<Port, 'role' | 'name'>[],
  adviceOnPlainData: string,
): (Arg | undefined)[] {
  refusePlainData(call, data, adviceOnPlainData);
  if (data.kind === 'object') return ports.map(({ name }) => (name === undefined ? undefined : data.get(name)));
  if (data.kind !== 'tensor' && data.kind !== 'array') return [];
  const count = data.kind === 'array' ? data.length() : 1;
  if (differs(count, ports.length)) {
    const wanted = ports.length === 1 ? `one ${ports[0]!.role} tensor` : `${ports.length} ${ports[0]!.role} tensors`;
    call.fail('shape', `needs ${wanted} for this model, but gets ${formatSize(count)}`, {
      operands: [],
      advice: ports.length === 1 ? 'Join the examples into one batch with stack or concat.' : undefined,
    });
  }
  return call.attempt(() => data.asList().items()) ?? [];
}

function explainMissingAxis(call: Call, arg: Arg, expected: Dims): ReportOptions | undefined {
  const shape = arg.shape();
  if (isOpen(arg.anyShape()) || shape.length === 0) return undefined;
  if (mayFit(expected.slice(1), shape)) {
    const isPlain = shape.some((size) => typeof size === 'number') || sameDims(shape, expected.slice(1));
    const diagnosis = isPlain ? 'The' : 'If it is a single example, the';
    return {
      advice: `${diagnosis} batch axis is missing: a model takes a batch of examples. Add it with expandDims(0).`,
      repairs: [batchAxisRepair(call, arg)],
    };
  }
  if (expected.at(-1) !== 1 || !mayFit(expected.slice(0, -1), shape)) return undefined;
  const rewrite = call.library.spelling.insertAxis?.(call, arg, shape.length);
  return {
    advice: 'The last axis, of size 1, is missing. Add it with expandDims(-1).',
    repairs: [suggestion(`Add a last axis to ${arg.label}.`, rewrite)],
  };
}

function refuse(call: Call, arg: Arg, port: Port, kind: 'rank' | 'shape', detail: string): never {
  const expected = port.shape!;
  const wanted = `${port.role === 'input' ? 'an input' : 'targets'} of shape ${formatDims(expected)}`;
  const text = `needs ${wanted}${port.origin ? ` (${port.origin})` : ''}, with ${detail}`;
  const advice = port.advise?.(arg.shape());
  const explained = advice ? { advice } : explainMissingAxis(call, arg, expected);
  // A missing axis comes with a suggestion, which is the business of no-shape-mismatch.
  return call.fail(explained?.repairs ? 'shape' : kind, text, { operands: [arg], ...explained });
}

function checkTensor(call: Call, arg: Arg, port: Port, { exact }: FeedOptions): Fed {
  if (arg.dtype === 'string') call.fail('dtype', 'needs numbers', { operands: [arg] });
  const given = arg.shape();
  const shape = given.length === 1 && !exact ? [given[0]!, 1] : given;
  if (!port.shape) {
    if (shape.length === 0) call.fail('rank', 'needs a batch of examples', { operands: [arg] });
    return { arg, shape };
  }
  if (shape.length !== port.shape.length) refuse(call, arg, port, 'rank', countOfAxes(port.shape.length));
  for (const [axis, declared] of port.shape.entries()) {
    // Training takes a negative size for a free one.
    if ((axis === 0 && !exact) || !isSize(declared) || (typeof declared === 'number' && declared < 0)) continue;
    const size = call.arg(declared).size();
    if (conflicts(size, shape[axis])) {
      if (shape !== given) refuse(call, arg, port, 'rank', countOfAxes(2));
      refuse(call, arg, port, 'shape', `${formatSize(size)} on axis ${axis}`);
    }
    assumeFits(size, shape[axis], call.facts);
  }
  return { arg, shape };
}

/** Checks data against a model's inputs or outputs. The result has a gap for each tensor that is not known. */
export function feed(call: Call, data: Arg, ports: readonly Port[], options: FeedOptions = {}): (Fed | undefined)[] {
  const args = distribute(call, data, ports, 'Make a tensor of it first.');
  return ports.map((port, index) => {
    const arg = args[index];
    return arg?.kind === 'tensor' ? checkTensor(call, arg, port, options) : undefined;
  });
}
