// redux-saga, where `yield call(f, x)` does what `await f(x)` does, and runs a generator to its end.
import { type Arg, type Call, type Host, op, type Value } from '../analysis/index.js';

function run(call: Call, callee: Arg, self: Value | undefined, args: readonly Arg[]): Value {
  const { value } = callee;
  if (value.kind !== 'closure' || !call.ts.isYieldExpression(call.node.parent)) call.giveUp('it is not run here');
  const coroutine = call.arg({ ...value, isCoroutine: true, boundThis: value.boundThis ?? self });
  const values = args.map((arg) => arg.value);
  return call.promise(call.invoke(coroutine, values));
}

const options = { flow: { handsOn: true } } as const;

const effects = {
  call: op((call, target) => {
    const [self, method] = target.kind === 'array' ? target.items() : [undefined, target];
    return run(call, method ?? target, self?.value, call.args.slice(1));
  }, options),
  apply: op((call, self, method, args) => run(call, method, self.value, args.or([]).items()), options),
};

export const sagas: Host = { title: 'redux-saga', modules: { 'redux-saga/effects': effects } };
