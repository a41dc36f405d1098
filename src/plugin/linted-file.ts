import type { ParserServicesWithTypeInformation, TSESLint } from '@typescript-eslint/utils';
import type TS from 'typescript';
import { analyse, type FileAnalysis } from '../analysis/index.js';
import { hosts } from '../hosts/index.js';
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

/** What the rules share during one pass over a file. */
interface Pass {
  linted?: LintedFile;
  /** Analyses the file even if it imports no tensor library. It counts only before the first `lintedFile`. */
  force?: boolean;
  /** The shapes of most expressions will be asked for. It too counts only before. */
  observes?: boolean;
  hasGivenNotices?: boolean;
}

// ESLint makes a new SourceCode for each pass.
const passes = new WeakMap<object, Pass>();

export function passOf({ sourceCode }: AnyContext): Pass {
  if (!passes.has(sourceCode)) passes.set(sourceCode, {});
  return passes.get(sourceCode)!;
}

/** A weak table that grows during a full collection can keep its dead keys through it: here, every file's syntax tree. */
export function endPass({ sourceCode }: AnyContext): void {
  passes.delete(sourceCode);
}

/** Analyses the file once, for all rules. Call it from a listener, not from `create`. Undefined without types. */
export function lintedFile(context: AnyContext): LintedFile | undefined {
  const { sourceCode } = context;
  const pass = passOf(context);
  if (pass.linted || !sourceCode.parserServices?.program) return pass.linted;
  const services = sourceCode.parserServices as ParserServicesWithTypeInformation;
  const file = services.esTreeNodeToTSNodeMap.get(sourceCode.ast);
  const settings = readSettings(context.settings.tensor);
  const { force, observes } = pass;
  const analysis = analyse({ ts, program: services.program, file, libraries, hosts, settings, force, observes });
  return (pass.linted = { services, file, settings, analysis });
}
