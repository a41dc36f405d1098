// Writes the generated parts of docs/libraries.md from the libraries' tables. With --check, it only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { type Library, type LibraryId, Op, type Table } from '../src/analysis/index.js';
import { libraries } from '../src/libraries/index.js';
import { absentMethods } from '../src/libraries/jax-js/members.js';

const PAGE = fileURLToPath(new URL('../docs/libraries.md', import.meta.url));
const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as {
  devDependencies: Record<string, string | undefined>;
};

/** Methods that a library lacks, and that are in its table only to be reported. */
const ABSENT_METHODS: Partial<Record<LibraryId, readonly string[]>> = {
  'jax-js': Object.keys(absentMethods),
  transformers: ['reshape'],
};

const code = (text: string): string => `\`${text}\``;

/** The path of each op at or below `entry`. */
function opPaths(entry: Table[string], path: readonly string[]): (readonly string[])[] {
  if (typeof entry !== 'object') return [];
  const members = entry instanceof Op ? (entry.options.members ?? {}) : entry;
  const below = Object.entries(members).flatMap(([name, member]) => opPaths(member, [...path, name]));
  return entry instanceof Op ? [path, ...below] : below;
}

/** The names of a library's ops, by the namespace that holds them. */
function opGroups({ id, modules, tensor }: Library): Map<string, Set<string>> {
  const methods = Object.keys(tensor.methods).filter((name) => !ABSENT_METHODS[id]?.includes(name));
  const groups = new Map([['Exports', new Set<string>()]]);
  for (const [specifier, exports] of Object.entries(modules)) {
    for (const path of opPaths(exports, [])) {
      const group = path.length > 1 ? code(path.slice(0, -1).join('.')) : 'Exports';
      groups.set(group, (groups.get(group) ?? new Set<string>()).add(path.at(-1) ?? specifier));
    }
  }
  return groups.set('Tensor methods', new Set(methods));
}

function opList(library: Library): string {
  const groups = [...opGroups(library)].filter(([, names]) => names.size > 0);
  return groups.map(([group, names]) => `- ${group}: ${[...names].sort().map(code).join(', ')}`).join('\n');
}

function overview(): string {
  const rows = libraries.map((library) => {
    const packages = Object.keys(library.modules);
    const tested = packages.flatMap((name) => {
      const version = manifest.devDependencies[name];
      return version ? [`${code(name)} ${version}`] : [];
    });
    const count = [...opGroups(library).values()].reduce((total, names) => total + names.size, 0);
    const versions = library.id === 'runtime' ? 'this release' : tested.join(', ');
    return [library.title, code(library.id), packages.map(code).join(', '), versions, count];
  });
  const header = ['Library', 'Id', 'Imports', 'Tested against', 'Functions and methods'];
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function fill(page: string, part: LibraryId | 'overview', text: string): string {
  const [begin, end] = [`<!-- begin generated ${part} -->`, `<!-- end generated ${part} -->`];
  const [start, stop] = [page.indexOf(begin), page.indexOf(end)];
  if (start < 0 || stop < start) throw new Error(`docs/libraries.md needs the lines ${begin} and ${end}.`);
  return `${page.slice(0, start)}${begin}\n\n${text}\n\n${page.slice(stop)}`;
}

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const current = readFileSync(PAGE, 'utf8');
const filled = libraries.reduce(
  (page, library) => fill(page, library.id, opList(library)),
  fill(current, 'overview', overview()),
);
const generated = await format(filled, { ...(await resolveConfig(PAGE)), filepath: PAGE, endOfLine: 'auto' });

if (!check) writeFileSync(PAGE, generated);
else if (generated !== current) {
  console.error('docs/libraries.md is out of date. Run: npm run docs:libraries');
  process.exitCode = 1;
}
