// The built command in a monorepo with few tensors, against ESLint with no rules and no types.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { newFolder, root, writeFiles } from '../support/folders.js';
import { median } from './models.js';

const FILES_IN_PACKAGE = 100;
const COMMAND = path.join(root, 'dist/src/cli/bin.js');
const ESLINT = path.join(root, 'node_modules/eslint/bin/eslint.js');

/** Each file imports another of its package, and every fifth a package lower down. */
function ledger(pack: number, n: number) {
  const parent =
    n > 0 ? `import { balance${n >> 1} as opening } from './ledger${n >> 1}';` : 'const opening = () => 0;';
  const lower = pack > 0 && n % 5 === 0;
  return `${parent}
${lower ? `import { balance${n} as carried } from '@org/part${pack >> 1}';` : 'const carried = () => 0;'}
export interface Entry${n} { account: string; cents: number; cleared: boolean }
export function balance${n}(entries: readonly { cents: number }[] = []): number {
  return entries.reduce((sum, { cents }) => sum + cents, opening() + carried());
}
export class Ledger${n} {
  private readonly accounts = new Map<string, Entry${n}[]>();
  post(entry: Entry${n}): void {
    if (!Number.isInteger(entry.cents)) throw new RangeError(\`\${entry.account} needs whole cents\`);
    this.accounts.set(entry.account, [...(this.accounts.get(entry.account) ?? []), entry]);
  }
  async statement(onlyCleared = false) {
    const rows = [];
    for (const [account, entries] of this.accounts)
      rows.push({ account, cents: balance${n}(entries.filter(({ cleared }) => cleared || !onlyCleared)) });
    return rows.sort((a, b) => b.cents - a.cents);
  }
}
`;
}

/** One package in five has a file with tensors, and one bug in it. */
function monorepo(packages: number) {
  const compilerOptions = { strict: true, module: 'preserve', paths: { '@org/*': ['./packages/*/src/index.ts'] } };
  const files: Record<string, string> = {
    'base.json': JSON.stringify({ compilerOptions }),
    'eslint.config.mjs': `import tseslint from 'typescript-eslint';
export default [{ files: ['**/*.ts'], languageOptions: { parser: tseslint.parser } }];`,
    'peak.cjs': "process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));",
  };
  const numbers = [...Array(FILES_IN_PACKAGE - 1).keys()];
  for (let pack = 0; pack < packages; pack++) {
    const folder = `packages/part${pack}`;
    files[`${folder}/tsconfig.json`] = '{ "extends": "../../base.json", "include": ["src"] }';
    files[`${folder}/src/index.ts`] = numbers.map((n) => `export * from './ledger${n}';\n`).join('');
    for (const n of numbers) files[`${folder}/src/ledger${n}.ts`] = ledger(pack, n);
    if (pack % 5 === 4)
      files[`${folder}/src/forecast.ts`] = `import * as tf from '@tensorflow/tfjs';
import { balance3 } from './ledger3';
export const forecast = () => tf.zeros([balance3(), 12]).matMul(tf.zeros([7, 1]));\n`;
  }
  const dir = newFolder();
  writeFiles(dir, files);
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(dir, 'node_modules'), 'junction');
  return dir;
}

function measure(cwd: string, program: string, args: string[], bugs: number) {
  const start = performance.now();
  const { stdout, stderr, status, output } = spawnSync(process.execPath, ['-r', './peak.cjs', program, ...args], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  if (status !== Math.min(bugs, 1) || stdout.split('no-shape-mismatch').length - 1 !== bugs)
    throw new Error(`${args.join(' ')} should give ${bugs} errors:\n${stdout}${stderr}`);
  return { ms: performance.now() - start, mb: Number(output[3]) / 1024 };
}

/** Prints a table, and gives the time for everything. */
function compare(packages: number, rounds: number, withEslint: boolean) {
  const dir = monorepo(packages);
  // No other package imports this one.
  const plain = `packages/part${packages - 2}/src/ledger7.ts`;
  const work: Record<string, [args: string[], bugs: number]> = {
    'a file without tensors': [[plain], 0],
    'the same, with --related': [['--related', plain], 0],
    'a file with tensors': [['packages/part4/src/forecast.ts'], 1],
    everything: [['packages'], packages / 5],
  };
  try {
    const rows = Object.entries(work).map(([name, [args, bugs]]) => {
      const runs = Array.from({ length: rounds }, () => {
        const ours = measure(dir, COMMAND, args, bugs);
        return { ...ours, ratio: withEslint ? ours.ms / measure(dir, ESLINT, args.slice(-1), 0).ms : NaN };
      });
      const typical = (figure: string, digits: number) =>
        Number(median(runs.map((run) => run[figure])).toFixed(digits));
      const ratio = withEslint && { 'times bare ESLint': typical('ratio', 2) };
      return [name, { ms: typical('ms', 0), ...ratio, 'peak memory, MB': typical('mb', 0) }] as const;
    });
    console.log(`tensor-lint in a monorepo of ${packages * FILES_IN_PACKAGE} files.`);
    console.table(Object.fromEntries(rows));
    return rows.at(-1)![1].ms;
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

export function benchCommand(rounds: number) {
  execFileSync(process.execPath, ['scripts/prepare.js'], { cwd: root });
  const [small, large] = [compare(20, rounds, true), compare(200, rounds, false)];
  console.log(`Ten times the files take ${(large / small).toFixed(1)} times as long.`);
}
