import { createRequire } from 'node:module';
import type { ESLint, Linter, Rule } from 'eslint';
import noAccidentalBroadcast from '../rules/no-accidental-broadcast.js';
import noDimConfusion from '../rules/no-dim-confusion.js';
import noDtypeMismatch from '../rules/no-dtype-mismatch.js';
import noFalseRankCast from '../rules/no-false-rank-cast.js';
import noInvalidAxis from '../rules/no-invalid-axis.js';
import noModelMismatch from '../rules/no-model-mismatch.js';
import noModelOutputMismatch from '../rules/no-model-output-mismatch.js';
import noMultidimFromVec from '../rules/no-multidim-from-vec.js';
import noNativeOperator from '../rules/no-native-operator.js';
import noRankMismatch from '../rules/no-rank-mismatch.js';
import noReadbackRoundtrip from '../rules/no-readback-roundtrip.js';
import noShapeMismatch from '../rules/no-shape-mismatch.js';
import noSilentFailure from '../rules/no-silent-failure.js';
import noTensorLeak from '../rules/no-tensor-leak.js';
import noUseAfterDispose from '../rules/no-use-after-dispose.js';
import requireShapeAssertion from '../rules/require-shape-assertion.js';
import validShapeComment from '../rules/valid-shape-comment.js';
import { scriptsParser } from './plugin/parser.js';
import { SCRIPT_EXTENSIONS } from './sources/kinds.js';

const require = createRequire(import.meta.url);
const { name, version } = require('eslint-plugin-tensor/package.json') as { name: string; version: string };

const ALIAS = 'npm install -D typescript@npm:@typescript/typescript6 @typescript/native@npm:typescript@7';

const rules = {
  'no-accidental-broadcast': noAccidentalBroadcast,
  'no-dim-confusion': noDimConfusion,
  'no-dtype-mismatch': noDtypeMismatch,
  'no-false-rank-cast': noFalseRankCast,
  'no-invalid-axis': noInvalidAxis,
  'no-model-mismatch': noModelMismatch,
  'no-model-output-mismatch': noModelOutputMismatch,
  'no-multidim-from-vec': noMultidimFromVec,
  'no-native-operator': noNativeOperator,
  'no-rank-mismatch': noRankMismatch,
  'no-readback-roundtrip': noReadbackRoundtrip,
  'no-shape-mismatch': noShapeMismatch,
  'no-silent-failure': noSilentFailure,
  'no-tensor-leak': noTensorLeak,
  'no-use-after-dispose': noUseAfterDispose,
  'require-shape-assertion': requireShapeAssertion,
  'valid-shape-comment': validShapeComment,
};

const recommended: Linter.RulesRecord = {
  'tensor/no-accidental-broadcast': 'warn',
  'tensor/no-dim-confusion': 'warn',
  'tensor/no-dtype-mismatch': 'error',
  'tensor/no-false-rank-cast': 'warn',
  'tensor/no-invalid-axis': 'error',
  'tensor/no-model-mismatch': 'error',
  'tensor/no-model-output-mismatch': 'warn',
  'tensor/no-multidim-from-vec': 'error',
  'tensor/no-native-operator': 'error',
  'tensor/no-rank-mismatch': 'error',
  'tensor/no-shape-mismatch': 'error',
  'tensor/no-silent-failure': 'warn',
  'tensor/no-tensor-leak': 'warn',
  'tensor/no-use-after-dispose': 'error',
  'tensor/require-shape-assertion': 'warn',
  'tensor/valid-shape-comment': 'warn',
};

const strict: Linter.RulesRecord = {
  ...recommended,
  'tensor/no-multidim-from-vec': ['error', { report: 'unchecked' }],
  'tensor/no-rank-mismatch': ['error', { promotion: 'forbid' }],
  'tensor/no-readback-roundtrip': 'warn',
  'tensor/require-shape-assertion': ['warn', { report: 'all' }],
};

export interface Plugin extends ESLint.Plugin {
  readonly meta: { name: string; version: string; namespace: string };
  readonly rules: Record<string, Rule.RuleModule>;
  readonly configs: Record<'setup' | 'html' | 'recommended' | 'strict', Linter.Config>;
}

const plugin = {
  meta: { name, version, namespace: 'tensor' },
  // typescript-eslint's types for rules are narrower than ESLint's, which users' configs are checked against.
  rules: rules as unknown as Plugin['rules'],
  configs: {},
} as Plugin;

Object.assign(plugin.configs, {
  setup: {
    name: 'tensor/setup',
    files: [`**/*.{${SCRIPT_EXTENSIONS.join(',')}}`],
    // Processors give the code blocks of these such names, but no tsconfig can include them.
    ignores: ['**/*.{md,mdx,markdown,html,htm,vue,svelte,astro}/**'],
    languageOptions: {
      // Loaded on demand, since a project with typed linting of its own has its own copy.
      get parser(): Linter.Parser {
        try {
          return require('@typescript-eslint/parser') as Linter.Parser;
        } catch (cause) {
          throw new Error(`tensor/setup could not load its parser. Under TypeScript 7, first run: ${ALIAS}`, { cause });
        }
      },
      parserOptions: { projectService: true },
    },
  },
  html: { name: 'tensor/html', files: ['**/*.{html,htm}'], languageOptions: { parser: scriptsParser } },
  recommended: { name: 'tensor/recommended', plugins: { tensor: plugin }, rules: recommended },
  strict: { name: 'tensor/strict', plugins: { tensor: plugin }, rules: strict },
} satisfies Plugin['configs']);

export default plugin;
// What `require` gives.
export { plugin as 'module.exports' };
