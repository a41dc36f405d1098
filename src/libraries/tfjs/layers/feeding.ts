import type { Arg, Call, FindingKind } from '../../../analysis/index.js';
import { countOfAxes, differs, exceeds, formatSize, type Shape } from '../../../shape/index.js';
import { quoted } from '../../common/model-files.js';
import { explainMisfit } from '../../common/model-inputs.js';
import { assumeFits, conflicts, type Dims, formatDims, isSize } from './dims.js';
import type { Symbolic } from './graph.js';

/** One input or output of a model, as the data for it sees it. */
export interface Port {
  readonly role: 'input' | 'target';
  readonly name: string | undefined;
  readonly shape: Dims | undefined;
  readonly choices?: readonly Dims[];
  /** Why it has that shape: `declared on line 4`. */
  readonly origin: string | undefined;
  /** The file of a loaded model. */
  readonly file?: string;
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

/** What a loaded model refuses is the business of no-model-mismatch. */
function kindAt(port: Pick<Port, 'file'> | undefined, kind: FindingKind): FindingKind {
  return port?.file === undefined ? kind : 'model';
}

export function inputPort(call: Call, { name, shape, choices, declaredAt }: Symbolic, file: string | undefined): Port {
  if (file !== undefined)
    return { role: 'input', name, shape, choices, file, origin: `${name ? `${quoted(name)} ` : ''}in ${file}` };
  return { role: 'input', name, shape, choices, origin: declaredAt && `declared ${placeOf(call, declaredAt)}` };
}

function refusePlainData(call: Call, data: Arg, advice: string, kind: FindingKind): void {
  const item = data.kind === 'array' ? call.attempt(() => data.element().kind) : data.kind;
  if (item === 'number' || item === 'string' || item === 'array') {
    call.fail(kind, `needs tensors, but ${data.label} is plain JavaScript data`, {
      operands: [],
      advice,
    });
  }
}

/** What `data`, a tensor, a list or a record by name, holds for each port. */
export function distribute(
  call: Call,
  data: Arg,
  ports: readonly Pick<Port, 'role' | 'name' | 'file'>[],
  adviceOnPlainData: string,
): (Arg | undefined)[] {
  refusePlainData(call, data, adviceOnPlainData, kindAt(ports[0], 'dtype'));
  if (data.kind === 'object') return ports.map(({ name }) => (name === undefined ? undefined : data.get(name)));
  if (data.kind !== 'tensor' && data.kind !== 'array') return [];
  const count = data.kind === 'array' ? data.length() : 1;
  if (differs(count, ports.length)) {
    const wanted = ports.length === 1 ? `one ${ports[0]!.role} tensor` : `${ports.length} ${ports[0]!.role} tensors`;
    call.fail(
      kindAt(ports[0], 'shape'),
      `needs ${wanted} for ${ports[0]?.file ?? 'this model'}, but gets ${formatSize(count)}`,
      {
        operands: [],
        advice: ports.length === 1 ? 'Join the examples into one batch with stack or concat.' : undefined,
      },
    );
  }
  return call.attempt(() => data.asList().items()) ?? [];
}

function refuse(call: Call, arg: Arg, port: Port, kind: 'rank' | 'shape', detail: string): never {
  const expected = port.shape!;
  const wanted = `${port.role === 'input' ? 'an input' : 'targets'} of shape ${formatDims(expected)}`;
  const text = `needs ${wanted}${port.origin ? ` (${port.origin})` : ''}, with ${detail}`;
  const advice = port.advise?.(arg.shape());
  const explained = advice ? { advice } : explainMisfit(call, arg, expected);
  // A missing axis comes with a suggestion, which is the business of no-shape-mismatch.
  return call.fail(kindAt(port, explained?.repairs ? 'shape' : kind), text, { operands: [arg], ...explained });
}

function checkTensor(call: Call, arg: Arg, port: Port, { exact }: FeedOptions): Fed {
  if (arg.dtype === 'string') call.fail(kindAt(port, 'dtype'), 'needs numbers', { operands: [arg] });
  const given = arg.shape();
  const shape = given.length === 1 && !exact ? [given[0]!, 1] : given;
  const mayTake = (wanted: Dims): boolean =>
    wanted.length === shape.length &&
    wanted.every((dim, axis) => axis === 0 || !isSize(dim) || exceeds(0, dim) || !conflicts(dim, shape[axis]));
  if (port.choices && !port.choices.some(mayTake)) {
    const text = `needs an input of shape ${port.choices.map(formatDims).join(' or ')}, whichever model it is`;
    const explained = port.choices.map((wanted) => explainMisfit(call, arg, wanted)).find(Boolean);
    call.fail(kindAt(port, 'shape'), text, { operands: [arg], ...explained });
  }
  if (!port.shape) {
    if (shape.length === 0) call.fail(kindAt(port, 'rank'), 'needs a batch of examples', { operands: [arg] });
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
    if (data.kind === 'object' && arg?.kind === 'missing' && port.file !== undefined)
      call.fail('model', `needs the ${port.role} ${quoted(port.name!)} of ${port.file}, but gets none`, {
        operands: [],
      });
    return arg?.kind === 'tensor' ? checkTensor(call, arg, port, options) : undefined;
  });
}
