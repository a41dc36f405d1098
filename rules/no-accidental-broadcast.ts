import { findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow a column and a row that silently broadcast to a square' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'accidental-broadcast')) reportFinding(context, linted, finding);
  },
});
