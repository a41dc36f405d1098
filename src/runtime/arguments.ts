import { namedDType } from '../shape/strict/index.js';
import { Backend } from './backend.js';
import { cpu } from './cpu/index.js';
import { Handle } from './handle.js';
import type { DType, ShapeLike, TensorOptions } from './types.js';
import type { Sizes } from './view.js';

// Plain JavaScript can pass anything, and the shape rules would take a stray object for a symbolic size.

export function refuseArgument(wanted: string, value: unknown): never {
  const kind =
    value instanceof Handle
      ? 'a tensor'
      : value instanceof Promise
        ? 'a promise'
        : Array.isArray(value)
          ? 'an array'
          : undefined;
  const plain =
    typeof value === 'string'
      ? `'${value}'`
      : typeof value === 'function'
        ? 'a function'
        : Object(value) === value
          ? 'an object'
          : String(value);
  throw new TypeError(`needs ${wanted}, not ${kind ?? plain}`);
}

export function numberArgument(what: string, value: unknown): number {
  // Adding zero turns -0, which `Math.ceil` and `-n` easily give, into 0.
  return typeof value === 'number' ? value + 0 : refuseArgument(`a number as ${what}`, value);
}

export function listArgument<T>(what: string, value: readonly T[]): T[] {
  return Array.isArray(value) ? [...(value as readonly T[])] : refuseArgument(`an array as ${what}`, value);
}

export function numbersArgument(what: string, value: Sizes): number[] {
  return listArgument(what, value).map((item) => numberArgument(`each entry of ${what}`, item));
}

export function numberOrNumbers(what: string, value: ShapeLike): number | number[] {
  return Array.isArray(value) ? numbersArgument(what, value) : numberArgument(what, value);
}

export function shapeArgument(value: ShapeLike): number[] {
  return numbersArgument('the shape', typeof value === 'number' ? [value] : value);
}

/** Tells the options from an optional argument that may stand before them. */
function isOptions(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]' && !(value instanceof Handle);
}

/** An optional argument and the options, which take its place if it is left out. */
export function beforeOptions<T, Options>(first: T | Options | undefined, second?: Options): [T?, Options?] {
  if (!isOptions(first)) return [first as T, second];
  if (second !== undefined) throw new TypeError('takes nothing after its options');
  return [undefined, first as Options];
}

/** Options that are each a number, or a number for each axis. */
export function extentOptions<T extends Partial<Record<string, ShapeLike>>>(options: T): T {
  for (const [name, value] of Object.entries(options)) if (value !== undefined) numberOrNumbers(`the ${name}`, value);
  return options;
}

export function choiceArgument<T extends string>(what: string, value: T, choices: readonly T[]): T {
  return choices.includes(value) ? value : refuseArgument(`'${choices.join("' or '")}' as ${what}`, value);
}

export function optionsArgument<T extends object>(
  value: T | undefined,
  known: readonly (keyof T & string)[],
): Partial<T> {
  if (value === undefined) return {};
  if (!isOptions(value)) refuseArgument(`options ({ ${known.join(', ')} })`, value);
  const unknown = Object.keys(value).find((key) => !(known as readonly string[]).includes(key));
  if (unknown) throw new TypeError(`has no option ${unknown}, only ${known.join(', ')}`);
  return value;
}

export function deviceArgument(value: unknown): Backend {
  return value instanceof Backend ? value : refuseArgument('a device (cpu, or await webgpu())', value);
}

/** The dtype and device that a constructor's options ask for. */
export function placement(options: TensorOptions | undefined, fallback: DType): { dtype: DType; backend: Backend } {
  const { dtype = fallback, device = cpu } = optionsArgument(options, ['dtype', 'device']);
  return { dtype: namedDType(dtype), backend: deviceArgument(device) };
}
