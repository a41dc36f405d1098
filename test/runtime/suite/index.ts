import { api } from './api.js';
import { models } from './models.js';
import { pytorch } from './pytorch.js';
import { randomPrograms } from './random-programs.js';
import { sizes } from './sizes.js';
import { specialValues } from './special-values.js';

/** What every device must do. Each case takes the device, and throws if it falls short. */
export const SUITE = { ...pytorch, ...models, ...api, ...specialValues, ...sizes, ...randomPrograms };
