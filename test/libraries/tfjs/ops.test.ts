import { describe, it } from 'vitest';
import { expectProgram } from '../../support/analyse.js';
import { creationCases } from './cases/creation.js';
import { elementwiseCases } from './cases/elementwise.js';
import { indexingCases } from './cases/indexing.js';
import { layoutCases } from './cases/layout.js';
import { numericCases } from './cases/numeric.js';
import { visionCases } from './cases/vision.js';
import { agrees } from './dice.js';
import { nativeProgram, programs } from './programs.js';

// One file, so that the library and its types are loaded once.
const groups = { creationCases, elementwiseCases, layoutCases, indexingCases, visionCases, numericCases };

describe.each(Object.entries(groups))('%s', (_group, cases) => {
  it.each(Object.entries(cases))('%s agree with TensorFlow.js', (_name, [build, options]) => agrees(build, options));
});

describe('programs', () => {
  it.each(Object.entries(programs))('with %s are understood', (_name, code) => {
    expectProgram(`import * as tf from '@tensorflow/tfjs';${code}`);
  });

  it('on tfjs-node are understood without its types', () => expectProgram(nativeProgram));
});
