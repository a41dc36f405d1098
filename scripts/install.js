import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const { dependencies, devDependencies } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

export const ALL_TOOLS = Object.keys(devDependencies);

/**
 * Installs the dependencies and the named devDependencies at their locked versions, unless they are there.
 * All the devDependencies come to over a gigabyte, so each script asks only for those that it uses.
 */
export function ensureInstalled(tools) {
  const isInstalled = (name) => fs.existsSync(path.join(root, 'node_modules', name, 'package.json'));
  if ([...Object.keys(dependencies), ...tools].every(isInstalled)) return;

  console.error('Installing dependencies (first run only)...');
  const selection =
    tools === ALL_TOOLS
      ? '--include=dev'
      : `--omit=dev --save-prod ${tools.map((name) => `"${name}@${devDependencies[name]}"`).join(' ')}`;
  // A global install of this package runs `prepare` with npm's global flag still set.
  const flags = '--global=false --prefix . --no-save --ignore-scripts --no-audit --no-fund --loglevel=error';
  try {
    execSync(`npm install ${flags} ${selection}`, { cwd: root, stdio: ['ignore', 'ignore', 'inherit'] });
  } catch {
    console.error('Could not install the dependencies.');
    process.exit(2);
  }
}
