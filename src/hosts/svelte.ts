import { type Host, op } from '../analysis/index.js';
import { resultOf, scheduler, transparent } from './wrappers.js';

const derivedBy = op((call, compute) => resultOf(call, compute), { flow: { wraps: [], runs: true } });

export const svelte: Host = {
  title: 'Svelte',
  reactivePage: 'svelte',
  modules: {
    svelte: { onMount: scheduler, onDestroy: scheduler, beforeUpdate: scheduler, afterUpdate: scheduler },
  },
  globals: {
    $state: op(transparent.model, { ...transparent.options, members: { raw: transparent } }),
    $derived: op(transparent.model, { ...transparent.options, members: { by: derivedBy } }),
    $effect: op(scheduler.model, { members: { pre: scheduler } }),
  },
};
