import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';

const CAVEAT = "This rests on an output shape that the model's file declares, but that nothing enforces.";

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: "Disallow code that contradicts the output shapes which a model's file declares" },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'model-output')) {
      const message = `${finding.message} ${CAVEAT}`;
      reportFinding(context, linted, { ...finding, message }, asSuggestions(finding.repairs));
    }
  },
});
