import { type Host, type Op, op, type Table } from '../analysis/index.js';

/** It draws or measures what it is given, and changes none of it. */
const shown = op((call) => call.unknown(`it comes from ${call.name}`));

const each = (names: string): Record<string, Op> => Object.fromEntries(names.split(' ').map((name) => [name, shown]));

const tfvis: Table = {
  metrics: each('accuracy confusionMatrix perClassAccuracy'),
  render: each('barchart confusionMatrix heatmap histogram linechart scatterplot table'),
  show: each('fitCallbacks history layer modelSummary perClassAccuracy valuesDistribution'),
};

export const tfjsVis: Host = {
  title: 'tfjs-vis',
  modules: { '@tensorflow/tfjs-vis': tfvis },
  globals: { tfvis },
  methods: each('modelSummary perClassAccuracy'),
};
