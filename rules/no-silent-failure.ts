import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow an op that silently truncates its values or ignores an argument' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'silent'))
      reportFinding(context, linted, finding, asSuggestions(finding.repairs));
  },
});
