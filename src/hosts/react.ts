import { type Host, op, type Table } from '../analysis/index.js';
import { resultOf, scheduler, transparent } from './wrappers.js';

const useState = op(
  (call, initial) => {
    const { value, setter } = call.slot(initial.kind === 'function' ? resultOf(call, initial) : initial.value);
    return [value, setter];
  },
  { flow: { wraps: ['0'], runs: true, persists: true, slot: { setter: '1' } } },
);

const createContext = op(
  (call, initial) => {
    const { value, setter } = call.slot(initial.value);
    return call.record({ value, Provider: setter, Consumer: call.unknown('it is a component') });
  },
  { flow: { wraps: ['value'], slot: { setter: 'Provider', attribute: 'value' } } },
);

const useContext = op(
  (call, context) => (context.kind === 'object' ? context.get('value').value : call.giveUp('it is not known')),
  { flow: { unwraps: ['value'] } },
);

const component = op((call, props) => call.record({ props: props.value }));

const api: Table = {
  useState,
  useRef: op((call, initial) => call.record({ current: initial.value }), {
    flow: { wraps: ['current'], persists: true },
  }),
  createRef: op((call) => call.record({ current: null })),
  useMemo: op((call, compute) => resultOf(call, compute), { flow: { wraps: [], runs: true, persists: true } }),
  useCallback: transparent,
  useEffect: scheduler,
  useLayoutEffect: scheduler,
  createContext,
  useContext,
  memo: transparent,
  forwardRef: transparent,
  Component: component,
  PureComponent: component,
};

export const react: Host = {
  title: 'React',
  modules: { react: api, preact: api, 'preact/compat': api, 'preact/hooks': api },
  globals: { React: api },
  classes: { props: 'props', updaters: { setState: 'state' } },
};
