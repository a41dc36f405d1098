import { it } from 'vitest';
import { expectApplications, IMPORTS } from './support.js';

const BAD = 'predict(tf.zeros([1, 2])) /* fails */';
const component = (script: string, template = '<p />', setup = '') =>
  `<template>${template}</template>\n<script ${setup}>${IMPORTS}\nimport { computed, defineComponent, markRaw, onMounted, reactive, ref, shallowRef, useTemplateRef, watch } from 'vue';\n${script}\n</script>`;
const setup = (script: string, template?: string) => ({ 'App.vue': component(script, template, 'setup') });
const options = (script: string, template?: string) => ({
  'App.vue': component(`export default {${script}};`, template),
});
const BUTTON = '<button @click="guess" :disabled="!model" />';

it('follows a model through refs and reactive objects', () =>
  expectApplications({
    ref: setup(
      `const model = ref(null); onMounted(() => { model.value = create(); });\nconst guess = () => model.value.${BAD};`,
      BUTTON,
    ),
    shallowRef: setup(
      `const model = shallowRef(); async function load() { await tf.ready(); model.value = markRaw(create()); } load();\nfunction guess() { model.value?.${BAD}; }`,
      BUTTON,
    ),
    reactive: setup(
      `const state = reactive({ model: null, busy: false }); onMounted(() => { state.model = create(); });\nfunction guess() { state.model.${BAD}; }`,
      '<input v-model="state.busy" @click="guess">',
    ),
    Nuxt: {
      'package.json': '{ "dependencies": { "nuxt": "3" } }',
      'App.vue': `<script setup>${IMPORTS} const model = shallowRef(); onMounted(() => { model.value = create(); });
        function guess() { model.value.${BAD}; }</script>`,
    },
    computed: setup(
      `const size = ref(3); const model = computed(() => create(size.value));\nfunction guess() { model.value.${BAD}; }`,
      BUTTON,
    ),
    watch: setup(
      `const text = ref(''); let model; onMounted(() => (model = create()));\nwatch(text, () => model.${BAD}, { immediate: false });`,
      '<input v-model="text">',
    ),
  }));

it('follows the options, `setup` and composables', () =>
  expectApplications({
    data: options(
      `data: () => ({ model: null }), mounted() { this.model = create(); },\nmethods: { guess() { this.model.${BAD}; } }`,
      BUTTON,
    ),
    undeclared: options(`created() { this.model = create(); },\nwatch: { text() { this.model.${BAD}; } }`),
    setup: options(
      `setup() { const model = shallowRef(null); onMounted(() => { model.value = create(); });\nconst guess = () => model.value.${BAD};\nreturn { model, guess }; }`,
      BUTTON,
    ),
    defineComponent: {
      'App.vue': component(
        `export default defineComponent({ setup() { const state = reactive({ model: null });\nonMounted(() => { state.model = create(); });\nfunction guess() { state.model.${BAD}; }\nreturn { state, guess }; } });`,
        BUTTON,
      ),
    },
    composable: {
      'use-model.js': `${IMPORTS} import { onMounted, shallowRef } from 'vue';
        export function useModel() { const model = shallowRef(null); onMounted(() => { model.value = create(); }); return { model }; }`,
      ...setup(
        `import { useModel } from './use-model.js'; const { model } = useModel();\nfunction guess() { model.value.${BAD}; }`,
        BUTTON,
      ),
    },
    'shared composable': {
      'use-model.js': `${IMPORTS} import { ref } from 'vue'; const model = ref(null);
        export function useModel() { async function load() { model.value = create(); } return { model, load }; }`,
      ...setup(
        `import { useModel } from './use-model.js'; const { model, load } = useModel(); onMounted(load);\nfunction guess() { model.value.${BAD}; }`,
        BUTTON,
      ),
    },
    'composable that runs it': {
      'use-model.js': `${IMPORTS} import { ref } from 'vue';
        export function useModel() { const model = ref(null); const load = () => { model.value = create(); };
        return { load, run: (x) => model.value.predict(x) }; }`,
      ...setup(
        `import { useModel } from './use-model.js'; const { run, load } = useModel(); onMounted(load);\nfunction guess() { run(tf.zeros([1, 2])) /* fails */ }`,
        BUTTON,
      ),
    },
  }));

