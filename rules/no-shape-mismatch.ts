import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow sizes that cannot fit together' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'shape'))
      reportFinding(context, linted, finding, asSuggestions(finding.repairs));
  },
});
