import { Fault, formatShape } from '../shape/index.js';
import { FUNCTION_PARAMETERS, wordExtraArgument } from '../shape/strict/index.js';
import { refuseArgument } from './arguments.js';
import { Handle, viewOf } from './handle.js';
import { blameCaller, type Entry, ShapeError } from './shape-error.js';
import { withTemporaries } from './storage.js';
import type { View } from './view.js';

/** The tensors that the running op has opened. */
let operands: View[] = [];

/** Opens a tensor operand of the running op, after checking that it is alive and on the same device as the others. */
export function use(tensor: unknown): View {
  if (!(tensor instanceof Handle)) refuseArgument('a tensor', tensor);
  const view = viewOf(tensor);
  if (!view) throw new Error('cannot use a tensor that was disposed, directly or by the end of its scope');
  const earlier = operands[0];
  if (earlier && earlier.storage.backend !== view.storage.backend) {
    const [first, second] = [earlier.storage.backend.name, view.storage.backend.name];
    const devices = `${first} and ${first === second ? 'another ' : ''}${second}`;
    throw new ShapeError(
      `needs tensors on one device, not ${devices}; move one with await tensor.to(device)`,
      'device',
    );
  }
  operands.push(view);
  return view;
}

export function useOptional(tensor: unknown): View | undefined {
  return tensor === undefined ? undefined : use(tensor);
}

export function useOrValue(operand: unknown): View | number | boolean {
  return typeof operand === 'number' || typeof operand === 'boolean' ? operand : use(operand);
}

function wordFault({ kind, text }: Fault): string {
  const shapes = operands.map(({ shape }) => formatShape(shape));
  if (shapes.every((shape) => text.includes(shape))) return text;
  const items = kind === 'dtype' ? operands.map(({ dtype }, at) => `${dtype} ${shapes[at]}`) : shapes;
  return `${text} (got ${items.length > 1 ? `${items.slice(0, -1).join(', ')} and ` : ''}${items.at(-1)})`;
}

/** Runs the body of a public function: frees its temporaries, and makes its errors name the op and the caller's line. */
export function call<T>(entry: Entry, name: string, body: () => T): T {
  const outer = operands;
  operands = [];
  try {
    return withTemporaries(body);
  } catch (thrown) {
    const error = thrown instanceof Fault ? new ShapeError(wordFault(thrown), thrown.kind) : (thrown as Error);
    Object.defineProperty(error, 'message', { value: `${name}: ${error.message}`, writable: true, configurable: true });
    throw blameCaller(error, entry);
  } finally {
    operands = outer;
  }
}

function guard<F extends Entry>(name: string, parameters: readonly string[], body: F): F {
  function entry(this: unknown, ...args: never[]): unknown {
    return call(entry, name, () => {
      if (args.length > parameters.length && args.slice(parameters.length).some((arg) => arg !== undefined)) {
        throw new TypeError(wordExtraArgument(name, parameters));
      }
      return body.apply(this, args);
    });
  }
  return Object.defineProperty(entry, 'name', { value: name }) as unknown as F;
}

/** A public function, which runs `body` through `call` and refuses arguments that it does not take. */
export function op<F extends Entry>(name: keyof typeof FUNCTION_PARAMETERS, body: F): F {
  return guard(name, FUNCTION_PARAMETERS[name], body);
}

/** Does to each listed method of `owner` what `op` does to a function. */
export function makeOps<Name extends string>(
  owner: NoInfer<Record<Name, unknown>>,
  parameters: Readonly<Record<Name, readonly string[]>>,
): void {
  for (const name in parameters) owner[name] = guard(name, parameters[name], owner[name] as Entry);
}
