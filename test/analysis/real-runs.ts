import { analyseSource } from '../support/analyse.js';
import { HELPERS } from './random-statements.js';

const ARGUMENTS = [0, 1, 2, 3].flatMap((p) =>
  [0, 1, 2].flatMap((q) => [[], [1], [2, 0, 3]].map((list) => ({ p, q, list }))),
);

/** The programs in one file. */
const BATCH = 4;

/** Code that the analysis cannot read: it changes and calls what it is given, at once or later. */
function createHost(p: number, q: number) {
  const kept = [];
  function change(value) {
    if (typeof value === 'function') value();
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
    mayThrow() {
      if (p === q) throw new Error('refused');
    },
  };
}

/** The constant size that the analysis gives each `tf.zeros([size])`, in source order, body by body. */
function inferredSizes(bodies: readonly string[]) {
  const functions = bodies.map((body, index) => `export function f${index}(p, q, list, host) {\n${body}\n}`);
  const { ops } = analyseSource(`import * as tf from '@tensorflow/tfjs';${HELPERS}${functions.join('\n')}`, {
    fileName: 'main.js',
  });
  const sizes = new Map(ops.map((op) => [op.node.getStart(), op.result?.shape?.[0]]));
  const text = ops[0]?.node.getSourceFile().text ?? '';
  const inOrder = [...text.matchAll(/tf\.zeros\(/g)].map((match) => sizes.get(match.index));
  return bodies.map((body) => inOrder.splice(0, body.split('tf.zeros(').length - 1));
}

/** Runs each body with many arguments, and lists the inferred constant sizes that a run contradicts. */
export function contradictions(bodies: readonly string[]) {
  const wrong = [];
  let checked = 0;
  const batches = Array.from({ length: Math.ceil(bodies.length / BATCH) }, (_, at) =>
    bodies.slice(at * BATCH, (at + 1) * BATCH),
  );
  for (const [index, claims] of batches.flatMap(inferredSizes).entries()) {
    const body = bodies[index];
    const found = new Map();
    let count = 0;
    const numbered = body.replaceAll('tf.zeros(', () => `tf.zeros(${count++}, `);
    const run = new Function('tf', 'p', 'q', 'list', 'host', `'use strict';${HELPERS}${numbered}`);
    for (const { p, q, list } of ARGUMENTS) {
      function zeros(probe, [size]) {
        // The library throws for such a size, and the analysis may rely on that.
        if (!Number.isInteger(size) || size < 0) throw new RangeError('not a size');
        if (typeof claims[probe] !== 'number') return;
        checked++;
        const claim = `tensor ${probe}: inferred ${claims[probe]}, but ${size} for p=${p}, q=${q}, list=[${list}]`;
        if (claims[probe] !== size) found.set(probe, { body, claim });
      }
      try {
        run({ zeros, tidy: (action) => action() }, p, q, [...list], createHost(p, q));
      } catch {
        // Programs may throw; the sizes up to there have been checked.
      }
    }
    wrong.push(...found.values());
  }
  return { wrong, checked };
}
