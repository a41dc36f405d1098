// The rules in ESLint, against one typed rule of typescript-eslint.
// The sides take turns, each in a fresh process. "Cold" runs from the start of the process to the last result.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { installPackage } from '../support/installed.js';
import { countLines, largeModel, median, modelFiles } from './models.js';

const PEER = 'no-floating-promises';
const SIDES = ['strict preset', PEER, 'empty rule'];
const FIGURES = { cold: 'cold, ms', edit: 'after an edit, ms', memory: 'peak memory, MB' };

const SCRIPT = 'lint-side.mjs';

function measure(side: string, cwd: string) {
  const output = execFileSync(process.execPath, [path.join(cwd, '..', SCRIPT), side, path.join(cwd, 'edited.ts')], {
    cwd,
    encoding: 'utf8',
  });
  const { edits, ...figures } = JSON.parse(output);
  return { ...figures, edit: median(edits) };
}

/** Prints a table, and gives each side's cold time. A ratio is the median of those within a round, which drift less. */
function compare(installation, copies: number, roundCount: number) {
  const files = { ...modelFiles(copies), 'edited.ts': largeModel(1000) };
  const cwd = installation.project(files);
  const rounds = Array.from({ length: roundCount }, () =>
    Object.fromEntries(SIDES.map((side) => [side, measure(side, cwd)])),
  );
  const typical = (side: string, figure: string) => median(rounds.map((round) => round[side][figure]));
  const cell = (side: string, figure: string) => {
    const ratio = median(rounds.map((round) => round[side][figure] / round[PEER][figure]));
    return `${typical(side, figure).toFixed(0)} (${ratio.toFixed(2)}x)`;
  };
  const row = (side: string) =>
    Object.fromEntries(Object.entries(FIGURES).map(([figure, title]) => [title, cell(side, figure)]));
  const lines = countLines(Object.values(files).join(''));
  console.log(`${lines} lines in ${Object.keys(files).length} files. Below 1x is cheaper than ${PEER}.`);
  console.table(Object.fromEntries(SIDES.map((side) => [side, row(side)])));
  return { lines, cold: SIDES.map((side) => typical(side, 'cold')) };
}

export function benchRules(rounds: number, copies: number) {
  const installation = installPackage();
  try {
    fs.copyFileSync(new URL(SCRIPT, import.meta.url), path.join(installation.dir, SCRIPT));
    const small = compare(installation, copies, rounds);
    const linesInCopy = countLines(Object.values(modelFiles(1)).join('')) - 1;
    const large = compare(installation, copies + Math.round((9 * small.lines) / linesInCopy), rounds);
    const growth = SIDES.map((side, at) => `${side} ${(large.cold[at] / small.cold[at]).toFixed(1)}x`);
    console.log(`Cold time at ${(large.lines / small.lines).toFixed(1)} times the code: ${growth.join(', ')}.`);
  } finally {
    installation.remove();
  }
}
