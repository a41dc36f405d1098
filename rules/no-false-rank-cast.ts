import { restateRank } from '../src/edits/rank-type.js';
import { findingsOf, report } from '../src/plugin/report.js';
import { defineRule } from '../src/plugin/rule.js';
import { ts } from '../src/plugin/typescript.js';
import { countOfAxes } from '../src/shape/index.js';

export default defineRule({
  meta: {
    type: 'problem',
    docs: { description: 'Disallow a cast or annotation that states the wrong number of axes' },
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    for (const { span, message, node, atCaller, details } of findingsOf(linted, 'rank-cast')) {
      const { rank } = details;
      const edits = atCaller || rank === undefined ? undefined : restateRank(ts, node, rank);
      report(context, span, message, edits && [{ title: `State ${countOfAxes(rank!)} instead.`, edits, safe: false }]);
    }
  },
});
