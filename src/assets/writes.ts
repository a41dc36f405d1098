// A file that the project writes may hold something else by the time it is read. The writer may be any script, even
// one that is not being linted, so this goes by the text of the sources, and errs towards "written".
import fs from 'node:fs';
import path from 'node:path';
import { Disk } from './disk.js';

const SOURCE = /\.[cm]?[jt]sx?$/;
const SKIPPED_FOLDER = /^(\.|node_modules$|dist$|build$|coverage$)/;
const MAX_SOURCES = 5000;
const MAX_SOURCE_BYTES = 2 ** 19;
const MAX_NAMES = 32;

/** A call that writes, and its first argument. */
const WRITE =
  /\b(?:(?:write|append|output)(?:Text)?(?:File|Json|JSON)(?:Sync)?|createWriteStream|Bun\.write)\s*\(((?:[^,()]|\((?:[^()]|\([^()]{0,200}\)){0,200}\)){0,300})/g;
/** A call whose second argument is written. */
const COPY = /\b(?:copyFile|rename|cp)(?:Sync)?\s*\(([^;\n]{0,300})/g;
const FILE_NAME = /['"`/][\w .-]+\.\w+['"`]/;
/** What follows the computed part of a name: `_data.json`. */
const NAME_END = /[}'"`]([\w.-]*\.\w+)(?=['"`])/g;

function sourcesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length > MAX_SOURCES || folders.length > MAX_SOURCES) break;
    for (const entry of entriesOf(folder)) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name)) folders.push(file);
      else if (entry.isFile() && SOURCE.test(entry.name)) files.push(file);
    }
  }
  // These are not watched for changes, which would cost a look at every source for each one that is linted.
  const disk = new Disk();
  return files.flatMap((file) => disk.text(file, MAX_SOURCE_BYTES) ?? []);
}

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** An expression, and what the names in it are set to: in its own source, or else in those that name the file. */
function spelledOut(expression: string, own: string, others: readonly string[]): string {
  const namesIn = (text: string): string[] => text.replace(/'[^']*'|"[^"]*"/g, '').match(/[A-Za-z_]\w*/g) ?? [];
  const names = new Set(namesIn(expression));
  const parts = [expression];
  for (const name of names) {
    if (names.size > MAX_NAMES) break;
    const setting = new RegExp(`\\b${name}\\s*(?::\\s*\\w+\\s*)?[=:](?![=>])([^;\\n]{0,300})`, 'g');
    const valuesIn = (source: string): string[] => [...source.matchAll(setting)].map(([, value]) => value!);
    const near = valuesIn(own);
    // What another source calls by the name of a parameter is something else.
    const isParameter = new RegExp(`\\([^()]*\\b${name}\\b[^()]*\\)\\s*(=>|\\{)`).test(own);
    for (const value of near.length > 0 || isParameter ? near : others.flatMap(valuesIn)) {
      parts.push(value);
      for (const inner of namesIn(value)) names.add(inner);
    }
  }
  return parts.join('\n');
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** `tsconfig.json` is no mention of `config.json`. */
const mentions = (text: string, name: string): boolean => new RegExp(`(?<!\\w)${escaped(name)}`).test(text);

/** Gives a test of whether some script under `root` may write a file. */
export function writesUnder(root: string): (file: string) => boolean {
  const sources = sourcesUnder(root);
  const writes = sources.flatMap((source) =>
    [...source.matchAll(WRITE), ...source.matchAll(COPY)].map(([, target]) => ({ source, target: target! })),
  );
  return (file) => {
    if (writes.length === 0) return false;
    const base = path.basename(file);
    const naming = sources.filter((source) => mentions(source, base));
    return writes.some(({ source, target }) => {
      const text = FILE_NAME.test(target) ? target : spelledOut(target, source, naming);
      if (mentions(text, base)) return true;
      // The name is computed, or comes from a caller.
      const mayEndSo = [...text.matchAll(NAME_END)].some(([, end]) => base.endsWith(end!));
      return !FILE_NAME.test(text) && (mentions(source, base) || mayEndSo);
    });
  };
}
