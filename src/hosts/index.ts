import type { Host } from '../analysis/index.js';
import { errorDisplays } from './error-displays.js';
import { testing } from './testing.js';
import { tfjsVis } from './tfjs-vis.js';

export const hosts: readonly Host[] = [errorDisplays, testing, tfjsVis];
