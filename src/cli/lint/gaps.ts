import type { Settings } from '../../analysis/index.js';
import type { LintedFile } from '../../plugin/linted-file.js';
import type { Project } from '../../sources/project/project.js';
import { displayPath } from '../io.js';
import { describeUnresolved, unresolvedLibraries } from '../project/unresolved.js';
import { countOf } from '../terminal.js';
import { LoadSites } from '../signatures/uses.js';

const MAX_NAMED_FILES = 5;

function describeInterrupted(counts: ReadonlyMap<string, number>): string {
  const total = [...counts.values()].reduce((sum, count) => sum + count);
  const files = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
  const others = files.splice(MAX_NAMED_FILES).length;
  const where = files.join(', ') + (others > 0 ? ` and ${countOf(others, 'more file')}` : '');
  return `The analysis stopped early in ${countOf(total, 'function')} of ${where}; "tensor-lint shapes" says where.`;
}

/** Gathers the reasons why a quiet run may not mean correct code. */
export class Gaps {
  /** The files that import each library whose types are missing. */
  readonly #unresolved = new Map<string, Set<string>>();
  readonly #interrupted = new Map<string, number>();
  readonly #loads = new LoadSites();

  constructor(
    private readonly cwd: string,
    private readonly settings: Settings,
  ) {}

  record(project: Project, file: string, scripts: readonly LintedFile[]): void {
    const name = displayPath(this.cwd, file);
    for (const specifier of scripts.flatMap((script) => unresolvedLibraries(project, script, this.settings)))
      this.#unresolved.set(specifier, (this.#unresolved.get(specifier) ?? new Set<string>()).add(name));
    for (const { analysis } of scripts) this.#loads.record(analysis);
    // A bug of ours has a note of its own.
    const count = scripts.flatMap(({ analysis }) =>
      analysis.interruptions.filter(({ error }) => error === undefined),
    ).length;
    if (count > 0) this.#interrupted.set(name, count);
  }

  get notices(): string[] {
    return [
      ...[...this.#unresolved].map(([specifier, files]) => describeUnresolved(specifier, [...files])),
      ...this.#loads.notices(this.cwd),
      ...(this.#interrupted.size > 0 ? [describeInterrupted(this.#interrupted)] : []),
    ];
  }
}
