import type TS from 'typescript';
import { type FileAnalysis, type InferredTensor, nodeAt } from '../analysis/index.js';

/** The node that has the value which `node` names: for the target of an assignment, what is assigned. */
function valueOf(ts: typeof TS, node: TS.Node): TS.Node {
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent) && parent.name === node) return valueOf(ts, parent);
  if (ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent)) return parent.initializer ?? node;
  const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return isAssigned ? parent.right : node;
}

function callOf(ts: typeof TS, callee: TS.Node): TS.Node | undefined {
  const { parent } = callee;
  return (ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression === callee
    ? parent
    : undefined;
}

function describe(label: string, { text, dtype, shape, reason }: InferredTensor): string {
  const summary = `// ${label}: ${text}${dtype ? ` ${dtype}` : ''}`;
  return shape || !reason ? summary : `${summary}\n// The number of axes is unknown, because ${reason}.`;
}

/** What to add to the hover text of the name at `span`: its shape, or that of its result if it is being called. */
export function shapeHover(
  ts: typeof TS,
  file: TS.SourceFile,
  analysis: FileAnalysis,
  span: TS.TextSpan,
): string | undefined {
  const name = nodeAt(ts, file, span.start);
  if (!ts.isMemberName(name)) return undefined;
  const value = valueOf(ts, name);
  const call = callOf(ts, value);
  const label = call ? 'result' : 'shape';
  const [own, passed] = [analysis.tensorAt(call ?? value), analysis.tensorFromCallers(call ?? value)];
  const lines = [
    own && describe(label, own),
    passed && describe(`${label} as called`, { ...passed, reason: undefined }),
  ];
  return lines.filter(Boolean).join('\n') || undefined;
}
