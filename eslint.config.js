import js from '@eslint/js';
import eslintPlugin from 'eslint-plugin-eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import importDirection from './scripts/import-direction.js';

const SOURCE = ['src/**/*.ts', 'rules/**/*.ts'];
const ASSEMBLY_SCRIPT = 'src/runtime/cpu/assembly/*.ts';
const UNUSED_VARIABLES = ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }];

export default defineConfig(
  globalIgnores(['dist/', 'coverage/', '.scratch/', 'src/runtime/cpu/wasm.generated.ts']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: {
      globals: { console: 'readonly', performance: 'readonly', process: 'readonly', URL: 'readonly' },
    },
    rules: {
      '@typescript-eslint/no-unused-vars': UNUSED_VARIABLES,
    },
  },
  {
    name: 'source',
    files: SOURCE,
    // TypeScript's checker does not know AssemblyScript's types; its own compiler checks them.
    ignores: [ASSEMBLY_SCRIPT],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': UNUSED_VARIABLES,
      // These end a model many times in each file, so they carry no stack.
      '@typescript-eslint/only-throw-error': [
        'error',
        { allow: [{ from: 'file', name: ['Fault', 'GiveUp', 'Refusal'] }] },
      ],
      // Node types are compared as strings, since loading their enum would slow every run's start.
      '@typescript-eslint/no-unsafe-enum-comparison': 'off',
      // TypeScript's API and WebAssembly's exports declare plain functions as methods.
      '@typescript-eslint/unbound-method': 'off',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  {
    name: 'two compilers',
    files: ['src/cli/annotate/workspace.ts'],
    // The rule takes ts-morph's types for TypeScript's own, but the compiler needs the casts between them.
    rules: { '@typescript-eslint/no-unnecessary-type-assertion': 'off' },
  },
  {
    name: 'import direction',
    files: ['src/**', 'rules/**'].map((folder) => `${folder}/*.{js,ts}`),
    plugins: { project: { rules: { 'import-direction': importDirection } } },
    rules: { 'project/import-direction': 'error' },
  },
  {
    name: 'rules',
    files: ['rules/*.ts', 'scripts/import-direction.js'],
    extends: [eslintPlugin.configs['rules-recommended']],
    rules: {
      'eslint-plugin/require-meta-docs-description': ['error', { pattern: '^(Disallow|Enforce|Require) ' }],
      // These two look for messages and reports in the rule's own file, but they are in src/plugin.
      'eslint-plugin/prefer-message-ids': 'off',
      'eslint-plugin/require-meta-has-suggestions': 'off',
    },
  },
  {
    name: 'tests',
    files: ['test/**'],
    // Tests pass wrong values on purpose.
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
