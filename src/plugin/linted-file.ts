import type { TSESLint } from '@typescript-eslint/utils';
import { analyse, type AnalysisInput, type FileAnalysis } from '../analysis/index.js';
import { openAssets } from '../assets/index.js';
import { hosts } from '../hosts/index.js';
import { libraries } from '../libraries/index.js';
import type { Script } from '../sources/project/project.js';
import { isCheckedWith } from './checked-files.js';
import { keepAlive } from './own-reading.js';
import { type ParsedScript, scriptsOf } from './scripts.js';
import type { TensorSettings } from './settings.js';
import { ts, useCompilerOf } from './typescript.js';

export type AnyContext = Readonly<TSESLint.RuleContext<string, readonly unknown[]>>;

/** A file or one script of a page, and its analysis. Offsets into `file` are offsets into ESLint's text. */
export interface LintedFile extends ParsedScript {
  readonly settings: TensorSettings;
  readonly analysis: FileAnalysis;
}

/** What the rules share during one pass over a file. */
interface Pass {
  linted?: readonly LintedFile[];
  /** Analyses the file even if it imports no tensor library. It counts only before the first `lintedFiles`. */
  force?: boolean;
  /** The shapes of most expressions will be asked for. It too counts only before. */
  observes?: boolean;
  hasGivenNotices?: boolean;
  hasFailed?: boolean;
}

// ESLint makes a new SourceCode for each pass.
const passes = new WeakMap<object, Pass>();

export function passOf({ sourceCode }: AnyContext): Pass {
  if (!passes.has(sourceCode)) passes.set(sourceCode, {});
  return passes.get(sourceCode)!;
}

/** A weak table that grows during a full collection can keep its dead keys through it: here, every file's syntax tree. */
export function endPass({ sourceCode }: AnyContext): void {
  if (passes.get(sourceCode)?.linted?.[0]?.pages) keepAlive();
  passes.delete(sourceCode);
}

export function analyseScript(
  { program, typed, file, pages }: Script,
  settings: TensorSettings,
  options: Pick<AnalysisInput, 'force' | 'observes'> = {},
): FileAnalysis {
  useCompilerOf(file);
  const isChecked = isCheckedWith(program, file);
  return analyse({
    isChecked,
    ts,
    program,
    typed,
    file,
    pages,
    libraries,
    hosts,
    assets: openAssets,
    settings,
    ...options,
  });
}

/** Analyses the file's scripts once, for all rules. Call it from a listener, not from `create`. Undefined without types. */
export function lintedFiles(context: AnyContext, settings: TensorSettings): readonly LintedFile[] | undefined {
  const pass = passOf(context);
  const { force = false, observes } = pass;
  return (pass.linted ??= scriptsOf(context, settings, force)?.map((script) => ({
    ...script,
    settings,
    analysis: analyseScript(script, settings, { force, observes }),
  })));
}
