import type { Arg, Call } from '../../../../analysis/index.js';
import { exceeds, formatSize, type Size } from '../../../../shape/index.js';
import type { Dim, Dims } from '../dims.js';
import type { LayerRule } from '../rule.js';

/** Reads a layer's options object. */
export type RuleReader = (options: Arg, call: Call) => LayerRule;

export function refuseOption(call: Call, text: string): never {
  return call.fail('shape', text, { operands: [] });
}

function requirePositive(call: Call, name: string, size: Size): Size {
  if (exceeds(1, size) || (typeof size === 'number' && !Number.isInteger(size))) {
    refuseOption(call, `needs a whole number of 1 or more for ${name}, but gets ${formatSize(size)}`);
  }
  return size;
}

/** A required count, such as `units`. */
export function readCount(call: Call, options: Arg, name: string): Size {
  const option = options.get(name);
  if (option.kind === 'missing') refuseOption(call, `needs the option ${name}`);
  if (option.kind === 'string') refuseOption(call, `needs a number for ${name}, but gets a string`);
  return requirePositive(call, name, option.required().size());
}

/** An optional number. One that is unknown may be missing or a list, so it does not become a symbol. */
export function readOptional(option: Arg): Dim {
  return option.kind === 'number' ? option.size() : undefined;
}

/** An option that is one number for all of `count` axes, or a list with one for each. */
export function readPerAxis(call: Call, options: Arg, name: string, count: number, fallback?: Dims): Dims {
  const option = options.get(name);
  if (option.kind === 'missing') return fallback ?? refuseOption(call, `needs the option ${name}`);
  if (option.kind !== 'array') return Array<Dim>(count).fill(readOptional(option));
  const sizes = option.sizes();
  if (sizes.length !== count) {
    refuseOption(call, `needs one number or a list of ${count} for ${name}, but gets a list of ${sizes.length}`);
  }
  return sizes;
}

/** A shape as users write it, with null for a free size. */
export function readDims(shape: Arg): Dims {
  return shape
    .asList()
    .items()
    .map((item) => (item.kind === 'missing' ? null : item.size()));
}

/** `weights` for a layer that has `kernels` and, unless `useBias` is off, a bias. */
export function withBias(
  call: Call,
  options: Arg,
  kernels: (input: Dims) => Dims[],
  bias: (input: Dims) => Dim,
): LayerRule['weights'] {
  const biased = call.attempt(() => options.get('useBias').or(true).flag());
  if (biased === undefined) return undefined;
  return (input) => [...kernels(input), ...(biased ? [[bias(input)]] : [])];
}
