import fs from 'node:fs';
import path from 'node:path';
import { convertPathToPattern, globbySync, isDynamicPattern } from 'globby';
import picomatch from 'picomatch';
import { displayPath } from '../io.js';
import type { FileFlags } from '../options.js';
import { UsageError } from '../usage-error.js';

interface FoundFiles {
  /** Absolute and sorted. */
  readonly files: readonly string[];
  /** One sentence for each file that was skipped. */
  readonly notices: readonly string[];
}

const SOURCE_EXTENSIONS = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'];
const SOURCES = `**/*.{${SOURCE_EXTENSIONS.join(',')}}`;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const MINIFIED_LINE_LENGTH = 1000;
const MINIFIED_LINE_FUNCTIONS = 10;

export const isDeclarationFile = (file: string): boolean => DECLARATIONS.test(file);
export const isSourceFile = (file: string): boolean => SOURCE_EXTENSIONS.includes(path.extname(file).slice(1));

/** The files that paths and globs name; the working folder's if there are none. */
export function findFiles(paths: readonly string[], cwd: string, { ignore = [], maxFileSize }: FileFlags): FoundFiles {
  const patterns = paths.length > 0 ? paths : ['.'];
  const found = new Set(patterns.flatMap((pattern) => expand(pattern, cwd)));
  if (found.size === 0) {
    throw new UsageError(`no JavaScript or TypeScript files in ${patterns.join(', ')} (.gitignore applies)`);
  }
  const isIgnored = picomatch(ignore.flatMap(withContents), { dot: true });
  const files: string[] = [];
  const notices: string[] = [];
  for (const file of [...found].sort()) {
    const name = displayPath(cwd, file);
    if (isIgnored(name)) continue;
    const reason = reasonToSkip(file, maxFileSize);
    if (reason) notices.push(`Skipped ${name}: ${reason}.`);
    else files.push(file);
  }
  return { files, notices };
}

/** A glob that names a folder covers what is in it. */
function withContents(glob: string): string[] {
  const bare = glob.replace(/(?<=.)\/$/, '');
  return [bare, `${bare}/**`];
}

/** A path that exists is never read as a glob, since `[id].js` and `(group)` are common names. */
function expand(pattern: string, cwd: string): string[] {
  const target = path.resolve(cwd, pattern);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  if (stats) return stats.isDirectory() ? searchFolder(SOURCES, target, cwd) : [target];
  if (!isDynamicPattern(pattern)) throw new UsageError(`no such file or folder: ${pattern}`);
  const { base, glob } = picomatch.scan(pattern);
  const folder = path.resolve(cwd, base);
  const matches = fs.existsSync(folder) ? searchFolder(glob, folder, cwd) : [];
  if (matches.length === 0) throw new UsageError(`no JavaScript or TypeScript files match ${pattern}`);
  return matches;
}

function searchFolder(glob: string, folder: string, cwd: string): string[] {
  // Outside a repository, globby reads no .gitignore above the folder that it starts in.
  const isBelow = folder.startsWith(cwd + path.sep);
  const [start, prefix] = isBelow ? [cwd, `${convertPathToPattern(path.relative(cwd, folder))}/`] : [folder, ''];
  const options = { cwd: start, gitignore: true, ignore: [`${prefix}**/node_modules/**`], followSymbolicLinks: false };
  return globbySync(prefix + glob, options)
    .filter((file) => isSourceFile(file) && !isDeclarationFile(file))
    .map((file) => path.resolve(start, file));
}

function reasonToSkip(file: string, maxFileSize: number): string | undefined {
  if (!isSourceFile(file)) return 'it is not JavaScript or TypeScript';
  const kilobytes = Math.ceil(fs.statSync(file).size / 1024);
  if (kilobytes > maxFileSize) return `its ${kilobytes} KB are over the limit of ${maxFileSize} KB (--max-file-size)`;
  return isMinified(file) ? 'it is minified' : undefined;
}

/** A long line alone proves nothing: it may hold a model's weights. */
function isMinified(file: string): boolean {
  if (/[.-]min\.[cm]?js$/.test(file)) return true;
  return fs
    .readFileSync(file, 'utf8')
    .split(/[\r\n]/)
    .some(
      (line) =>
        line.length > MINIFIED_LINE_LENGTH &&
        (line.match(/\b(?:function|return)\b|=>/g)?.length ?? 0) >= MINIFIED_LINE_FUNCTIONS,
    );
}
