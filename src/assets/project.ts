import os from 'node:os';
import path from 'node:path';
import type { Disk } from './disk.js';

const MANIFEST_BYTES = 2 ** 20;

/** The folders around a source file. */
export interface Surroundings {
  /** The folder of the nearest package.json; without one, the boundary. */
  readonly root: string;
  /** No path leads out of it: the repository, the workspace, or else the package. */
  readonly boundary: string;
}

/** `folder` and those above it, up to `top` or the root of the file system. */
export function foldersUp(folder: string, top?: string): string[] {
  const parent = path.dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...foldersUp(parent, top)];
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

export function relativeName(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/');
}

export function manifestText(disk: Disk, folder: string, name: string = 'package.json'): string {
  return disk.text(path.join(folder, name), MANIFEST_BYTES) ?? '';
}

export function surroundingsOf(disk: Disk, source: string): Surroundings {
  const own = path.dirname(path.resolve(source));
  // A home folder may be a repository, or hold a stray package.json, but it is no project.
  const folders = foldersUp(own).filter((folder) => folder === own || !isWithin(folder, os.homedir()));
  const repository = folders.find((folder) => disk.has(path.join(folder, '.git')));
  const inside = repository ? foldersUp(own, repository) : folders;
  const packages = inside.filter((folder) => disk.isFile(path.join(folder, 'package.json')));
  const isWorkspace = (folder: string): boolean =>
    disk.has(path.join(folder, 'pnpm-workspace.yaml')) || /"workspaces"\s*:/.test(manifestText(disk, folder));
  const boundary =
    repository ?? packages.find(isWorkspace) ?? packages[0] ?? folders.find((one) => one === process.cwd()) ?? own;
  return { root: packages[0] ?? boundary, boundary };
}

/** Whether a file, once its links are followed, lies in the project or in a package that the project can import. */
export function mayRead(disk: Disk, { boundary }: Surroundings, file: string): boolean {
  const real = disk.realPath(file);
  if (isWithin(disk.realPath(boundary), real) || (real === file && isWithin(boundary, file) && !disk.has(file)))
    return true;
  const [installed, owner] = /^(.*?)[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? [];
  if (installed === undefined || !(isWithin(boundary, owner!) || isWithin(owner!, boundary))) return false;
  return isWithin(disk.realPath(installed), real);
}
