import type TS from 'typescript';
import type { FileAnalysis } from '../analysis/index.js';

/** A place where a variable or field gets a value. */
interface Binding {
  /** The node to ask the analysis about. */
  readonly value: TS.Node;
  /** The hint goes after this node. */
  readonly anchor: TS.Node;
}

function bindingAt(ts: typeof TS, node: TS.Node): Binding | undefined {
  if ((ts.isVariableDeclaration(node) || ts.isParameter(node)) && ts.isIdentifier(node.name)) {
    return { value: node.name, anchor: node.type ?? node.name };
  }
  if (ts.isBindingElement(node) && ts.isIdentifier(node.name)) return { value: node.name, anchor: node.name };
  if (ts.isPropertyDeclaration(node) && node.initializer) {
    return { value: node.initializer, anchor: node.type ?? node.name };
  }
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
    return { value: node.right, anchor: node.left };
  }
  return undefined;
}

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
    const binding = bindingAt(ts, node);
    if (!binding || !ts.textSpanIntersectsWithPosition(span, binding.anchor.end)) continue;
    const tensor = analysis.tensorAt(binding.value);
    if (!tensor || tensor.text === '[...]') continue;
    hints.push({
      text: tensor.text,
      position: binding.anchor.end,
      kind: ts.InlayHintKind.Type,
      whitespaceBefore: true,
    });
  }
  return hints;
}
