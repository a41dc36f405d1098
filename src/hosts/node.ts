// How a program for Node names and reads files.
import { type Arg, type Call, hasPlaceholder, type Host, op, PATH, type Table, type Value } from '../analysis/index.js';
import { combine, folderOf, known, ownFolder, ownPath, pathFunction } from './paths.js';
import { newUrl, urlType } from './web.js';

function join(...parts: string[]): string {
  return (
    parts
      .filter((part) => part !== '')
      .join('/')
      .replace(/(?<!:)\/{2,}/g, '/') || '.'
  );
}

function resolve(...parts: string[]): string {
  const start = parts.findLastIndex((part) => part.startsWith('/') || hasPlaceholder(part.charAt(0)));
  // An unknown part may be absolute, but after a folder it is taken for a name in it.
  const base = start > 0 && parts[start]!.startsWith(PATH.unknown) ? resolve(...parts.slice(0, start)) : undefined;
  if (start < 0) return join(PATH.workingDirectory, ...parts);
  return join(base ?? '', ...parts.slice(start));
}

const path: Table = {
  join: pathFunction(join),
  resolve: pathFunction(resolve),
  normalize: pathFunction(join),
  dirname: pathFunction(folderOf),
};

const withoutScheme = (url: string): string => url.replace(/^file:\/\//, '');

const url: Table = {
  URL: newUrl,
  fileURLToPath: pathFunction(withoutScheme),
  pathToFileURL: op((call, file) =>
    call.instance(
      urlType,
      combine([file], (one) => `file://${resolve(one)}`),
    ),
  ),
};

function read(call: Call, file: Arg, options: Arg): Value {
  const encoding = options.kind === 'string' ? options : options.get('encoding');
  if (encoding.kind === 'missing') return call.contents(call.file(file.texts(), 'open'), 'Buffer');
  if (!/^utf-?8$/i.test(encoding.string())) call.giveUp('it is no UTF-8');
  return call.contents(call.file(file.texts(), 'open'), 'text');
}

const readJson = (call: Call, file: Arg): Value => call.contents(call.file(file.texts(), 'open'), 'json');

const readLater = op((call, file, options) => call.promise(read(call, file, options)));
const readFile = op((call) => call.giveUp('it has a callback'));
const promisify = op((call, { value }) =>
  value.kind === 'native' && value.op === readFile ? call.function(readLater, []) : call.giveUp('it is not modelled'),
);

const promises: Table = { readFile: readLater };
const fs: Table = { readFile, readFileSync: op(read), promises };
const process: Table = { cwd: op((call) => call.text([PATH.workingDirectory])), exit: op((call) => void call.exit()) };

/** The path of what a specifier names. */
export function modulePath(call: Call, specifier: string): string {
  if (specifier.startsWith('.')) return `${ownFolder(call)}/${specifier}`;
  return (specifier.startsWith('/') ? PATH.site : PATH.module) + specifier;
}

const resolveModule = (scheme: string): Table[string] =>
  op((call, specifier) => call.text(specifier.texts().map((one) => scheme + modulePath(call, one))));

export const node: Host = {
  title: 'Node',
  globals: {
    __dirname: known(ownFolder),
    __filename: known(ownPath),
    process,
    require: { resolve: resolveModule('') },
    'import.meta': {
      url: known((call) => `file://${ownPath(call)}`),
      dirname: known(ownFolder),
      filename: known(ownPath),
      resolve: resolveModule('file://'),
    },
  },
  modules: {
    path: { ...path, posix: path },
    'path/posix': path,
    url,
    util: { promisify },
    process,
    fs,
    'fs/promises': promises,
    'fs-extra': {
      ...fs,
      readFile: op((call, file, options) =>
        call.args.some(({ kind }) => kind === 'function')
          ? call.giveUp('it has a callback')
          : readLater.model(call, file, options),
      ),
      readJsonSync: op(readJson),
      readJson: op((call, file) => call.promise(readJson(call, file))),
    },
  },
};
