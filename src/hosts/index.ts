import type { Host } from '../analysis/index.js';
import { angular } from './angular.js';
import { errorDisplays } from './error-displays.js';
import { events } from './events.js';
import { react } from './react.js';
import { sagas } from './sagas.js';
import { svelte } from './svelte.js';
import { vue } from './vue.js';
import { testing } from './testing.js';
import { tfjsVis } from './tfjs-vis.js';
import { bundlers } from './bundlers.js';
import { images } from './images/index.js';
import { node } from './node.js';
import { parsers } from './parsers.js';
import { web } from './web.js';
import { triggers } from './triggers.js';

export const hosts: readonly Host[] = [
  bundlers,
  images,
  node,
  parsers,
  web,
  events,
  triggers,
  react,
  vue,
  svelte,
  angular,
  sagas,
  errorDisplays,
  testing,
  tfjsVis,
];
