import type { Host } from '../analysis/index.js';
import { tfjsVis } from './tfjs-vis.js';

export const hosts: readonly Host[] = [tfjsVis];
