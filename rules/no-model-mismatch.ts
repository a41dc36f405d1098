import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow calls that the loaded model refuses' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'model'))
      reportFinding(context, linted, finding, asSuggestions(finding.repairs));
  },
});
