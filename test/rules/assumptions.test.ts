import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { analyseSource } from '../support/analyse.js';

const IMPORTS = `import * as tf from '@tensorflow/tfjs';
import * as hf from '@huggingface/transformers';
import { jit, numpy as np } from '@jax-js/jax';
import { Tensor } from 'eslint-plugin-tensor/runtime';`;

const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
const rows = page
  .split('\n## ')[1]
  .split('\n')
  .filter((line) => line.startsWith('|'))
  .slice(2);

it('has assumptions to check', () => {
  expect(rows).not.toEqual([]);
});

it.for(rows.map((row) => row.split('|').map((cell) => cell.trim())))('reports the example of: $1', ([, , example]) => {
  const { findings, lifetimeFindings } = analyseSource(IMPORTS + example.slice(1, -1));
  const kinds = [...findings, ...lifetimeFindings()].map(({ kind }) => kind).filter((kind) => kind !== 'leak');
  expect(kinds).toEqual([expect.stringMatching(/^(shape|axis|use-after-dispose)$/)]);
});
