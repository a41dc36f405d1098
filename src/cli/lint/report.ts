import type { Linter } from 'eslint';
import type { LintedFile } from '../../plugin/linted-file.js';
import { type ModelCoverage, modelCoverageOf } from '../signatures/uses.js';
import { countOf } from '../terminal.js';

export interface Coverage extends ModelCoverage {
  /** Calls of a tensor library. */
  readonly ops: number;
  /** The ops that give a tensor. */
  readonly tensors: number;
  /** The tensors whose every size is a number or has a name. */
  readonly knownShapes: number;
}

/** Lines and columns count from 1, as in a message. */
export interface RelatedLocation {
  readonly filePath: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly message: string;
}

export interface Message extends Linter.LintMessage {
  readonly relatedLocations?: readonly RelatedLocation[];
}

export interface FileReport {
  readonly filePath: string;
  readonly source: string;
  readonly messages: readonly Message[];
  readonly coverage: Coverage;
}

export interface Change {
  readonly filePath: string;
  readonly before: string;
  readonly after: string;
}

export interface Counts {
  readonly errorCount: number;
  readonly fatalErrorCount: number;
  readonly warningCount: number;
  readonly fixableErrorCount: number;
  readonly fixableWarningCount: number;
}

export interface Report {
  readonly files: readonly FileReport[];
  /** What the run could not check, a sentence each. */
  readonly notices: readonly string[];
}

export const isError = (message: Linter.LintMessage): boolean => message.severity === 2;

export function countMessages(files: readonly FileReport[]): Counts {
  const messages = files.flatMap((file) => file.messages);
  const errors = messages.filter(isError);
  const warnings = messages.filter((message) => !isError(message));
  return {
    errorCount: errors.length,
    fatalErrorCount: errors.filter(({ fatal }) => fatal).length,
    warningCount: warnings.length,
    fixableErrorCount: errors.filter(({ fix }) => fix).length,
    fixableWarningCount: warnings.filter(({ fix }) => fix).length,
  };
}

export function coverageOf(scripts: readonly LintedFile[]): Coverage {
  const ops = scripts.flatMap(({ analysis }) => analysis.ops);
  const tensors = ops.flatMap(({ result }) => result ?? []);
  const known = tensors.filter(({ shape, text }) => shape && !text.includes('?'));
  return { ops: ops.length, tensors: tensors.length, knownShapes: known.length, ...modelCoverageOf(scripts) };
}

export function describeCoverage(files: readonly FileReport[]): string {
  const total = (key: keyof Coverage): number => files.reduce((sum, { coverage }) => sum + coverage[key], 0);
  const checked = `Checked ${countOf(files.length, 'file')}`;
  const calls = `${total('checkedModelCalls')} of ${countOf(total('modelCalls'), 'model call')} checked`;
  const end = total('modelCalls') > 0 ? `; ${calls}.` : '.';
  if (total('ops') === 0) return `${checked}: no tensor ops seen${end}`;
  const seen = `${checked}: ${countOf(total('ops'), 'tensor op')} seen`;
  if (total('tensors') === 0) return seen + end;
  return `${seen}, ${Math.floor((100 * total('knownShapes')) / total('tensors'))}% of results with a known shape${end}`;
}
