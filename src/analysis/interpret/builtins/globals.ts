import { ceil, floor, freshSize, isNatural, isWhole, multiply, type Size } from '../../../shape/index.js';
import { onlyReads } from '../../graph/builtin-effects.js';
import { ownMember } from '../../contract/library.js';
import { noteCheck } from '../evaluate/branches.js';
import type { Application } from '../evaluate/calls.js';
import { compare } from '../evaluate/comparisons.js';
import { stringOf, textsOf } from '../evaluate/literals.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait } from '../ops/run-op.js';
import { lengthOf, makeArray, someNumbers, stateOf } from '../../domain/values/arrays.js';
import {
  boolean,
  number,
  present,
  SOME_BOOLEAN,
  SOME_STRING,
  string,
  UNDEFINED,
  unknown,
} from '../../domain/values/make.js';
import { constantOf, sizeOf } from '../../domain/values/numbers.js';
import { assume, testOf, truthOf } from '../../domain/values/truth.js';
import type { ArrayValue, BuiltinValue, Value } from '../../contract/value.js';
import { argumentList } from './array-mutators.js';
import { argumentAt, type Builtin, nodeAt } from './builtin.js';
import { COLLECTION_FUNCTIONS, itemsFrom } from './collections.js';
import { constructTypedArray, isTypedArray, lengthFrom, makeImageData, makeTypedArray } from './typed-arrays.js';
import { fileOf, holding } from '../../domain/values/marks.js';
import { oneOf } from '../../domain/values/texts.js';
import { valueOfJsonFile } from './json.js';
import { callBorrowedMethod } from './methods.js';

const GLOBALS =
  /^(Math|Number|BigInt|String|Boolean|Array|ArrayBuffer|Object|Promise|Map|JSON|Date|ImageData|console|performance|parseInt|parseFloat|isNaN|isFinite|\w*Error)$/;

export function globalValue(name: string): Value | undefined {
  if (name === 'undefined') return UNDEFINED;
  if (name === 'Infinity' || name === 'NaN') return number(Number(name));
  return GLOBALS.test(name) || isTypedArray(name) ? { kind: 'builtin', path: name } : undefined;
}

export function builtinMember({ path }: BuiltinValue, name: string): Value {
  const holder: object | undefined = path === 'Math' ? Math : path === 'Number' ? Number : undefined;
  const constant: unknown = holder && Reflect.get(holder, name);
  if (typeof constant === 'number') return number(constant);
  if (name === 'BYTES_PER_ELEMENT') return number();
  return { kind: 'builtin', path: name === 'default' ? path : `${path}.${name}` };
}

function callMath(m: Machine, name: string, call: Application): Value {
  const sizes = argumentList(m, call).items?.map((value) => (value.kind === 'optional' ? undefined : sizeOf(m, value)));
  const fn: unknown = Reflect.get(Math, name);
  if (!sizes || sizes.includes(undefined) || name === 'random' || typeof fn !== 'function') return number();
  if (sizes.every((size) => typeof size === 'number')) return number(Number(Reflect.apply(fn, Math, sizes)));
  const [first, second] = sizes as [Size, Size | undefined];
  if (name === 'floor' || name === 'ceil') return number(name === 'floor' ? floor(first) : ceil(first));
  if ((name === 'round' || name === 'trunc') && isWhole(first)) return number(first);
  if (name === 'pow' && second === 2) return number(multiply(first, first));
  return number(/^(min|max)$/.test(name) && (sizes as Size[]).every(isNatural) ? freshSize() : undefined);
}

function callAssert(m: Machine, path: string, call: Application): Value {
  const [first, second] = [argumentAt(call, 0), argumentAt(call, 1)];
  const name = path.replace(/^assert(\.strict\b)?\.?/, '');
  if (name === 'fail') m.live = false;
  const pairs = (): Value[] => {
    const [left, right] = [first, second]
      .map(present)
      .map((value) => (value.kind === 'array' ? stateOf(m, value) : undefined));
    if (!left || !right) return [compare(m, '===', first, second)];
    const lengths = compare(m, '===', number(lengthOf(left)), number(lengthOf(right)));
    return [
      lengths,
      ...(left.items ?? []).map((item, index) =>
        compare(m, '===', item, right.items?.[index] ?? unknown('it is compared')),
      ),
    ];
  };
  for (const condition of name === '' || name === 'ok'
    ? [first]
    : /^(deep)?(strict)?equal$/i.test(name)
      ? pairs()
      : []) {
    noteCheck(m, condition, true, undefined);
    assume(m, testOf(condition), true);
    if (truthOf(m, condition) === false) m.live = false;
  }
  return UNDEFINED;
}

