import { findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

interface Options {
  readonly promotion: 'allow' | 'forbid';
}

export default defineRule<Options>({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow an operand with the wrong number of axes' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [
      {
        type: 'object',
        properties: {
          promotion: {
            description: 'Whether a library may silently add leading axes to the operand that has fewer.',
            type: 'string',
            enum: ['allow', 'forbid'],
          },
        },
        additionalProperties: false,
      },
    ],
    defaultOptions: [{ promotion: 'allow' }],
  },
  create(context, linted, { promotion }) {
    const findings = promotion === 'forbid' ? findingsOf(linted, 'rank', 'promotion') : findingsOf(linted, 'rank');
    for (const finding of findings) reportFinding(context, linted, finding);
  },
});