it('finds a library that every component is given', () => {
  const user = `<script>export default { mounted() {\nthis.$tf.matMul(this.$tf.ones([2, 3]), this.$tf.ones([2, 3])); /* fails */\n} };</script>`;
  return expectApplications({
    'Vue 2': { 'main.js': `${IMPORTS} import Vue from 'vue'; Vue.prototype.$tf = tf;`, 'App.vue': user },
    'Vue 3': {
      'main.js': `${IMPORTS} import { createApp } from 'vue'; createApp({}).config.globalProperties.$tf = tf;`,
      'App.vue': user,
    },
  });
});

it('knows no size that markup or other code may set', () => {
  const run = (size: string) => `create().predict(tf.zeros([1, ${size}]))`;
  const page = (script: string) => ({
    'index.html': `<script src="https://unpkg.com/vue@3"></script><script src="https://unpkg.com/@tensorflow/tfjs"></script>
      <div id="app"><input v-model.number="size"><button @click="guess"></button></div><script>${script}</script>`,
  });
  const product = (size: string) => `tf.ones([1, ${size}]).matMul(tf.ones([3, 1]))`;
  const INPUT = '<input v-model.number="size" @click="guess">';
  return expectApplications({
    'nothing sets it': setup(
      `const size = ref(2);\nfunction guess() { ${run('size.value')}; } /* fails */`,
      '<p @click="guess">{{ size }}</p>',
    ),
    'nothing sets it in setup': options(
      `setup() { const size = ref(2);\nconst guess = () => ${run('size.value')}; /* fails */\nreturn { size, guess }; }`,
      '<p @click="guess">{{ size }}</p>',
    ),
    'v-model': setup(`const size = ref(2); function guess() { ${run('size.value')}; }`, INPUT),
    handler: setup(`const size = ref(2); function guess() { ${run('size.value')}; }`, '<p @click="size++; guess()" />'),
    data: options(`data: () => ({ size: 2 }), methods: { guess() { ${run('this.size')}; } }`, INPUT),
    setup: options(`setup() { const size = ref(2); return { size, guess: () => ${run('size.value')} }; }`, INPUT),
    renamed: options(`setup() { const n = ref(2); return { size: n, guess: () => ${run('n.value')} }; }`, INPUT),
    'setup and this': options(
      `setup() { const size = ref(2); return { size, guess: () => ${run('size.value')} }; }, mounted() { this.size = 3; }`,
    ),
    mixin: options(`mixins: [sized], data: () => ({ size: 2 }), methods: { guess() { ${run('this.size')}; } }`),
    'in the page': page(
      `Vue.createApp({ data: () => ({ size: 2 }), methods: { guess() { ${product('this.size')}; } } }).mount('#app');`,
    ),
    'setup in the page': page(
      `Vue.createApp({ setup() { const size = Vue.ref(2); return { size, guess: () => ${product('size.value')} }; } }).mount('#app');`,
    ),
    'template elsewhere': {
      'main.js': `${IMPORTS} import Vue from 'vue'; new Vue({ el: '#app', data: { size: 2 }, methods: { guess() { ${run('this.size')}; } } });`,
    },
    composable: {
      'use-size.js': "import { ref } from 'vue'; export function useSize() { return { size: ref(2) }; }",
      ...setup(
        `import { useSize } from './use-size.js'; const { size } = useSize(); function guess() { ${run('size.value')}; }`,
        INPUT,
      ),
    },
  });
});

it('takes the size of a canvas through its ref', () => {
  const PAD = '<canvas ref="pad" width="140" height="140" @click="read" />';
  const read = (pad: string) => `tf.browser.fromPixels(${pad}, 1).reshape([784]);`;
  return expectApplications({
    ref: setup(`const pad = ref(null);\nfunction read() { ${read('pad.value')} } /* fails */`, PAD),
    useTemplateRef: setup(
      `const surface = useTemplateRef('pad');\nfunction read() { ${read('surface.value')} } /* fails */`,
      PAD,
    ),
    $refs: options(`methods: { read() { const canvas = this.$refs.pad;\n${read('canvas')} /* fails */\n} }`, PAD),
    resized: setup(
      `const pad = ref(null); onMounted(() => { pad.value.width = 28; }); function read() { ${read('pad.value')} }`,
      PAD,
    ),
    'handed over': setup(
      `const surface = useTemplateRef('pad'); onMounted(() => fit(surface.value)); function read() { ${read('surface.value')} }`,
      PAD,
    ),
    bound: options(
      `methods: { read() { ${read('this.$refs.pad')} } }`,
      '<canvas ref="pad" :width="side" :height="side" />',
    ),
  });
});
