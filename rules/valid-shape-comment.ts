import type { TSESTree } from '@typescript-eslint/utils';
import type { InferredTensor, Span } from '../src/analysis/index.js';
import type { LintedFile } from '../src/plugin/linted-file.js';
import { type Offer, report } from '../src/plugin/report.js';
import { type Context, defineRule } from '../src/plugin/rule.js';
import { contradiction } from '../src/shape-comment/contradiction.js';
import { parseShapeComment } from '../src/shape-comment/parse.js';
import { subjectOf } from '../src/shape-comment/subject.js';

const GRAMMAR =
  'This shape comment cannot be read. Write "shape: ?" to have it filled in, or a list such as ' +
  '"shape: [batch, 2 * width, 3] float32". A size is a number, a name, arithmetic on those, or ? for any size; ' +
  'one ... stands for any number of axes; the dtype is optional.';
const NO_TENSOR = 'This comment cannot be filled in, because the code before it is not known to give a tensor.';

function replacement(span: Span, text: string, safe: boolean): Offer {
  return { title: `Change the comment to ${text}.`, edits: [{ ...span, text }], safe };
}

function answer(context: Context, span: Span, { text, reason }: InferredTensor): void {
  if (text !== '[...]') return report(context, span, `The shape is ${text}.`, [replacement(span, text, true)]);
  report(
    context,
    span,
    `This comment cannot be filled in: the shape is unknown${reason ? `, because ${reason}` : ''}.`,
  );
}

function checkComment(context: Context, { services, analysis }: LintedFile, comment: TSESTree.Comment): void {
  const parsed = parseShapeComment(comment.value);
  const subject = parsed && subjectOf(context.sourceCode, comment);
  if (!subject) return;
  const node = services.esTreeNodeToTSNodeMap.get(subject);
  // Parts of types have no node of their own.
  if (!node) return;
  const tensor = analysis.tensorAt(node);
  const offset = comment.range[0] + '//'.length;
  const span = { start: offset + parsed.range[0], end: offset + parsed.range[1] };

  if (!tensor) {
    // In code that has no tensors, "shape" means something else.
    if (parsed.kind === 'question' && analysis.ops.length > 0) report(context, span, NO_TENSOR);
  } else if (parsed.kind === 'question') {
    answer(context, span, tensor);
  } else if (parsed.kind === 'malformed') {
    report(context, { start: comment.range[0], end: comment.range[1] }, GRAMMAR);
  } else {
    const fault = contradiction(parsed, tensor, (name) => analysis.sizeNamed(name, node));
    if (!fault) return;
    const actual = parsed.dtype && tensor.dtype ? `${tensor.text} ${tensor.dtype}` : tensor.text;
    const offers = [replacement(span, actual, false)];
    report(context, span, `This comment is wrong, or the code is. The tensor is ${actual}: ${fault}.`, offers);
  }
}

export default defineRule({
  meta: {
    type: 'suggestion',
    docs: { description: 'Require `// shape: [batch, 784]` comments to be true, and fill in `// shape: ?`' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
  },
  create(context, linted) {
    if (!/\/\/\s*shape:/.test(linted.file.text)) return;
    for (const comment of context.sourceCode.getAllComments()) {
      if (comment.type === 'Line') checkComment(context, linted, comment);
    }
  },
});
