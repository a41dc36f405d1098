import type TS from 'typescript';
import { calleeName, type FileAnalysis, type InferredTensor } from '../../analysis/index.js';
import { holderAt } from '../../plugin/holder.js';
import { ts } from '../../plugin/typescript.js';

export interface PlacedTensor {
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  /** The variable, parameter or property that holds it, `return`, or the call that gives it: `relu()`. */
  readonly name: string;
  /** What holds whoever calls the function. At least one of these two is there. */
  readonly tensor: InferredTensor | undefined;
  /** What holds for the callers in the project, if that is more. */
  readonly asCalled: InferredTensor | undefined;
}

/** Each named tensor, and on lines that name none, the last call that ends there: a step in a chain, say. */
export function placeTensors(file: TS.SourceFile, analysis: FileAnalysis): PlacedTensor[] {
  const named: PlacedTensor[] = [];
  const lastCalls = new Map<number, PlacedTensor>();
  const place = (offset: number, name: string, node: TS.Node): PlacedTensor | undefined => {
    const [tensor, asCalled] = [analysis.tensorAt(node), analysis.tensorFromCallers(node)];
    if (!tensor && !asCalled) return undefined;
    const { line, character } = file.getLineAndCharacterOfPosition(offset);
    return { line: line + 1, column: character + 1, name, tensor, asCalled };
  };

  function visit(node: TS.Node): void {
    ts.forEachChild(node, visit);
    const holder = namedValueAt(node);
    const held = holder && place(node.getStart(), holder.name, holder.value);
    if (held) named.push(held);
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
    const placed = place(node.end - 1, `${calleeName(ts, node.expression) ?? '...'}()`, node);
    if (placed) lastCalls.set(placed.line, placed);
  }
  visit(file);

  for (const { line } of named) lastCalls.delete(line);
  return [...named, ...lastCalls.values()].sort((a, b) => a.line - b.line || a.column - b.column);
}

function namedValueAt(node: TS.Node): { name: string; value: TS.Node } | undefined {
  if (ts.isReturnStatement(node)) return node.expression && { name: 'return', value: node.expression };
  const holder = ts.isPropertyAssignment(node) ? { name: node.name, value: node.initializer } : holderAt(ts, node);
  return holder && { name: holder.name.getText(), value: holder.value };
}
