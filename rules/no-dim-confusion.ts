import { findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'suggestion',
    docs: { description: 'Disallow an op that works only if two sizes with different names are equal' },
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'dim-confusion')) reportFinding(context, linted, finding);
  },
});
