// The lint rule that keeps imports going one way. docs/architecture.md explains the parts.
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const SHAPE = 'src/shape/';
const ANALYSIS = 'src/analysis/index.js';
const LIBRARIES = 'src/libraries/index.js';
const HOSTS = 'src/hosts/';
const ASSETS = 'src/assets/';
const SOURCES = 'src/sources/';
const COMPILER_TYPES = 'type typescript';
const ESLINT = ['eslint', 'eslint/', '@typescript-eslint/'];
const FOR_ANALYSING = [SHAPE, ANALYSIS, LIBRARIES, HOSTS, ASSETS, COMPILER_TYPES];
const FOR_RULES = [...FOR_ANALYSING, SOURCES, 'src/edits/', 'src/plugin/', 'src/shape-comment/'];
const FOR_COMMAND = [
  ...FOR_RULES,
  ...ESLINT,
  ...['src/cli/', 'src/index.js', 'node:', 'type sarif', 'eslint-plugin-tensor/package.json'],
  ...['@babel/code-frame', 'commander', 'diff', 'picocolors', 'picomatch', 'write-file-atomic'],
];

const inAnalysis = (folder) => `src/analysis/${folder}/`;
const IN_ANALYSIS = [SHAPE, COMPILER_TYPES, 'semver', 'semver/', 'src/analysis/budgets.js', 'src/analysis/memo.js'];
/** Each folder of the analysis imports only some of those before it, so no cycle of imports crosses a folder. */
const LAYERS = {
  syntax: [],
  contract: ['syntax'],
  graph: ['syntax', 'contract'],
  domain: ['syntax', 'contract'],
  interpret: ['syntax', 'contract', 'graph', 'domain'],
  report: ['syntax', 'contract', 'graph', 'domain', 'interpret'],
  solve: ['syntax', 'contract', 'graph', 'domain', 'interpret', 'report'],
};

/**
 * What each part may import besides its own files; the first part that matches a file is its own.
 * An entry that ends in `/` or `:` is a prefix, and one that starts with `type` allows only `import type`.
 */
const ALLOWED = {
  'src/shape/': [],
  'src/runtime/cpu/assembly/build.js': ['node:', 'assemblyscript/asc'],
  'src/runtime/': [SHAPE],
  // The editor brings its own TypeScript, so the analysis and all that it calls take the module as a parameter.
  ...Object.fromEntries(
    Object.entries(LAYERS).map(([layer, below]) => [inAnalysis(layer), [...IN_ANALYSIS, ...below.map(inAnalysis)]]),
  ),
  'src/analysis/index.ts': ['src/analysis/'],
  'src/analysis/': IN_ANALYSIS,
  'src/libraries/': [SHAPE, ANALYSIS, COMPILER_TYPES, 'semver', 'semver/'],
  'src/hosts/': [SHAPE, ANALYSIS, COMPILER_TYPES, 'node:path', 'node:url'],
  'src/assets/': [
    SHAPE,
    ANALYSIS,
    'src/runtime/safetensors/header.js',
    'node:',
    'pbf',
    'flatbuffers',
    'ignore',
    'papaparse',
  ],
  'src/sources/typescript.ts': ['node:module', 'typescript'],
  'src/sources/': [
    ANALYSIS,
    COMPILER_TYPES,
    'node:',
    'ignore',
    'semver/',
    'parse5',
    '@vue/compiler-dom',
    'svelte/compiler',
  ],
  'src/edits/': [SHAPE, ANALYSIS, COMPILER_TYPES],
  'src/shape-comment/': [SHAPE, ANALYSIS, ...ESLINT],
  'src/plugin/': [...FOR_RULES, ...ESLINT, 'node:module', 'node:path'],
  'rules/': [...FOR_RULES, ...ESLINT],
  'src/index.ts': ['rules/', 'src/plugin/', SOURCES, 'node:module', 'eslint-plugin-tensor/package.json', ...ESLINT],
  'src/editor/': [...FOR_ANALYSING, 'src/plugin/holder.js', 'src/plugin/settings.js'],
  // ts-morph holds a second TypeScript, which is slow to load and has other enum values.
  'src/cli/annotate/': [...FOR_COMMAND, 'ts-morph'],
  'src/cli/': FOR_COMMAND,
};

const fromRoot = (file) => path.relative(ROOT, file).replaceAll(path.sep, '/');
const matches = (entry, name) => (/[/:]$/.test(entry) ? name.startsWith(entry) : name === entry);

/** @type {import('eslint').Rule.RuleModule} */
export default {
  meta: {
    type: 'problem',
    docs: { description: 'Enforce the direction of imports between the parts of the project' },
    schema: [],
    messages: {
      forbidden: '{{part}} may not import {{target}}. Besides its own files it may import: {{allowed}}.',
      unlisted: 'This file belongs to no part. List its folder in scripts/import-direction.js.',
    },
  },
  create(context) {
    const part = Object.keys(ALLOWED).find((entry) => matches(entry, fromRoot(context.filename)));
    if (!part) return { Program: (node) => context.report({ node, messageId: 'unlisted' }) };

    function check(source, isTypeOnly) {
      const specifier = source?.value;
      if (typeof specifier !== 'string') return;
      const isRelative = specifier.startsWith('.');
      const target = isRelative ? fromRoot(path.resolve(context.filename, '..', specifier)) : specifier;
      const names = isTypeOnly ? [target, `type ${target}`] : [target];
      if ([part, ...ALLOWED[part]].some((entry) => names.some((name) => matches(entry, name)))) return;
      const allowed = ALLOWED[part].join(', ') || 'nothing';
      context.report({ node: source, messageId: 'forbidden', data: { part, target, allowed } });
    }

    return {
      'ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression': (node) =>
        check(node.source, (node.importKind ?? node.exportKind) === 'type'),
      TSImportType: (node) => check(node.source, true),
      'CallExpression[callee.name="require"], CallExpression[callee.callee.name="createRequire"]': (node) =>
        check(node.arguments[0], false),
    };
  },
};
