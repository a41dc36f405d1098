import { type Arg, type Host, op, type Table } from '../analysis/index.js';
import { scheduler, transparent } from './wrappers.js';

function mayBeRef(arg: Arg): boolean {
  return arg.kind === 'object' && arg.get('value').kind !== 'missing';
}

/** A ref inside a reactive object reads as its value, which is not modelled. */
function holdsRef(arg: Arg): boolean {
  return arg.kind === 'object' && arg.keys().some((key) => mayBeRef(arg.get(key)));
}

const ref = op(
  (call, initial) =>
    mayBeRef(initial) || holdsRef(initial) ? call.giveUp('it holds a ref') : call.record({ value: initial.value }),
  { flow: { wraps: ['value'] } },
);

const reactive = op((call, object) => (holdsRef(object) ? call.giveUp('it holds a ref') : object.value), {
  flow: { wraps: [] },
});

const computed = op((call, compute) => call.record({ value: call.getter(compute) }), {
  flow: { wraps: ['value'], runs: true },
});

const watch = op((call, source, callback, options) => {
  if (options.kind !== 'missing') call.giveUp('it may run at once');
  call.escape(callback);
  if (source.kind === 'function') call.escape(source);
  return call.unknown('it comes from watch');
});

const HOOKS = ['BeforeMount', 'Mounted', 'BeforeUpdate', 'Updated', 'BeforeUnmount', 'Unmounted', 'Activated'];

const api: Table = {
  ref,
  shallowRef: ref,
  reactive,
  shallowReactive: transparent,
  markRaw: transparent,
  toRaw: transparent,
  computed,
  watch,
  ...Object.fromEntries(HOOKS.map((hook) => [`on${hook}`, scheduler])),
};

export const vue: Host = {
  title: 'Vue',
  modules: { vue: api, '@vue/composition-api': api, '@vue/reactivity': api, '#imports': api },
  globals: { Vue: api },
  autoImports: { packages: ['nuxt', 'unplugin-auto-import'], names: api },
  template: { page: 'vue', seesTopLevel: true, unwraps: 'value' },
  component: {
    page: 'vue',
    makers: ['defineComponent', 'defineNuxtComponent', 'createApp', 'Vue', 'extend', 'component'],
    data: 'data',
    methods: 'methods',
    getters: 'computed',
    setup: 'setup',
    inherits: ['mixins', 'extends'],
    plugins: ['prototype', 'globalProperties'],
  },
};
