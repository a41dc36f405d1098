import fs from 'node:fs';
import path from 'node:path';
import { diffLines } from 'diff';
import { type CompilerOptions, Project } from 'ts-morph';
import type TS from 'typescript';
import { analyse, type FileAnalysis, type Settings } from '../../analysis/index.js';
import { applyEdits, type Edit } from '../../edits/edit.js';
import { hosts } from '../../hosts/index.js';
import { libraries } from '../../libraries/index.js';
import { findFiles } from '../project/files.js';
import { groupIntoProjects } from '../project/projects.js';
import { ts } from './morph.js';

/** One project as it is between two edits. */
export class Snapshot {
  readonly program: TS.Program;
  readonly checker: TS.TypeChecker;
  readonly #analyses = new Map<TS.SourceFile, FileAnalysis>();

  constructor(
    private readonly project: Project,
    private readonly files: ReadonlySet<string>,
    private readonly settings: Settings,
  ) {
    this.program = project.getProgram().compilerObject as unknown as TS.Program;
    this.checker = this.program.getTypeChecker();
  }

  /** Whether a file belongs to this project's config, rather than being imported from another's. */
  owns(fileName: string): boolean {
    return this.files.has(fileName);
  }

  hasSyntaxErrors(file: TS.SourceFile): boolean {
    return this.program.getSyntacticDiagnostics(file).length > 0;
  }

  analysisOf(file: TS.SourceFile): FileAnalysis {
    let analysis = this.#analyses.get(file);
    if (!analysis) {
      analysis = analyse({
        ts,
        program: this.program,
        file,
        libraries,
        hosts,
        settings: this.settings,
        force: true,
        observes: true,
      });
      this.#analyses.set(file, analysis);
    }
    return analysis;
  }

  /** Every mention of what `name` declares, through imports and renaming exports. */
  referencesTo(name: TS.Node): TS.Node[] {
    const file = this.project.getSourceFileOrThrow(name.getSourceFile().fileName);
    return this.project
      .getLanguageService()
      .findReferencesAsNodes(file.getDescendantAtPos(name.getStart())!)
      .map((node) => node.compilerNode as unknown as TS.Node);
  }
}

export interface Change {
  readonly file: string;
  readonly before: string;
  readonly after: string;
}

/** The files to annotate and all that may call them, edited in memory. */
export class Workspace {
  readonly #projects: { project: Project; files: ReadonlySet<string> }[];
  readonly #changes = new Map<string, Change>();

  constructor(
    files: readonly string[],
    cwd: string,
    private readonly settings: Settings,
  ) {
    // A caller counts whether or not its file was asked for, and whichever config it belongs to.
    const folders = files.map(path.dirname).filter((folder) => path.relative(cwd, folder).startsWith('..'));
    const sources = findFiles([...new Set([cwd, ...folders, ...files])], cwd, { maxFileSize: Infinity }).files;
    this.#projects = groupIntoProjects(sources, cwd).map((group) => {
      const project = new Project({ compilerOptions: group.options as CompilerOptions });
      for (const name of group.rootNames) project.addSourceFileAtPath(name);
      project.resolveSourceFileDependencies();
      return { project, files: new Set(group.files) };
    });
  }

  snapshots(): Snapshot[] {
    return this.#projects.map(({ project, files }) => new Snapshot(project, files, this.settings));
  }

  edit(file: string, edits: readonly Edit[]): void {
    const before = this.#changes.get(file)?.before ?? fs.readFileSync(file, 'utf8');
    const current = this.#changes.get(file)?.after ?? before;
    // ts-morph drops a byte order mark, so offsets do not count it.
    const mark = current.startsWith('\uFEFF') ? '\uFEFF' : '';
    const text = applyEdits(current.slice(mark.length), edits);
    this.#changes.set(file, { file, before, after: mark + text });
    for (const { project } of this.#projects) {
      if (project.getSourceFile(file)) project.createSourceFile(file, text, { overwrite: true });
    }
  }

  changes(): Change[] {
    return [...this.#changes.keys()].sort().map((file) => this.#changes.get(file)!);
  }

  /** The line on disk that a line of the edited text comes from. Both count from 0. */
  originalLine(file: string, line: number): number {
    const change = this.#changes.get(file);
    if (!change) return line;
    let [original, edited] = [0, 0];
    for (const { added, removed, count } of diffLines(change.before, change.after)) {
      if (!removed && line < edited + count) return added ? Math.max(0, original - 1) : original + line - edited;
      if (!added) original += count;
      if (!removed) edited += count;
    }
    return original;
  }
}
