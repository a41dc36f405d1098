// `npm start` shows tensor-lint at work on the example; `npm start -- ARGS` runs it where npm was called.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ensureInstalled, root } from './install.js';

const FINDINGS = 1;

function tensorLint(args, cwd) {
  const command = ['--import', import.meta.resolve('tsx'), path.join(root, 'src/cli/bin.ts'), ...args];
  // tsx would otherwise compile our sources under the tsconfig of the code being linted.
  const env = { ...process.env, TSX_TSCONFIG_PATH: path.join(root, 'tsconfig.json') };
  return spawnSync(process.execPath, command, { cwd, env, stdio: 'inherit' }).status ?? 2;
}

ensureInstalled(['tsx', '@tensorflow/tfjs']);

const args = process.argv.slice(2);
if (args.length > 0) {
  process.exitCode = tensorLint(args, process.env.INIT_CWD);
} else if (tensorLint(['--diff', 'fixtures/example'], root) === FINDINGS) {
  console.log("\nThe example's bugs are there on purpose, and no file was changed.");
  console.log('To lint your own code: npm start -- PATH');
} else {
  process.exitCode = 2;
}
