import { reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow losing a TensorFlow.js tensor in code that repeats' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of linted.analysis.lifetimeFindings())
      if (finding.kind === 'leak') reportFinding(context, linted, finding);
  },
});
