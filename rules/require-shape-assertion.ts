import type TS from 'typescript';
import { libraryOfSpecifier, type TensorParameter } from '../src/analysis/index.js';
import { assertionEditsForFile } from '../src/edits/assertion.js';
import { libraries } from '../src/libraries/index.js';
import { draftAssertion } from '../src/plugin/draft-assertion.js';
import { DEFAULT_ENTRY_FUNCTIONS, entryFunctions, functionName } from '../src/plugin/entry-functions.js';
import type { LintedFile } from '../src/plugin/linted-file.js';
import { type Offer, report } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';
import { ts } from '../src/plugin/typescript.js';

interface Options {
  readonly functions: readonly string[];
  readonly exported: boolean;
}

function hasDemand({ demand, mayBeOther }: TensorParameter): boolean {
  return !mayBeOther && demand.join() !== '...';
}

function offer(
  { file, settings }: LintedFile,
  fn: TS.FunctionLikeDeclaration,
  parameters: readonly TensorParameter[],
): Offer[] {
  const proven = parameters.every(hasDemand);
  const assertions = parameters.map((parameter) =>
    proven ? { name: parameter.name.text, pattern: parameter.demand } : draftAssertion(parameter),
  );
  if (!assertions.every((assertion) => assertion !== undefined)) return [];
  const { edits, runtimeUse, isScript } = assertionEditsForFile(ts, file, [{ fn, assertions }], {
    runtimeModule: settings.runtimeModule,
    isRuntime: (specifier) => libraryOfSpecifier(specifier, libraries, settings)?.library.id === 'runtime',
  });
  // A function that is given the runtime's tensors cannot run without the runtime, though it imports only types.
  const isDependency =
    runtimeUse === 'values' || (runtimeUse === 'types' && parameters.some(({ library }) => library.id === 'runtime'));
  const title = `Assert the shape of ${assertions.map(({ name }) => name).join(' and ')}.`;
  return [{ title, edits, safe: proven && !isScript && (isDependency || settings.runtimeModule !== undefined) }];
}

export default defineRule<Options>({
  meta: {
    type: 'suggestion',
    docs: { description: 'Require an entry function to assert the shapes of its tensors before it uses them' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [
      {
        type: 'object',
        properties: {
          functions: {
            description: 'The names of the entry functions and methods.',
            type: 'array',
            items: { type: 'string', minLength: 1 },
            uniqueItems: true,
          },
          exported: { description: 'Whether every exported function is an entry too.', type: 'boolean' },
        },
        additionalProperties: false,
      },
    ],
    defaultOptions: [{ functions: DEFAULT_ENTRY_FUNCTIONS, exported: false }],
  },
  create(context, linted, options) {
    if (!options.exported && !options.functions.some((name) => linted.file.text.includes(name))) return;
    for (const fn of entryFunctions(ts, linted.file, options, linted.analysis.functions())) {
      const unchecked = linted.analysis.tensorParameters(fn).filter(({ uncheckedUse }) => uncheckedUse);
      for (const parameter of unchecked) {
        const { name } = parameter;
        const message =
          `${functionName(ts, fn) ?? 'This function'} uses ${name.text} before its shape is asserted, ` +
          'so a wrong shape fails far from its cause, or not at all. Assert it first.';
        // Insertions at one place would take a pass each, so one repair makes them all.
        const repaired = hasDemand(parameter) ? unchecked.filter(hasDemand) : [parameter];
        report(context, { start: name.getStart(), end: name.end }, message, offer(linted, fn, repaired));
      }
    }
  },
});
