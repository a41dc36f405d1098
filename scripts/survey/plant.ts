// Finds calls of models by their syntax alone, so that the count does not depend on the analysis, and spoils them.
import path from 'node:path';
import ts from 'typescript';
import { markupKindOf } from '../../src/sources/kinds.js';
import { Source } from '../../src/sources/source.js';
import type { Message } from './lint.js';

export interface ModelCall {
  readonly line: number;
  readonly method: string;
  readonly receiver: string;
  /** Where its input is. */
  readonly start: number;
  readonly end: number;
}

const METHODS = /^(predict|predictOnBatch|execute|executeAsync|fit|trainOnBatch|evaluate|run)$/;
/** These names are common outside tensor code. */
const EVERYDAY = /^(execute|evaluate|run)$/;

export function modelCallsIn(file: string, text: string): ModelCall[] {
  const scripts = markupKindOf(file) ? new Source(file, text).inlineScripts() : [{ text }];
  const calls: ModelCall[] = [];
  for (const script of scripts) {
    const source = ts.createSourceFile(markupKindOf(file) ? 'a.ts' : file, script.text, ts.ScriptTarget.Latest, true);
    const visit = (node: ts.Node): void => {
      ts.forEachChild(node, visit);
      if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return;
      const [input] = node.arguments;
      const { name, expression } = node.expression;
      if (!input || !METHODS.test(name.text)) return;
      const line = source.getLineAndCharacterOfPosition(node.getStart()).line + 1;
      calls.push({ line, method: name.text, receiver: expression.getText(), start: input.getStart(), end: input.end });
    };
    visit(source);
  }
  return calls;
}

export const looksLikeModel = ({ method, receiver }: ModelCall): boolean =>
  !EVERYDAY.test(method) || /model|sess|net/i.test(receiver);

/** An input that no model takes, in the file's own name for the library if it has one. */
function wrongInput({ method }: ModelCall, text: string): string {
  const library = (name: string, module: string): string =>
    new RegExp(String.raw`\b${name}\.\w`).test(text) ? name : `require('${module}')`;
  return method === 'run'
    ? `{ planted: new (${library('ort', 'onnxruntime-common')}.Tensor)('float32', [0]) }`
    : `${library('tf', '@tensorflow/tfjs')}.ones([5, 5, 5, 5, 5, 5])`;
}

/** Every line keeps its number. */
export function plant(text: string, calls: readonly ModelCall[]): string {
  const outermost = calls.filter((call) => !calls.some(({ start, end }) => start < call.start && call.end <= end));
  return outermost
    .sort((a, b) => b.start - a.start)
    .reduce((result, call) => {
      const lineBreaks = text.slice(call.start, call.end).replace(/[^\n]/g, '');
      return result.slice(0, call.start) + wrongInput(call, text) + lineBreaks + result.slice(call.end);
    }, text);
}

/** An error is on the call, or names it from a caller. */
export function isNoticed(file: string, text: string, call: ModelCall, messages: readonly Message[]): boolean {
  const lastLine = text.slice(0, call.start).split('\n').length;
  const isOnCall = (line: number): boolean => call.line <= line && line <= lastLine;
  const namesCall = (message: string): boolean =>
    message
      .split(`${path.basename(file)}:`)
      .slice(1)
      .some((rest) => isOnCall(parseInt(rest)));
  return messages.some(
    (one) => one.severity === 2 && one.ruleId && ((one.file === file && isOnCall(one.line)) || namesCall(one.message)),
  );
}
