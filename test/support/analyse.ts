import path from 'node:path';
import ts from 'typescript';
import { expect } from 'vitest';
import { analyse, type Settings } from '../../src/analysis/index.js';
import { openAssets } from '../../src/assets/index.js';
import { hosts } from '../../src/hosts/index.js';
import { libraries } from '../../src/libraries/index.js';
import { createProgram, VIRTUAL_DIR } from './program.js';

export interface SourceOptions {
  fileName?: string;
  /** Other files of the project, by relative path. */
  files?: Record<string, string>;
  settings?: Settings;
}

/** Analyses one source. An internal error of the analysis fails the test. */
export function analyseSource(code: string, { fileName = 'main.ts', files, settings = {} }: SourceOptions = {}) {
  const program = createProgram({ ...files, [fileName]: code });
  const file = program.getSourceFile(path.join(VIRTUAL_DIR, fileName));
  const analysis = analyse({ ts, program, file, libraries, hosts, settings, assets: openAssets });
  for (const { error } of analysis.interruptions) if (error) throw error;
  const lineOf = (finding) => file.getLineAndCharacterOfPosition(finding.span.start).line + 1;
  return { ...analysis, file, program, lineOf };
}

/** The tensor that the last statement or declaration to end on each line gives. */
function tensorsByLine({ file, tensorAt }) {
  const tensors = new Map();
  (function visit(node) {
    const isResult = ts.isExpressionStatement(node) || ts.isReturnStatement(node);
    const subject = isResult
      ? node.expression
      : ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)
        ? node.name
        : undefined;
    if (subject) tensors.set(file.getLineAndCharacterOfPosition(node.end).line + 1, tensorAt(subject));
    ts.forEachChild(node, (child) => {
      const line = file.getLineAndCharacterOfPosition(node.end).line + 1;
      const outer = subject && tensors.get(line);
      visit(child);
      if (subject) tensors.set(line, outer);
    });
  })(file);
  return tensors;
}

/**
 * Checks a program against its own comments: `// shape: [batch, 784]` (with a dtype after it, if wanted),
 * `// shape: none` for no tensor, and `// error: KIND` (with part of the message after it). Nothing else may be reported.
 */
export function expectProgram(code: string, options?: SourceOptions) {
  const analysis = analyseSource(code, options);
  const tensors = tensorsByLine(analysis);
  const actual = code.split('\n').map((line, index) => {
    const [source, comment = ''] = line.split(/(?= \/\/ (?:shape|error):)/);
    const findings = analysis.findings.filter((finding) => analysis.lineOf(finding) === index + 1);
    const [, kind, part] = /^ \/\/ error: (\S+) ?(.*)/.exec(comment) ?? [];
    if (findings.length === 1 && findings[0].kind === kind && findings[0].message.includes(part)) return line;
    if (findings.length > 0)
      return source + findings.map((found) => ` // error: ${found.kind} ${found.message}`).join('');
    if (!comment.startsWith(' // shape:')) return source;
    const tensor = tensors.get(index + 1);
    return `${source} // shape: ${tensor?.text ?? 'none'}${/\] \w/.test(comment) ? ` ${tensor?.dtype}` : ''}`;
  });
  expect(actual.join('\n')).toBe(code);
  return analysis;
}
