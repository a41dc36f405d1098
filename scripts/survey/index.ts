// npm run survey -- packages | applications FOLDER [NAME...]
// Measures the command on other people's code, which it only reads. docs/figures.md has the method.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { root } from '../install.js';
import { surveyApplications } from './applications.js';
import { surveyPackages } from './packages.js';

const [kind, clones, ...names] = process.argv.slice(2);
if (kind !== 'packages' && !(kind === 'applications' && clones)) {
  console.error('Usage: npm run survey -- packages | applications FOLDER [NAME...]');
  process.exit(2);
}

execFileSync(process.execPath, ['scripts/prepare.js'], { cwd: root, stdio: 'inherit' });
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tensor-survey-')));
try {
  // The code's own dependencies are never installed. It gets the types of the libraries that the tests use.
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(scratch, 'node_modules'), 'junction');
  if (kind === 'packages') surveyPackages(scratch);
  else surveyApplications(path.resolve(process.env.INIT_CWD ?? '.', clones!), names, scratch);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
