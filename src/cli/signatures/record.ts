import fs from 'node:fs';
import type { Json, ModelCandidate } from '../../analysis/index.js';
import { Unreadable } from '../../assets/bytes.js';
import { downloadSignature } from '../../assets/download.js';
import { type Entries, entryOf, parseEntries, printEntries } from '../../assets/recorded.js';
import { mayBeAbsentElsewhere, signaturesFileFor } from '../../assets/tracking.js';
import { displayPath, type Io } from '../io.js';
import { NotSaved, readForEditing, save } from '../save.js';
import { countOf, oneLine, showStatus } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import type { LoadSite } from './uses.js';

/** The models that belong in one file of signatures, by their keys in it. */
type Wanted = Map<string, ModelCandidate[]>;

function wantedByFile(sites: readonly LoadSite[]): Map<string, Wanted> {
  const files = new Map<string, Wanted>();
  for (const { file: source, candidates } of sites) {
    const target = signaturesFileFor(source);
    for (const candidate of candidates) {
      const { name, url, file } = candidate;
      if (url === undefined && (file === undefined || !mayBeAbsentElsewhere(file, source))) continue;
      const wanted = files.get(target) ?? new Map<string, ModelCandidate[]>();
      const others = wanted.get(name)?.filter((other) => other.url !== url) ?? [];
      files.set(target, wanted.set(name, [...others, candidate]));
    }
  }
  return files;
}

/** A file that cannot be understood is never written over. */
function open(file: string, cwd: string): { before: string | undefined; entries: Entries } {
  if (!fs.existsSync(file)) return { before: undefined, entries: new Map() };
  try {
    const before = readForEditing(file);
    return { before, entries: parseEntries(before.replace(/^\uFEFF/, '')) };
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof NotSaved)) throw error;
    const cause = error instanceof Unreadable ? `it ${error.message}` : error.message;
    throw new UsageError(`did not change ${displayPath(cwd, file)}: ${cause}`);
  }
}

async function entryFor({ name, url, file, signature }: ModelCandidate, { stderr }: Io): Promise<Json> {
  if (url === undefined) return entryOf(signature!, fs.statSync(file!).size);
  if (!stderr.isTTY) stderr.write(`Reading ${oneLine(name)}\n`);
  const show = (bytes: number): void => showStatus(stderr, `Reading ${(bytes / 2 ** 20).toFixed(1)} MB of ${name}`);
  try {
    show(0);
    return entryOf(await downloadSignature(url, show));
  } finally {
    showStatus(stderr, '');
  }
}

/** Records the signatures of remote, ignored and Git LFS models. Gives a sentence for each one that failed. */
export async function recordSignatures(sites: readonly LoadSite[], io: Io): Promise<string[]> {
  const failures: string[] = [];
  const targets = [...wantedByFile(sites)].map(([file, wanted]) => ({ file, wanted, ...open(file, io.cwd) }));
  for (const { file, wanted, before, entries } of targets) {
    const next = new Map(entries);
    let recorded = 0;
    for (const [name, candidates] of wanted) {
      try {
        const found: Json[] = [];
        for (const candidate of candidates) found.push(await entryFor(candidate, io));
        if (new Set(found.map((entry) => JSON.stringify(entry))).size > 1)
          throw new Unreadable('is another model with each query, and queries are not recorded');
        next.set(name, found[0]);
        recorded++;
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        failures.push(`${name} ${error.message}.${entries.has(name) ? ' Its old entry is kept.' : ''}`);
      }
    }
    if (recorded === 0) continue;
    const text = printEntries(next).replaceAll('\n', before?.includes('\r\n') ? '\r\n' : '\n');
    try {
      if (text !== before) save(file, text, before);
    } catch (error) {
      throw error instanceof NotSaved
        ? new UsageError(`did not change ${displayPath(io.cwd, file)}: ${error.message}`)
        : error;
    }
    io.stderr.write(`Recorded ${countOf(recorded, 'signature')} in ${oneLine(displayPath(io.cwd, file))}.\n`);
  }
  if (targets.length === 0) io.stderr.write('Nothing to record: no model is remote, ignored or kept in Git LFS.\n');
  return failures;
}
