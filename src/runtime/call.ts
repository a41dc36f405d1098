import { Fault, formatShape } from '../shape/index.js';
import { refuseArgument } from './arguments.js';
import { Handle, viewOf } from './handle.js';
import { blameCaller, type Entry, ShapeError } from './shape-error.js';
import { withTemporaries } from './storage.js';
import type { View } from './view.js';

/** Opens a tensor operand, after checking that it is alive and on the same device as the others. */
export type Use = (tensor: unknown) => View;

function open(tensor: unknown, earlier: View | undefined): View {
  if (!(tensor instanceof Handle)) refuseArgument('a tensor', tensor);
  const view = viewOf(tensor);
  if (!view) throw new Error('cannot use a tensor that was disposed, directly or by the end of its scope');
  if (earlier && earlier.storage.backend !== view.storage.backend) {
    const [first, second] = [earlier.storage.backend.name, view.storage.backend.name];
    const devices = `${first} and ${first === second ? 'another ' : ''}${second}`;
    throw new ShapeError(
      `needs tensors on one device, not ${devices}; move one with await tensor.to(device)`,
      'device',
    );
  }
  return view;
}

function wordFault({ kind, text }: Fault, operands: readonly View[]): string {
  const shapes = operands.map(({ shape }) => formatShape(shape));
  if (shapes.every((shape) => text.includes(shape))) return text;
  const items = kind === 'dtype' ? operands.map(({ dtype }, at) => `${dtype} ${shapes[at]}`) : shapes;
  return `${text} (got ${items.length > 1 ? `${items.slice(0, -1).join(', ')} and ` : ''}${items.at(-1)})`;
}

/** Runs the body of a public function: frees its temporaries, and makes its errors name the op and the caller's line. */
export function call<T>(entry: Entry, name: string, body: (use: Use) => T): T {
  const operands: View[] = [];
  const use: Use = (tensor) => {
    operands.push(open(tensor, operands[0]));
    return operands.at(-1)!;
  };
  try {
    return withTemporaries(() => body(use));
  } catch (thrown) {
    const error =
      thrown instanceof Fault ? new ShapeError(wordFault(thrown, operands), thrown.kind) : (thrown as Error);
    Object.defineProperty(error, 'message', { value: `${name}: ${error.message}`, writable: true, configurable: true });
    throw blameCaller(error, entry);
  }
}
