import { findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow a dtype that an op refuses or garbles' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'dtype')) reportFinding(context, linted, finding);
  },
});
