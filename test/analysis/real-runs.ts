import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { transformSync } from 'esbuild';
import ts from 'typescript';
import { analyse } from '../../src/analysis/index.js';
import { openAssets } from '../../src/assets/index.js';
import { hosts } from '../../src/hosts/index.js';
import { libraries } from '../../src/libraries/index.js';
import { createProgram, VIRTUAL_DIR } from '../support/program.js';
import { HELPERS } from './random-statements.js';

const ARGUMENTS = [0, 1, 2, 3].flatMap((p) =>
  [0, 1, 2].flatMap((q) => [[], [1], [2, 0, 3]].map((list) => ({ p, q, list }))),
);

/** The programs that share one TypeScript program, which is slow to make. */
const BATCH = 100;

const HEAD = `const tf = require('@tensorflow/tfjs'), { p, q, list, host } = require('outside');${HELPERS}`;

/** It has the sizes of a stack of dense layers, and none of the cost of their weights. */
class Stack {
  constructor(private readonly layers = []) {}

  add(layer) {
    if (this.layers.length === 0 && !layer.inputShape) throw new Error('the first layer needs a shape');
    this.layers.push(layer);
  }

  predict() {
    return { shape: [1, this.layers.at(-1).units] };
  }
}

/** Code that the analysis cannot read: it changes and calls what it is given, at once or later. */
function createHost(p: number, q: number) {
  const kept = [];
  function change(value) {
    if (typeof value === 'function') value();
    else if (value instanceof Stack) value.add({ units: 7, inputShape: [2] });
    else if (!Array.isArray(value)) value.n = 7;
    else if (typeof value[0] === 'object') change(value[0]);
    else value.unshift(7);
  }
  return {
    change,
    same: (value) => value,
    keep: (value) => kept.push(value),
    runKept: () => kept.splice(0).forEach(change),
    call: (action) => Array.from({ length: q }, () => action()),
    later: async () => void (q > 0 && (await (q > 1 && Promise.resolve().then()))),
    ignore() {},
    mayThrow() {
      if (p === q) throw new Error('refused');
    },
  };
}

/** By program and file, the constant size that the analysis gives each `tf.zeros([size])`, in source order. */
function inferredSizes(programs) {
  const nameOf = (index: number, name: string) => `p${index}/${name}.js`;
  const sources = programs.flatMap((files, index) =>
    Object.entries(files).map(([name, text]) => [nameOf(index, name), HEAD + text]),
  );
  const program = createProgram(Object.fromEntries(sources));
  function sizesIn(name: string) {
    const file = program.getSourceFile(path.join(VIRTUAL_DIR, name));
    const analysis = analyse({ ts, program, file, libraries, hosts, settings: {}, assets: openAssets });
    const sizes = [];
    (function visit(node) {
      if (ts.isCallExpression(node) && node.expression.getText() === 'tf.zeros')
        sizes.push(analysis.tensorAt(node)?.shape?.[0]);
      ts.forEachChild(node, visit);
    })(file);
    for (const { error } of analysis.interruptionsSoFar()) if (error) throw new Error(file.text, { cause: error });
    return sizes;
  }
  return programs.map((files, index) =>
    Object.fromEntries(Object.keys(files).map((name) => [name, sizesIn(nameOf(index, name))])),
  );
}

/** A module whose calls of `tf.zeros` say which they are. */
function compile(name: string, text: string) {
  let count = 0;
  const numbered = text.replaceAll('tf.zeros(', () => `tf.zeros('${name}', ${count++}, `);
  const { code } = transformSync(numbered, { format: 'cjs' });
  return new Function('require', 'module', 'exports', `'use strict';${HEAD}${code}`);
}

function runOnce(modules, { p, q, list }, zeros) {
  const outside = { p, q, list: [...list], host: createHost(p, q) };
  const tf = {
    zeros,
    ones() {},
    tidy: (action) => action(),
    sequential: (options) => new Stack(options?.layers),
    layers: { dense: (options) => options },
  };
  function load(name: string) {
    const module = { exports: {} };
    const require = (from: string) => (from === 'outside' ? outside : from === './other.js' ? load('other') : tf);
    modules[name](require, module, module.exports);
    return module.exports;
  }
  try {
    load('main').run?.(...Object.values(outside));
  } catch {
    // Programs may throw; the sizes up to there have been checked.
  }
}

/** Runs each program with many arguments, and lists the inferred constant sizes that a run contradicts. */
export async function contradictions(programs) {
  const wrong = [];
  let checked = 0;
  for (let start = 0; start < programs.length; start += BATCH) {
    const batch = programs.slice(start, start + BATCH);
    for (const [index, claims] of inferredSizes(batch).entries()) {
      const files = batch[index];
      const modules = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, compile(name, text)]));
      let claim;
      for (const given of ARGUMENTS) {
        runOnce(modules, given, (name, probe, [size]) => {
          // The library throws for such a size, and the analysis may rely on that.
          if (!Number.isInteger(size) || size < 0) throw new RangeError('not a size');
          const inferred = claims[name][probe];
          if (typeof inferred !== 'number') return;
          checked++;
          if (inferred !== size)
            claim ??= `tensor ${probe} of ${name}: inferred ${inferred}, but ${size} for ${JSON.stringify(given)}`;
        });
      }
      await setImmediate();
      if (claim) wrong.push({ ...files, claim });
    }
  }
  return { wrong, checked };
}
