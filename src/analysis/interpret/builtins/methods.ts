// The methods of JavaScript's own kinds of value.
import { ownMember } from '../../contract/library.js';
import { type Application, apply } from '../evaluate/calls.js';
import { defer, isFloating, suspend } from '../sharing/deferral.js';
import { interfere } from '../sharing/interference.js';
import { iterate } from '../evaluate/iteration.js';
import type { Machine } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import { fork } from '../../domain/state/paths.js';
import { elementOf, makeArray } from '../../domain/values/arrays.js';
import { awaited, optional, promise, SOME_BOOLEAN, SOME_STRING, unknown } from '../../domain/values/make.js';
import { recordOf } from '../../domain/values/objects.js';
import type { ClosureValue, PromiseValue, UnknownValue, Value } from '../../contract/value.js';
import { ARRAY_CALLBACKS } from './array-callbacks.js';
import { ARRAY_MUTATORS } from './array-mutators.js';
import { ARRAY_READERS } from './array-readers.js';
import { argumentAt, type Method, nodeAt } from './builtin.js';
import { MAP_METHODS } from './collections.js';
import { callStringMethod } from './strings.js';
import { isTypedArray } from './typed-arrays.js';
import { noteMissingMember } from '../ops/missing-members.js';

const PROMISE_METHODS: Readonly<Record<string, Method<PromiseValue>>> = {
  then(m, { value }, call) {
    const callback = argumentAt(call, 0);
    const application = { site: call.site, args: [{ value }] };
    // It does not run if the promise is rejected, so what it changes may be as it was.
    escape(m, callback);
    escape(m, argumentAt(call, 1));
    const run = (): Value => {
      suspend(m);
      const result = apply(m, callback, application);
      const isKnown = m.live && call.args.length === 1;
      m.live = true;
      interfere(m);
      return isKnown ? awaited(result) : unknown('it comes from a promise that may be rejected');
    };
    return promise(isFloating(m, call.site) ? defer(m, callback, application, run) : run());
  },
  catch(m, self, call) {
    const handler = argumentAt(call, 0);
    const isUnused = m.ts.isExpressionStatement(call.site.parent);
    if (isUnused || self.value.kind === 'unknown') return undefined;
    const application = { site: call.site, args: [{ value: unknown('it was thrown') }] };
    escape(m, handler);
    const run = (): Value => {
      suspend(m);
      return fork(m, [() => self.value, () => awaited(apply(m, handler, application))]);
    };
    return promise(isFloating(m, call.site) ? defer(m, handler, application, run) : run());
  },
  finally: (m, self, call) => (escape(m, argumentAt(call, 0)), self),
};

const FUNCTION_METHODS: Readonly<Record<string, Method<ClosureValue>>> = {
  bind: (_, fn, call) =>
    call.args.length !== 1 ? undefined : { ...fn, escaped: false, boundThis: fn.boundThis ?? argumentAt(call, 0) },
  call: (m, fn, call) => (call.args.length === 0 ? undefined : apply(m, fn, forwarded(m, 'call', call))),
  apply: (m, fn, call) => (call.args.length === 2 ? apply(m, fn, forwarded(m, 'apply', call)) : undefined),
};

/** The call that a function's `call` or `apply` makes. */
function forwarded(m: Machine, way: string, call: Application): Application {
  const self = argumentAt(call, 0);
  if (way === 'call') return { ...call, self, args: call.args.slice(1) };
  const list = iterate(m, argumentAt(call, 1), nodeAt(call, 1));
  const args = list.items?.map((value) => ({ value }));
  return { site: call.site, self, args: args ?? [], rest: args ? undefined : list };
}

/** `[].concat.apply([], rows)` and `Array.prototype.slice.call(floats)`, as code wrote before there were spreads. */
export function callBorrowedMethod(m: Machine, path: string, call: Application): Value | undefined {
  const [, name = '', way] = /^Array\.prototype\.(\w+)\.(call|apply)$/.exec(path) ?? [];
  const list = argumentAt(call, 0);
  if (!way || list.kind !== 'array' || (way === 'apply' && call.args.length !== 2)) return undefined;
  if (list.type === 'Array') return callValueMethod(m, list, name, forwarded(m, way, call));
  if (!isTypedArray(list.type ?? '') || (name !== 'slice' && name !== 'map')) return undefined;
  return callValueMethod(m, makeArray(m, iterate(m, list, call.site), 'Array'), name, forwarded(m, way, call));
}

/** What has `map` or `forEach` is a list, and what has `then` a promise, for all that matters. */
function unknownMethod(m: Machine, self: UnknownValue, name: string, call: Application): Value | undefined {
  const { hasTensors } = m.budget;
  if (argumentAt(call, 0).kind !== 'closure') return undefined;
  if (name === 'then' && (hasTensors || m.purpose === 'values'))
    return callValueMethod(m, promise(unknown(self.reason)), name, call);
  if ((name !== 'map' && name !== 'forEach') || !hasTensors) return undefined;
  return ARRAY_CALLBACKS[name]!(m, makeArray(m, iterate(m, self, call.site), undefined), call);
}

export function callValueMethod(m: Machine, self: Value, name: string, call: Application): Value | undefined {
  switch (self.kind) {
    case 'array':
      return (ownMember(ARRAY_READERS, name) ?? ownMember(ARRAY_MUTATORS, name) ?? ownMember(ARRAY_CALLBACKS, name))?.(
        m,
        self,
        call,
      );
    case 'object':
      return ownMember(MAP_METHODS, name)?.(m, self, call);
    case 'promise':
      noteMissingMember(m, self, name, call.site);
      return ownMember(PROMISE_METHODS, name)?.(m, self, call);
    case 'closure':
      return ownMember(FUNCTION_METHODS, name)?.(m, self, call);
    case 'generator':
      return name === 'next'
        ? recordOf(m, { value: optional(elementOf(m, iterate(m, self, call.site))), done: SOME_BOOLEAN })
        : undefined;
    case 'string':
      return callStringMethod(m, self, name, call);
    case 'number':
      return name.startsWith('to') ? SOME_STRING : undefined;
    case 'unknown':
      return unknownMethod(m, self, name, call);
    default:
      return undefined;
  }
}
