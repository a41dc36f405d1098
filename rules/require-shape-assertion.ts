import type TS from 'typescript';
import { libraryOfSpecifier, type TensorParameter } from '../src/analysis/index.js';
import { assertionEditsForFile, type Slot } from '../src/edits/assertion.js';
import { libraries } from '../src/libraries/index.js';
import { addsToType, patternOf } from '../src/plugin/assertion-pattern.js';
import { draftAssertion } from '../src/plugin/draft-assertion.js';
import { DEFAULT_ENTRY_FUNCTIONS, entryFunctions, functionName, holderOf } from '../src/plugin/entry-functions.js';
import type { LintedFile } from '../src/plugin/linted-file.js';
import { type Offer, report } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';
import { ts } from '../src/plugin/typescript.js';

interface Options {
  readonly functions: readonly string[];
  readonly exported: boolean;
  readonly report: 'useful' | 'all';
}

interface Unchecked extends TensorParameter {
  readonly pattern: readonly Slot[];
  /** The body demands something that its type does not say. */
  readonly isUseful: boolean;
}

function isPrivate(fn: TS.FunctionLikeDeclaration): boolean {
  const holder = holderOf(ts, fn) as TS.NamedDeclaration;
  return (
    (ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Private) !== 0 ||
    (holder.name !== undefined && ts.isPrivateIdentifier(holder.name))
  );
}

const isProven = ({ isUseful, mayBeOther }: Unchecked): boolean => isUseful && !mayBeOther;

/** Those of `all` that are `wanted`, or that hold a size which one of them is tied to. */
function withTies(wanted: readonly Unchecked[], all: readonly Unchecked[]): Unchecked[] {
  const tied = wanted.flatMap(({ pattern }) => pattern.map((slot) => typeof slot === 'object' && slot.axisOf?.name));
  const canName = ({ name, demand, mayBeOther }: Unchecked): boolean =>
    tied.includes(name.text) && !mayBeOther && !demand.includes('...');
  return all.filter((parameter) => wanted.includes(parameter) || canName(parameter));
}

function offer(
  { file, settings }: LintedFile,
  fn: TS.FunctionLikeDeclaration,
  parameter: Unchecked,
  all: readonly Unchecked[],
): Offer[] {
  const proven = isProven(parameter);
  // Insertions at one place would take a pass each, so one repair makes them all.
  const assertions = proven
    ? withTies(all.filter(isProven), all).map(({ name, pattern }) => ({ name: name.text, pattern }))
    : [draftAssertion(parameter, parameter.pattern)];
  if (!assertions.every((assertion) => assertion !== undefined)) return [];
  const { edits, runtimeUse, isScript } = assertionEditsForFile(ts, file, [{ fn, assertions }], {
    runtimeModule: settings.runtimeModule,
    isRuntime: (specifier) => libraryOfSpecifier(specifier, libraries, settings)?.library.id === 'runtime',
  });
  // A function that is given the runtime's tensors cannot run without the runtime, though it imports only types.
  const isDependency = runtimeUse === 'values' || (runtimeUse === 'types' && parameter.library.id === 'runtime');
  const title = `Assert the shape of ${assertions.map(({ name }) => name).join(' and ')}.`;
  return [{ title, edits, safe: proven && !isScript && (isDependency || settings.runtimeModule !== undefined) }];
}

function messageFor(fn: TS.FunctionLikeDeclaration, { name, pattern, isUseful }: Unchecked): string {
  const subject = functionName(ts, fn) ?? 'This function';
  const slots = pattern.map((slot) => (typeof slot === 'object' ? slot.text.replaceAll('!', '') : slot));
  return isUseful
    ? `${subject} works only if ${name.text} is [${slots.join(', ')}], so a wrong shape fails far from its cause. Assert it first.`
    : `${subject} uses ${name.text} before its shape is asserted, so a wrong shape fails far from its cause, or not at all. Assert it first.`;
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
          report: {
            description:
              'Where to ask: only where the body demands something that the type does not say, or for every tensor.',
            type: 'string',
            enum: ['useful', 'all'],
          },
        },
        additionalProperties: false,
      },
    ],
    defaultOptions: [{ functions: DEFAULT_ENTRY_FUNCTIONS, exported: false, report: 'useful' }],
  },
  create(context, linted, options) {
    if (!options.exported && !options.functions.some((name) => linted.file.text.includes(name))) return;
    const asksAll = options.report === 'all';
    for (const fn of entryFunctions(ts, linted.file, options, linted.analysis.functions())) {
      if (!asksAll && isPrivate(fn)) continue;
      const parameters = linted.analysis.tensorParameters(fn);
      const doubtful = parameters.filter(({ mayBeOther }) => mayBeOther);
      const unchecked = parameters
        .filter(({ uncheckedUse }) => uncheckedUse)
        .map((parameter): Unchecked => {
          const compiler = { ts, program: linted.services.program };
          const pattern = patternOf(compiler, parameter, parameter.mayBeOther ? [] : doubtful);
          return { ...parameter, pattern, isUseful: addsToType(pattern, parameter.declaredRank) };
        });
      for (const parameter of unchecked.filter(({ isUseful, isOptional }) => asksAll || (isUseful && !isOptional))) {
        const { name } = parameter;
        const offers = offer(linted, fn, parameter, unchecked);
        report(context, { start: name.getStart(), end: name.end }, messageFor(fn, parameter), offers);
      }
    }
  },
});
