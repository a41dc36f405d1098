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
  readonly tensor: InferredTensor;
}

/** Each named tensor, and on lines that name none, the last call that ends there: a step in a chain, say. */
export function placeTensors(file: TS.SourceFile, analysis: FileAnalysis): PlacedTensor[] {
  const named: PlacedTensor[] = [];
  const lastCalls = new Map<number, PlacedTensor>();
  const place = (offset: number, name: string, tensor: InferredTensor): PlacedTensor => {
    const { line, character } = file.getLineAndCharacterOfPosition(offset);
    return { line: line + 1, column: character + 1, name, tensor };
  };

  function visit(node: TS.Node): void {
    ts.forEachChild(node, visit);
    const holder = namedValueAt(node);
    const held = holder && analysis.tensorAt(holder.value);
    if (held) named.push(place(node.getStart(), holder.name, held));
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
    const result = analysis.tensorAt(node);
    if (!result) return;
    const placed = place(node.end - 1, `${calleeName(ts, node.expression) ?? '...'}()`, result);
    lastCalls.set(placed.line, placed);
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
