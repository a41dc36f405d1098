import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export function writeFiles(dir: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), content);
  }
}

/** An empty folder. Its name has a space and an accent, as people's do. */
export function newFolder() {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tensor lint é-')));
}

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const dir = newFolder();
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  return dir;
}
