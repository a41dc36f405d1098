import { once, remembered } from '../analysis/index.js';
import { listSources } from './listing.js';
import type { Libraries } from './project/bundles.js';
import { Configs } from './project/configs.js';
import { type Layout, Layouts } from './project/layout.js';
import type { ParsedFiles } from './project/program.js';
import { Project, type Script } from './project/project.js';
import { type Notice, Sources } from './source.js';

export interface WorkspaceOptions extends Libraries {
  readonly cwd: string;
  /** Syntax trees to reuse from an earlier workspace. */
  readonly parsed?: ParsedFiles;
}

/** The files that one run sees, and the projects that they belong to. Paths are absolute. */
export class Workspace {
  readonly sources = new Sources();
  /** What could not be read of configs. */
  readonly notices: Notice[] = [];
  readonly #layouts: Layouts;
  readonly #parsed: ParsedFiles;
  readonly #listings = new Map<string, () => readonly string[]>();
  readonly #kept = new Map<Layout, Project>();

  constructor(private readonly options: WorkspaceOptions) {
    this.#layouts = new Layouts(new Configs((notice) => this.notices.push(notice)), options.cwd);
    this.#parsed = options.parsed ?? (new Map() as ParsedFiles);
  }

  /** A project at a time, so that a monorepo's programs are not all in memory at once. */
  *projectsOf(files: readonly string[]): Generator<{ project: Project; files: readonly string[] }> {
    const groups = new Map<Layout, string[]>();
    for (const file of files) remembered(groups, this.#layouts.of(file), () => []).push(file);
    for (const [layout, group] of groups) yield { project: this.#open(layout), files: group };
  }

  /** For files that come one by one. The project lasts as long as the workspace. */
  projectOf(file: string): Project {
    return remembered(this.#kept, this.#layouts.of(file), (layout) => this.#open(layout));
  }

  *scriptsWithTensors(files: readonly string[]): Generator<Script> {
    for (const { project, files: group } of this.projectsOf(files)) {
      const relevant = group.filter((file) => project.mayHaveTensors(file));
      project.include(relevant);
      for (const file of relevant) yield* project.scriptsOf(file);
    }
  }

  #open(layout: Layout): Project {
    const { cwd } = this.options;
    const listing = remembered(this.#listings, layout.folder, (folder) => once(() => listSources(folder, cwd).files));
    return new Project(layout, this.sources, this.options, listing, this.#parsed);
  }
}
