import type { ParserServicesWithTypeInformation, TSESLint } from '@typescript-eslint/utils';
import type TS from 'typescript';
import { analyse, type FileAnalysis } from '../analysis/index.js';
import { libraries } from '../libraries/index.js';
import { readSettings, type TensorSettings } from './settings.js';
import { ts } from './typescript.js';

export type AnyContext = Readonly<TSESLint.RuleContext<string, readonly unknown[]>>;

/** A file with type information, and its analysis. Offsets into `file` are offsets into ESLint's text. */
export interface LintedFile {
  readonly services: ParserServicesWithTypeInformation;
  readonly file: TS.SourceFile;
  readonly settings: TensorSettings;
  readonly analysis: FileAnalysis;
}

// ESLint makes a new SourceCode for each pass over a file.
const lintedFiles = new WeakMap<object, LintedFile>();
const forcedFiles = new WeakSet<object>();
const observedFiles = new WeakSet<object>();

/** Has the file analysed even if it imports no tensor library. It counts only before the first `lintedFile`. */
export function forceAnalysis(context: AnyContext): void {
  forcedFiles.add(context.sourceCode);
}

/** Says that the shapes of most expressions will be asked for. It too counts only before the first `lintedFile`. */
export function expectQuestions(context: AnyContext): void {
  observedFiles.add(context.sourceCode);
}

/** Left to the collector, the entries of finished files can keep all their syntax trees through a full collection. */
export function releaseFile(context: AnyContext): void {
  lintedFiles.delete(context.sourceCode);
}

/** Analyses the file once, for all rules. Call it from a listener, not from `create`. Undefined without types. */
export function lintedFile(context: AnyContext): LintedFile | undefined {
  const { sourceCode } = context;
  const cached = lintedFiles.get(sourceCode);
  if (cached) return cached;
  if (!sourceCode.parserServices?.program) return undefined;
  const services = sourceCode.parserServices as ParserServicesWithTypeInformation;
  const file = services.esTreeNodeToTSNodeMap.get(sourceCode.ast);
  const settings = readSettings(context.settings.tensor);
  const force = forcedFiles.has(sourceCode);
  const observes = observedFiles.has(sourceCode);
  const analysis = analyse({ ts, program: services.program, file, libraries, settings, force, observes });
  const linted = { services, file, settings, analysis };
  lintedFiles.set(sourceCode, linted);
  return linted;
}
