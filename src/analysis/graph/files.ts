import type TS from 'typescript';
import { type Assets, type FileReference, type ModelFacts, type ModelUse, PATH } from '../contract/assets.js';
import { remembered } from '../memo.js';
import type { Project } from './project.js';

const NO_ASSETS: Assets = {
  models: () => [{ name: 'The model', problem: 'was not looked for.' }],
  text: () => undefined,
  json: () => undefined,
  rows: () => undefined,
  hasChanged: () => false,
};

/** The model and data files of a project, and where its code was seen to use models. */
export class Files {
  private readonly uses = new Map<TS.SourceFile, Map<TS.Node, ModelUse>>();

  constructor(
    private readonly project: Project,
    readonly assets: Assets = NO_ASSETS,
  ) {}

  reference(paths: readonly string[], access: FileReference['access'], from: TS.SourceFile): FileReference {
    const pages = this.project.pages.of(from).filter(({ kind }) => kind === 'html');
    const whole = paths.filter((path) => !path.includes(PATH.missing));
    return {
      paths: whole.length > 0 ? whole : [PATH.unknown],
      access,
      from: from.fileName,
      pages: pages.map(({ path }) => path),
    };
  }

  /** Notes what the analysis of `file` came upon. A place that runs with several models has them all. */
  note(file: TS.SourceFile, use: ModelUse): void {
    const uses = remembered(this.uses, file, () => new Map<TS.Node, ModelUse>());
    const known = uses.get(use.node);
    if (use.kind === 'load' && known?.kind === 'load') {
      const all = [...known.candidates, ...use.candidates].map((one) => [`${one.name} ${one.url}`, one] as const);
      uses.set(use.node, { ...use, candidates: [...new Map(all).values()] });
    } else if (known?.kind !== 'call' || !known.checked) uses.set(use.node, use);
  }

  /** @param analyseAll Runs the functions of the file that have not been run yet. */
  factsOf(file: TS.SourceFile, analyseAll: () => unknown): ModelFacts {
    return {
      uses: () => (analyseAll(), [...(this.uses.get(file)?.values() ?? [])]),
      areStale: () => this.assets.hasChanged(),
    };
  }
}
