import type TS from 'typescript';
import type { FileAnalysis } from '../analysis/index.js';
import { holderAt } from '../plugin/holder.js';

/** A hint for each tensor variable in `span` of whose shape something is known. */
export function shapeHints(
  ts: typeof TS,
  file: TS.SourceFile,
  analysis: FileAnalysis,
  span: TS.TextSpan,
): TS.InlayHint[] {
  const hints: TS.InlayHint[] = [];
  // A list, not recursion: generated code has expressions thousands of levels deep.
  const pending: TS.Node[] = [file];
  for (const node of pending) {
    if (!ts.textSpanIntersectsWith(span, node.pos, node.end - node.pos)) continue;
    ts.forEachChild(node, (child) => void pending.push(child));
    const holder = holderAt(ts, node);
    if (!holder) continue;
    const position = (holder.type ?? holder.name).end;
    if (!ts.textSpanIntersectsWithPosition(span, position)) continue;
    const passed = analysis.tensorFromCallers(holder.value);
    const tensor = passed ?? analysis.tensorAt(holder.value);
    if (!tensor || tensor.text === '[...]') continue;
    hints.push({
      text: passed ? `${tensor.text} as called` : tensor.text,
      position,
      kind: ts.InlayHintKind.Type,
      whitespaceBefore: true,
    });
  }
  return hints;
}
