import type TS from 'typescript';
import type { Finding, FindingDetails } from '../src/analysis/index.js';
import { typeHasMember } from '../src/analysis/index.js';
import { type AnyContext, type LintedFile, passOf } from '../src/plugin/linted-file.js';
import { findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

interface Options {
  readonly report: 'unchecked' | 'unproven' | 'mismatched';
  readonly functions: readonly string[];
}

const REPORTED: Record<Options['report'], readonly FindingDetails['length'][]> = {
  unchecked: ['wrong', 'unproven', 'right'],
  unproven: ['wrong', 'unproven'],
  mismatched: ['wrong'],
};

function has({ services }: LintedFile, node: TS.Node, member: string): boolean {
  return typeHasMember(services.program, node, member);
}

/** A second argument that nothing is known of counts as a shape, unless its type says that it is a length or options. */
function takesShape(linted: LintedFile, { node }: Finding): boolean {
  const second = (node as TS.CallExpression).arguments[1]!;
  if (has(linted, second, 'length') || has(linted, second, 'shape')) return true;
  const isTyped = ['toFixed', 'dtype', 'device'].some((member) => has(linted, second, member));
  return !isTyped && !/opt|config|length|count|^n$/i.test(second.getText());
}

/** Another binding's call counts if it gives a tensor. */
function reportForeignCall(context: AnyContext, linted: LintedFile, finding: Finding): void {
  const { node, repairs } = finding;
  if (has(linted, node, 'shape') || has(linted, node, 'dims'))
    reportFinding(context, linted, finding, has(linted, node, 'reshape') ? repairs : []);
}

export default defineRule<Options>({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow building a tensor of several axes from flat data of unchecked length' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [
      {
        type: 'object',
        properties: {
          report: {
            description:
              'Which lengths to report: all that no check guards, those not known to be right, or those known to be wrong.',
            type: 'string',
            enum: ['unchecked', 'unproven', 'mismatched'],
          },
          functions: {
            description: 'The names of the constructors that take flat data and a shape.',
            type: 'array',
            items: { type: 'string', minLength: 1 },
            uniqueItems: true,
          },
        },
        additionalProperties: false,
      },
    ],
    defaultOptions: [{ report: 'unproven', functions: ['fromVec', 'fromSlice'] }],
  },
  prepare(context, { functions }) {
    if (functions.some((name) => context.sourceCode.text.includes(name))) passOf(context).force = true;
  },
  create(context, linted, { report, functions }) {
    for (const finding of findingsOf(linted, 'length')) {
      const { length, constructorName, foreign, untyped } = finding.details;
      const isListed = constructorName === undefined || functions.includes(constructorName);
      // No other rule reports a known library's wrong length, so the list cannot hide one.
      if (!REPORTED[report].includes(length) || !(isListed || (length === 'wrong' && !foreign))) continue;
      if (untyped && !takesShape(linted, finding)) continue;
      if (foreign) reportForeignCall(context, linted, finding);
      else reportFinding(context, linted, finding);
    }
  },
});
