import type { Library } from '../analysis/index.js';
import { jaxJs } from './jax-js/index.js';
import { ndarray } from './ndarray/index.js';
import { onnxruntime } from './onnxruntime/index.js';
import { runtime } from './runtime/index.js';
import { tfjs } from './tfjs/index.js';
import { transformers } from './transformers/index.js';

export const libraries: readonly Library[] = [runtime, tfjs, jaxJs, onnxruntime, transformers, ndarray];
