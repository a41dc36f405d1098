import { it } from 'vitest';
import { expectApplications, IMPORTS } from './support.js';

const BAD = 'predict(tf.zeros([1, 2])) /* fails */';
const component = (script: string, markup = '<button on:click={guess}></button>') =>
  `<script>${IMPORTS}\nimport { onMount } from 'svelte'; import { derived, get, writable } from 'svelte/store';\n${script}\n</script>\n${markup}`;
const app = (script: string, markup?: string) => ({ 'App.svelte': component(script, markup) });
const STORES = `${IMPORTS} import { get, writable } from 'svelte/store';`;

it('follows a model through variables and runes', () =>
  expectApplications({
    onMount: app(
      `let model; onMount(async () => { await tf.ready(); model = create(); });\nfunction guess() { model.${BAD}; }`,
    ),
    state: app(`let model = $state(null); $effect(() => { model = create(); });\nfunction guess() { model.${BAD}; }`),
    derived: app(`let size = $state(3); const model = $derived(create(size));\nfunction guess() { model.${BAD}; }`),
    'shown failure': app(
      `let model = create(), errorText; function guess() {\ntry { model.${BAD}; } catch (e) { errorText = e.message; } }`,
      '<p on:click={guess}>{errorText}</p>',
    ),
    reactive: app(`let model; onMount(() => { model = create(); });\n$: if (model) model.${BAD};`, ''),
  }));

it('follows a model through a store', () => {
  const shared = (reader: string) => ({
    'stores.js': `${STORES} export const model = writable(null); export function load() { model.set(create()); }`,
    ...app(`import { model } from './stores.js';\n${reader}`, '{#if $model}<button on:click={guess}></button>{/if}'),
  });
  return expectApplications({
    own: app(`const model = writable(); onMount(() => { $model = create(); });\nfunction guess() { $model.${BAD}; }`),
    prefixed: shared(`function guess() { $model.${BAD}; }`),
    get: shared(`function guess() { get(model).${BAD}; }`),
    subscribe: shared(
      `let current; model.subscribe((value) => { current = value; });\nfunction guess() { current.${BAD}; }`,
    ),
    derived: shared(`const isReady = derived(model, (value) => value !== null);\nfunction guess() { $model.${BAD}; }`),
    'set by a component': {
      'stores.js': `${STORES} export const model = writable(null);\nexport const guess = () => get(model).${BAD};`,
      ...app(
        "import { model as net } from './stores.js'; onMount(() => { const made = create(); made.summary(); $net = made; });",
        '',
      ),
    },
  });
});

it('knows no size that markup or other code may set', () => {
  const guess = (size: string) => `function guess() { create().predict(tf.zeros([1, ${size}])); }`;
  const store = (script: string, markup = '') =>
    app(`const size = writable(2); ${script} ${guess('$size')}`, `${markup}<p on:click={guess}></p>`);
  const list = (script: string) => app(`const rows = writable([1, 2]); ${script} ${guess('$rows.length')}`);
  return expectApplications({
    'nothing sets it': app(
      `const size = writable(2);\n${guess('$size')} /* fails */`,
      '<p on:click={guess}>{$size}</p>',
    ),
    bind: app(`let size = 2; ${guess('size')}`, '<input bind:value={size} on:click={guess}>'),
    prop: app(`export let size = 2; ${guess('size')}`),
    props: app(`let { size = 2 } = $props(); ${guess('size')}`),
    'bound store': store('', '<input bind:value={$size}>'),
    'set in markup': store('', '<p on:click={() => size.set(3)}></p>'),
    'given to a child': store('', '<Slider {size} />'),
    set: store('onMount(() => size.set(3));'),
    update: store('onMount(() => size.update((old) => old + 1));'),
    incremented: store('onMount(() => { $size++; });'),
    'setter handed over': store('listen(size.set);'),
    'another name': store('const either = flag ? size : other; onMount(() => { $either = 3; });'),
    wrapped: store('const wrapper = { subscribe: size.subscribe, set: size.set }; onMount(() => { $wrapper = 3; });'),
    'with a start': app(`const size = writable(2, (set) => set(3)); ${guess('$size')}`),
    pushed: list('onMount(() => { $rows.push(3); });'),
    'pushed after get': list('onMount(() => { get(rows).push(3); });'),
    'pushed by an observer': list('rows.subscribe((all) => all.push(3));'),
    'a store that is a prop': {
      'Other.svelte': component('export let size; onMount(() => { $size = 2; });', ''),
      ...app(`export let size; ${guess('$size')}`),
    },
  });
});

it('takes the size of a canvas through `bind:this`', () => {
  const PAD = '<canvas bind:this={pad} width="140" height="140" on:click={read}></canvas>';
  const READ = 'function read() { tf.browser.fromPixels(pad, 1).reshape([784]); }';
  return expectApplications({
    bound: app(`let pad;\n${READ} /* fails */`, PAD),
    resized: app(`let pad; onMount(() => { pad.width = pad.height = 28; }); ${READ}`, PAD),
    replaced: app(`let pad; onMount(() => { pad = other; }); ${READ}`, PAD),
  });
});
