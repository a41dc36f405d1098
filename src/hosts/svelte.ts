import { type Arg, type Call, type Host, op, type StoreNames, type Table, type Value } from '../analysis/index.js';
import { isStore, storeMaker } from './stores.js';
import { resultOf, scheduler, transparent } from './wrappers.js';

const derivedBy = op((call, compute) => resultOf(call, compute), { flow: { wraps: [], runs: true } });

const STORE: StoreNames = { setter: 'set', observer: 'subscribe', readers: [], content: '#value' };

const contentOf = (call: Call, store: Arg): Value =>
  isStore(store) ? call.invoke(store, []) : call.giveUp('it is no store that is known');

const subscribe = op((call, store, callback) => {
  call.invoke(callback, [contentOf(call, store)], 'repeated');
  call.escape(callback);
  return call.unknown('it ends the subscription');
});

const stores: Table = {
  writable: storeMaker(STORE),
  get: op(contentOf, { flow: { unwraps: [STORE.content] } }),
  derived: scheduler,
};

export const svelte: Host = {
  title: 'Svelte',
  template: { page: 'svelte', seesTopLevel: true, isReactive: true, setsExports: true },
  storeShorthand: { page: 'svelte', prefix: '$', names: STORE },
  methods: { subscribe },
  modules: {
    'svelte/store': stores,
    svelte: { onMount: scheduler, onDestroy: scheduler, beforeUpdate: scheduler, afterUpdate: scheduler },
  },
  globals: {
    $state: op(transparent.model, { ...transparent.options, members: { raw: transparent } }),
    $derived: op(transparent.model, { ...transparent.options, members: { by: derivedBy } }),
    $effect: op(scheduler.model, { members: { pre: scheduler } }),
  },
};
