import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Search } from '../../src/analysis/graph/search.js';

const SIZE = 12;
const vertices = Array.from({ length: SIZE }, (_, vertex) => vertex);
const graphs = fc.array(
  fc.oneof(
    { arbitrary: fc.array(fc.nat(SIZE - 1), { maxLength: 3 }), weight: 12 },
    { arbitrary: fc.constant('goal'), weight: 1 },
  ),
  { minLength: SIZE, maxLength: SIZE },
);

function reachesGoal(graph, start) {
  const seen = new Set([start]);
  for (const vertex of seen) {
    if (graph[vertex] === 'goal') return true;
    for (const next of graph[vertex]) seen.add(next);
  }
  return false;
}

it('gives what a plain search gives, in any order of questions, and expands no vertex twice', () => {
  fc.assert(
    fc.property(graphs, fc.shuffledSubarray(vertices, { minLength: SIZE }), (graph, order) => {
      const expanded = [];
      const search = new Search((vertex) => (expanded.push(vertex), graph[vertex]));
      expect(order.map((vertex) => search.reaches(vertex))).toEqual(order.map((vertex) => reachesGoal(graph, vertex)));
      expect(expanded.length).toBe(new Set(expanded).size);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('follows a chain that is too long for the stack', () => {
  expect(new Search((vertex: number) => (vertex === 50_000 ? 'goal' : [vertex + 1])).reaches(0)).toBe(true);
});

it('keeps no verdict from a search that threw', () => {
  let isBroken = true;
  const search = new Search((vertex: number) => {
    if (vertex === 0) return [1];
    if (isBroken) throw new Error('broken');
    return 'goal';
  });
  expect(() => search.reaches(0)).toThrow('broken');
  isBroken = false;
  expect(search.reaches(0)).toBe(true);
});
