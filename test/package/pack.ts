import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Packs the working tree once, for all the tests. */
export default function pack({ provide }) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'tensor-tarball-'));
  execFileSync('npm', ['pack', '--silent', '--pack-destination', dir]);
  provide('tarball', path.join(dir, fs.readdirSync(dir)[0]));
  return () => fs.rmSync(dir, { recursive: true });
}