const toNumber: Builtin = (m, call) => {
  const value = argumentAt(call, 0);
  if (value.kind === 'number') return value;
  return number(
    (value.kind === 'string' || value.kind === 'bigint') && value.value !== undefined ? Number(value.value) : undefined,
  );
};

/** Computes a function of one number, if that is known. */
function ofConstant(compute: (value: number) => Value, otherwise: () => Value): Builtin {
  return (m, call) => {
    const value = call.args.length === 1 ? constantOf(m, argumentAt(call, 0)) : undefined;
    return value === undefined ? otherwise() : compute(value);
  };
}

const numberTest = (test: (value: number) => boolean): Builtin =>
  ofConstant(
    (value) => boolean(test(value)),
    () => SOME_BOOLEAN,
  );

const FUNCTIONS: Readonly<Record<string, Builtin>> = {
  Number: toNumber,
  isFinite: numberTest(Number.isFinite),
  'Number.isFinite': numberTest(Number.isFinite),
  isNaN: numberTest(Number.isNaN),
  'Number.isNaN': numberTest(Number.isNaN),
  parseInt: ofConstant((value) => number(parseInt(String(value))), number),
  parseFloat: () => number(),
  String(m, call) {
    const file = fileOf(argumentAt(call, 0));
    const isText = file && (argumentAt(call, 0) as ArrayValue).type === 'Buffer';
    return isText ? holding({ kind: 'string' }, file) : oneOf(textsOf(m, argumentAt(call, 0)));
  },
  'JSON.parse'(m, call) {
    const text = present(argumentAt(call, 0));
    const isText = text.kind === 'string' || (text.kind === 'array' && text.type === 'Buffer');
    const file = isText && call.args.length === 1 ? fileOf(text) : undefined;
    return file ? valueOfJsonFile(m, file) : unknown('it comes from JSON.parse()');
  },
  'JSON.stringify'(m, call) {
    const text =
      call.args.length === 1 && argumentAt(call, 0).kind === 'array' ? stringOf(m, argumentAt(call, 0)) : undefined;
    return text === undefined ? SOME_STRING : string(`[${text}]`);
  },
  Boolean: (m, call) => boolean(truthOf(m, argumentAt(call, 0)), testOf(argumentAt(call, 0))),
  BigInt(m, call) {
    const value = constantOf(m, argumentAt(call, 0));
    return { kind: 'bigint', value: Number.isInteger(value) ? BigInt(value!) : undefined };
  },
  'Number.isInteger'(m, call) {
    const size = argumentAt(call, 0).kind === 'number' ? sizeOf(m, argumentAt(call, 0)) : undefined;
    return size === undefined ? SOME_BOOLEAN : boolean(isWhole(size) || (typeof size === 'number' ? false : undefined));
  },
  ArrayBuffer: (m, call) =>
    makeArray(m, someNumbers(call.args.length === 1 ? lengthFrom(m, argumentAt(call, 0)) : freshSize()), 'ArrayBuffer'),
  'Buffer.alloc': (m, call) => makeTypedArray(m, 'Buffer', lengthFrom(m, argumentAt(call, 0))),
  'Buffer.from': (m, call) =>
    argumentAt(call, 0).kind === 'array'
      ? constructTypedArray(m, 'Buffer', call)
      : makeTypedArray(m, 'Buffer', freshSize()),
  ImageData(m, call) {
    const first = argumentAt(call, 0).kind === 'array' ? 1 : 0;
    if (argumentAt(call, first).kind !== 'number' || call.args.length < first + 2) return undefined;
    return makeImageData(m, lengthFrom(m, argumentAt(call, first)), lengthFrom(m, argumentAt(call, first + 1)));
  },
};

export function callBuiltin(m: Machine, path: string, call: Application): Value | undefined {
  const model = ownMember(FUNCTIONS, path) ?? ownMember(COLLECTION_FUNCTIONS, path);
  if (model) return model(m, call);
  const [owner = '', name] = path.split('.');
  if (name === 'prototype') return callBorrowedMethod(m, path, call);
  if (owner === 'assert' && !/throws|rejects/i.test(path)) return callAssert(m, path, call);
  if (owner === 'Math' && name) {
    noteMissingAwait(m, argumentAt(call, 0), nodeAt(call, 0));
    return callMath(m, name, call);
  }
  if (isTypedArray(owner)) {
    if (name === undefined) return constructTypedArray(m, owner, call);
    if (name === 'from' || name === 'of')
      return makeTypedArray(m, owner, lengthOf(name === 'of' ? argumentList(m, call) : itemsFrom(m, call)));
  }
  if (owner === 'console' && /^(log|info|warn|error)$/.test(name ?? '')) return UNDEFINED;
  return owner !== 'assert' && onlyReads(path) ? unknown(`it comes from ${path}()`) : undefined;
}
