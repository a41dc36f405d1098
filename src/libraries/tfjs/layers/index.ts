import type { Table } from '../../../analysis/index.js';
import { convolutionLayers } from './catalogue/convolution.js';
import { coreLayers } from './catalogue/core.js';
import { imageLayers } from './catalogue/image.js';
import { mergeLayers } from './catalogue/merge.js';
import { normalizationLayers } from './catalogue/normalization.js';
import type { RuleReader } from './catalogue/options.js';
import { poolingLayers } from './catalogue/pooling.js';
import { cells, recurrentLayers } from './catalogue/recurrent.js';
import { wrapperLayers } from './catalogue/wrappers.js';
import { layerFactory } from './layer.js';
import { metrics } from './metrics.js';
import { functionalModel, sequential } from './model.js';
import { input } from './symbolic.js';
import { layersLoader } from '../loaded/layers-model.js';

const catalogue: Readonly<Record<string, RuleReader>> = {
  ...coreLayers,
  ...convolutionLayers,
  ...poolingLayers,
  ...imageLayers,
  ...normalizationLayers,
  ...mergeLayers,
  ...recurrentLayers,
  ...wrapperLayers,
};

const factories = Object.entries(catalogue).map(([kind, readRule]) => [kind, layerFactory(kind, readRule)] as const);

const loadLayersModel = layersLoader(catalogue);

/** What `@tensorflow/tfjs-layers` adds to the namespace. A custom layer is unknown. */
export const layersApi: Table = {
  input,
  loadLayersModel,
  // Its name before version 1.
  loadModel: loadLayersModel,
  model: functionalModel,
  sequential,
  Sequential: sequential,
  layers: { ...Object.fromEntries(factories), ...cells, input },
  metrics,
};
