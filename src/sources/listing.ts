import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isDeclarationFile, isSourceFile } from './kinds.js';

export interface Listing {
  /** Absolute. */
  readonly files: readonly string[];
  readonly unreadableFolders: readonly string[];
}

/** A hook is given these for its own folder, and they mislead git in any other. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

const isHidden = (name: string): boolean => name.startsWith('.') || name === 'node_modules';
const isWanted = (file: string): boolean => isSourceFile(file) && !isDeclarationFile(file);

/**
 * The source files below a folder that git lists, but for dependencies, links and what is hidden.
 * Outside a repository, .gitignore files still apply, from `top` down.
 */
export function listSources(folder: string, top: string): Listing {
  const files: string[] = [];
  const unreadableFolders: string[] = [];

  function askGit(cwd: string): boolean {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_LOCATION.test(name)));
    // A repository's config could otherwise name a program for git to run.
    const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    const options = { cwd, env: { ...env, LC_ALL: 'C' }, encoding: 'utf8', maxBuffer: Infinity } as const;
    const { status, stdout, stderr } = spawnSync('git', args, options);
    if (status !== 0) return false;
    for (const [, name] of stderr.matchAll(/could not open directory '(.*)\/'/g))
      unreadableFolders.push(path.join(repositoryOf(cwd)!, name!));
    for (const name of new Set(stdout.split('\0'))) {
      if (name === '' || name === './' || name.split('/').some(isHidden)) continue;
      const file = path.resolve(cwd, name);
      const stats = statsOf(file);
      // A submodule or a nested repository.
      if (stats?.isDirectory()) askGit(file);
      else if (stats?.isFile() && isWanted(file)) files.push(file);
    }
    return true;
  }

  function walk(dir: string, above: readonly Rules[]): void {
    const rules = [...above, ...rulesIn(dir)];
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(dir, { withFileTypes: true });
    } catch {
      return void unreadableFolders.push(dir);
    }
    for (const entry of entries) {
      const file = path.join(dir, entry.name);
      const isFolder = entry.isDirectory();
      if (isHidden(entry.name) || !(isFolder || (entry.isFile() && isWanted(file)))) continue;
      if (isIgnored(file, isFolder, rules)) continue;
      if (!isFolder) files.push(file);
      else if (!(isRepository(file) && askGit(file))) walk(file, rules);
    }
  }

  const ancestors = foldersAbove(folder);
  const repository = repositoryOf(folder);
  if (!repository || !askGit(folder)) {
    const depth = ancestors.indexOf(repository ?? top) + 1;
    walk(folder, ancestors.slice(0, depth).reverse().flatMap(rulesIn));
  }
  return { files, unreadableFolders };
}

/** Nearest first. */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

const isRepository = (folder: string): boolean => fs.existsSync(path.join(folder, '.git'));

export const repositoryOf = (folder: string): string | undefined =>
  [folder, ...foldersAbove(folder)].find(isRepository);

/** Undefined for what is missing or may not be looked at. */
export function statsOf(file: string, stat: fs.StatSyncFn = fs.lstatSync): fs.Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

interface Rules {
  readonly folder: string;
  readonly patterns: Ignore;
}

function rulesIn(folder: string): Rules[] {
  try {
    const text = fs.readFileSync(path.join(folder, '.gitignore'), 'utf8');
    // `git init` turns core.ignoreCase on where file names have no case.
    return [{ folder, patterns: ignore({ ignoreCase: fs.existsSync(path.join(folder, '.GITIGNORE')) }).add(text) }];
  } catch {
    return [];
  }
}

/** The innermost .gitignore that speaks of a file decides. */
function isIgnored(file: string, isFolder: boolean, rules: readonly Rules[]): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    const name = path.relative(folder, file).replaceAll(path.sep, '/');
    const { ignored, unignored } = patterns.test(isFolder ? `${name}/` : name);
    if (ignored || unignored) return ignored;
  }
  return false;
}
