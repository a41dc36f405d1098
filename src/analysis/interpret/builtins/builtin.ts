import type TS from 'typescript';
import type { Application } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { UNDEFINED } from '../../domain/values/make.js';
import type { Value } from '../../contract/value.js';

/** Models a function of JavaScript's. It gives undefined, before doing anything, for a call that it cannot follow. */
export type Builtin = (m: Machine, call: Application) => Value | undefined;

export type Method<Self> = (m: Machine, self: Self, call: Application) => Value | undefined;

export function argumentAt({ args }: Application, index: number): Value {
  return args[index]?.value ?? UNDEFINED;
}

export function nodeAt({ args, site }: Application, index: number): TS.Node {
  return args[index]?.node ?? site;
}
