import type { FindingDetails } from '../src/analysis/index.js';
import { typeHasMember } from '../src/analysis/program/checker.js';
import { forceAnalysis } from '../src/plugin/linted-file.js';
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
    if (functions.some((name) => context.sourceCode.text.includes(name))) forceAnalysis(context);
  },
  check(context, linted, { report, functions }) {
    for (const finding of findingsOf(linted, 'length')) {
      const { length, constructorName, foreign } = finding.details;
      const isListed = constructorName === undefined || functions.includes(constructorName);
      // No other rule reports a known library's wrong length, so the list cannot hide one.
      if (!REPORTED[report].includes(length) || !(isListed || (length === 'wrong' && !foreign))) continue;
      const has = (member: string): boolean => typeHasMember(linted.services.program, finding.node, member);
      if (foreign && !has('shape') && !has('dims')) continue;
      reportFinding(context, linted, finding, foreign && !has('reshape') ? [] : finding.repairs);
    }
  },
});
