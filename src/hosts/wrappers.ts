// The ways in which frameworks hold on to what they are given.
import { type Arg, type Call, op, type Value } from '../analysis/index.js';

/** Gives back its argument, or something that behaves as it does. */
export const transparent = op((_, { value }) => value, { flow: { wraps: [] } });

/** Keeps the functions among its arguments, and calls none of them before it returns. */
export const scheduler = op((call) => {
  for (const arg of call.args) if (arg.kind === 'function' || arg.kind === 'object') call.escape(arg);
  return call.unknown(`it comes from ${call.name}`);
});

export function resultOf(call: Call, callback: Arg): Value {
  return callback.kind === 'function' ? call.invoke(callback, []) : call.giveUp('its function is not known');
}
