import type TS from 'typescript';
import type { Finding, FindingDetails } from '../src/analysis/index.js';
import { typeHasMember } from '../src/analysis/index.js';
import { type AnyContext, type LintedFile, passOf } from '../src/plugin/linted-file.js';
import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';
import { ts } from '../src/plugin/typescript.js';

interface Options {
  readonly report: 'unchecked' | 'unproven' | 'mismatched';
  readonly functions: readonly string[];
}

const REPORTED: Record<Options['report'], readonly FindingDetails['length'][]> = {
  unchecked: ['wrong', 'unproven', 'right'],
  unproven: ['wrong', 'unproven'],
  mismatched: ['wrong'],
};

/** Another binding's call counts if it gives a tensor, and is repaired as far as its types allow. */
function reportForeignCall(context: AnyContext, linted: LintedFile, finding: Finding): void {
  const has = (node: TS.Node, member: string): boolean => typeHasMember(linted.services.program, node, member);
  const call = finding.node as TS.CallExpression;
  if (!has(call, 'shape') && !has(call, 'dims')) return;
  // A literal is typed as a tuple only where the parameter asks for one, and a single size may not suit that.
  const shape = call.arguments[1];
  const wantsTuple = shape && ts.isArrayLiteralExpression(shape) && has(shape, '1');
  const repairs = has(call, 'reshape') ? finding.repairs : [];
  reportFinding(context, linted, finding, wantsTuple ? asSuggestions(repairs) : repairs);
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
    defaultOptions: [{ report: 'unchecked', functions: ['fromVec', 'fromSlice'] }],
  },
  prepare(context, { functions }) {
    if (functions.some((name) => context.sourceCode.text.includes(name))) passOf(context).force = true;
  },
  create(context, linted, { report, functions }) {
    for (const finding of findingsOf(linted, 'length')) {
      const { length, constructorName, foreign } = finding.details;
      const isListed = constructorName === undefined || functions.includes(constructorName);
      // No other rule reports a known library's wrong length, so the list cannot hide one.
      if (!REPORTED[report].includes(length) || !(isListed || (length === 'wrong' && !foreign))) continue;
      if (foreign) reportForeignCall(context, linted, finding);
      else reportFinding(context, linted, finding);
    }
  },
});
