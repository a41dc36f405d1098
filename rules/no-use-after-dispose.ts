import { reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow using a tensor that was disposed, freed by its scope, or moved' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of linted.analysis.lifetimeFindings())
      if (finding.kind === 'use-after-dispose') reportFinding(context, linted, finding);
  },
});
