import { type Host, op } from '../analysis/index.js';

/** It draws what it is given, and changes none of it. */
const shown = op((call) => call.promise(undefined));

export const tfjsVis: Host = { title: 'tfjs-vis', methods: { modelSummary: shown, perClassAccuracy: shown } };
