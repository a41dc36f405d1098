// Where a run's code loads and calls models, for the summary, the notes and the listing.
import type TS from 'typescript';
import { calleeName, type FileAnalysis, type ModelCandidate, unwrap } from '../../analysis/index.js';
import { libraries } from '../../libraries/index.js';
import { ts } from '../../plugin/typescript.js';
import { displayPath } from '../io.js';
import { countOf } from '../terminal.js';

export interface ModelCoverage {
  /** Calls that run or train a model. */
  readonly modelCalls: number;
  /** Those at which the model's inputs are known. */
  readonly checkedModelCalls: number;
}

const MODEL_CALLS = new Set(libraries.flatMap(({ modelCalls = [] }) => modelCalls));
/** These names are too common to go by alone. */
const EVERYDAY = /^(run|execute|executeAsync|evaluate)$/;
const MODEL_NAME = /model|sess|net\b|graph|[de]ncoder|decoder|detector|classifier/i;
const MAX_NOTES = 10;

/** A call that looks like a model's, although the analysis has lost sight of the model. */
function looksLikeModelCall({ expression }: TS.CallExpression, ownMethods: ReadonlySet<string>): boolean {
  const callee = unwrap(ts, expression);
  const name = calleeName(ts, callee) ?? '';
  if (!MODEL_CALLS.has(name) || !ts.isPropertyAccessExpression(callee)) return false;
  return EVERYDAY.test(name) || ownMethods.has(name) ? MODEL_NAME.test(callee.expression.getText()) : true;
}

export function modelCoverageOf(scripts: readonly { file: TS.SourceFile; analysis: FileAnalysis }[]): ModelCoverage {
  const calls = new Map<TS.Node, boolean>();
  for (const { file, analysis } of scripts.filter(({ analysis: { models } }) => models)) {
    const [candidates, ownMethods] = [[] as TS.CallExpression[], new Set<string>()];
    const pending: TS.Node[] = [file];
    for (const node of pending) {
      if (ts.isCallExpression(node)) candidates.push(node);
      else if (ts.isMethodDeclaration(node)) ownMethods.add(node.name.getText());
      ts.forEachChild(node, (child) => void pending.push(child));
    }
    for (const call of candidates) if (looksLikeModelCall(call, ownMethods)) calls.set(call, false);
    for (const use of analysis.models!.uses())
      if (use.kind === 'call' && use.node.getSourceFile() === file) calls.set(use.node, use.checked);
  }
  return { modelCalls: calls.size, checkedModelCalls: [...calls.values()].filter(Boolean).length };
}

export interface LoadSite {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly candidates: readonly ModelCandidate[];
}

const isUnnamed = ({ name, signature }: ModelCandidate): boolean => !signature && name.includes('*');

/** Gathers the places that load a model. One in a helper gets its paths from the files that call it. */
export class LoadSites {
  readonly #sites = new Map<string, LoadSite>();

  record(analysis: FileAnalysis): void {
    for (const use of analysis.models?.uses() ?? []) {
      if (use.kind !== 'load') continue;
      const source = use.node.getSourceFile();
      const { line, character } = source.getLineAndCharacterOfPosition(use.node.getStart());
      const key = `${source.fileName} ${use.node.end}`;
      const all = [...(this.#sites.get(key)?.candidates ?? []), ...use.candidates];
      const candidates = [...new Map(all.map((one) => [`${one.name} ${one.url}`, one])).values()];
      this.#sites.set(key, { file: source.fileName, line: line + 1, column: character + 1, candidates });
    }
  }

  get all(): LoadSite[] {
    return [...this.#sites.values()]
      .map((site) => {
        const named = site.candidates.filter((candidate) => !isUnnamed(candidate));
        return named.length > 0 ? { ...site, candidates: named } : site;
      })
      .sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));
  }

  /** What to do about each model that was not found. */
  notices(cwd: string): string[] {
    const notes = this.all.flatMap(({ file, line, candidates }) =>
      candidates
        .filter(({ problem }) => problem !== undefined)
        .map((candidate) => `${displayPath(cwd, file)}:${line}: ${describeProblem(candidate)}`),
    );
    if (notes.length <= MAX_NOTES + 1) return notes;
    const more = countOf(notes.length - MAX_NOTES, 'more model');
    return [...notes.slice(0, MAX_NOTES), `${more} were not read; "tensor-lint signatures" lists them.`];
  }
}

export function describeProblem({ name, problem }: ModelCandidate): string {
  return `The model ${name === '*' ? '' : `${name} `}${problem}`;
}
