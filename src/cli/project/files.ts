import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { hasMinifiedName, isSourceFile, looksMinified, markupKindOf } from '../../sources/kinds.js';
import { listSources, statsOf } from '../../sources/listing.js';
import { displayPath } from '../io.js';
import type { FileFlags } from '../options.js';
import { UsageError } from '../usage-error.js';

export interface FoundFiles {
  /** Absolute and sorted. */
  readonly files: readonly string[];
  /** With `related`: the named files that hold no code, such as models. */
  readonly others: readonly string[];
  /** One sentence for each file or folder that was skipped. */
  readonly notices: readonly string[];
}

export const KINDS_OF_SOURCE = 'JavaScript, TypeScript, HTML, Vue or Svelte';

/** The files that paths and globs name; the working folder's if there are none. */
export function findFiles(paths: readonly string[], cwd: string, flags: FileFlags & { related?: boolean }): FoundFiles {
  const patterns = paths.length > 0 ? paths : ['.'];
  const isIgnored = picomatch((flags.ignore ?? []).flatMap(withContents), { dot: true });
  const notices = new Set<string>();
  const list = (folder: string): readonly string[] => {
    const { files, unreadableFolders } = listSources(folder, cwd);
    for (const name of unreadableFolders.map((one) => displayPath(cwd, one)))
      if (!isIgnored(name)) notices.add(`Skipped ${name}: the folder cannot be read.`);
    return files;
  };
  const found = new Set(patterns.flatMap((pattern) => expand(pattern, cwd, list)));
  // A hook passes on whatever is staged, such as a submodule with no code.
  if (found.size === 0 && !flags.related) {
    const reason = notices.size > 0 ? [...notices].join(' ') : '.gitignore applies';
    throw new UsageError(`no ${KINDS_OF_SOURCE} files in ${patterns.join(', ')} (${reason})`);
  }
  const files: string[] = [];
  const others: string[] = [];
  for (const file of [...found].sort()) {
    const name = displayPath(cwd, file);
    if (isIgnored(name)) continue;
    const reason = reasonToSkip(file, flags.maxFileSize);
    if (!reason) files.push(file);
    else if (flags.related && !isSourceFile(file)) others.push(file);
    else notices.add(`Skipped ${name}: ${reason}.`);
  }
  return { files, others, notices: [...notices] };
}

/** A glob that names a folder covers what is in it. */
function withContents(glob: string): string[] {
  const bare = glob.replace(/(?<=.)\/$/, '');
  return [bare, `${bare}/**`];
}

/** A path that exists is never read as a glob, since `[id].js` and `(group)` are common names. */
function expand(pattern: string, cwd: string, list: (folder: string) => readonly string[]): readonly string[] {
  const target = path.resolve(cwd, pattern);
  const stats = statsOf(target, fs.statSync) ?? statsOf(target);
  if (stats) return stats.isDirectory() ? list(target) : [target];
  const { base, glob, isGlob } = picomatch.scan(pattern);
  if (!isGlob) throw new UsageError(`no such file or folder: ${pattern}`);
  const folder = path.resolve(cwd, base);
  const isMatch = picomatch(glob);
  const matches = fs.existsSync(folder) ? list(folder).filter((file) => isMatch(displayPath(folder, file))) : [];
  if (matches.length === 0) throw new UsageError(`no ${KINDS_OF_SOURCE} files match ${pattern}`);
  return matches;
}

function reasonToSkip(file: string, maxFileSize: number): string | undefined {
  if (!isSourceFile(file)) return `it is not ${KINDS_OF_SOURCE}`;
  if (path.sep === '/' && file.includes('\\')) return 'TypeScript cannot open a path with a backslash in it';
  try {
    const stats = fs.statSync(file);
    // Reading a pipe would wait for its writer.
    if (!stats.isFile()) return 'it is not a regular file';
    const kilobytes = Math.ceil(stats.size / 1024);
    if (kilobytes > maxFileSize) return `its ${kilobytes} KB are over the limit of ${maxFileSize} KB (--max-file-size)`;
    const text = fs.readFileSync(file, 'utf8');
    // A video stream's extension is also .ts.
    if (text.includes('\0') && text.includes('\uFFFD') && !text.startsWith('\uFFFD\uFFFD')) return 'it is not text';
    return !markupKindOf(file) && (hasMinifiedName(file) || looksMinified(text)) ? 'it is minified' : undefined;
  } catch (error) {
    return `it cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
}
