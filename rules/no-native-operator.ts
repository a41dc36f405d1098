import { asSuggestions, findingsOf, reportFinding } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';
import { isUsedAsTensor } from '../src/plugin/tensor-use.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow treating a tensor as a JavaScript number or array' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const finding of findingsOf(linted, 'operator')) {
      const { node, library, details, repairs } = finding;
      const wantsNumber =
        details.arithmetic &&
        repairs.length > 0 &&
        !isUsedAsTensor(context.sourceCode, linted, library, linted.services.tsNodeToESTreeNodeMap.get(node));
      reportFinding(context, linted, finding, wantsNumber ? asSuggestions(repairs) : repairs);
    }
  },
});
