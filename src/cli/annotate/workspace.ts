import path from 'node:path';
import { diffLines } from 'diff';
import { type CompilerOptions, Project } from 'ts-morph';
import type TS from 'typescript';
import { analyse, type FileAnalysis, inlineScriptName, type Settings, writtenPathOf } from '../../analysis/index.js';
import { openAssets } from '../../assets/index.js';
import { applyEdits, type Edit } from '../../edits/edit.js';
import { hosts } from '../../hosts/index.js';
import { libraries } from '../../libraries/index.js';
import { markupKindOf } from '../../sources/kinds.js';
import { faultIn } from '../../sources/parse.js';
import type { Source } from '../../sources/source.js';
import { Workspace as SourceWorkspace } from '../../sources/workspace.js';
import { findFiles } from '../project/files.js';
import { readForEditing } from '../save.js';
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
        assets: openAssets,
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

/** Offsets do not count a byte order mark. */
const markOf = (text: string): string => (text.startsWith('\uFEFF') ? '\uFEFF' : '');

/** The scripts of pages and components are added as callers, under names that `pathOf` undoes. */
function addScripts(project: Project, source: Source | undefined): void {
  if (!source) return;
  const add = (name: string, text: string): unknown => project.createSourceFile(name, text, { overwrite: true });
  if (!markupKindOf(source.path) && faultIn(source.path, source.text) !== 'too deep') add(source.path, source.text);
  for (const [index, { tag, text, fault }] of source.inlineScripts().entries())
    if (!fault) add(inlineScriptName(source.path, index, tag.language), text);
}

export function pathOf(file: TS.SourceFile): string {
  return path.resolve(writtenPathOf(file));
}

/** The files to annotate and all that may call them, edited in memory. */
export class Workspace {
  readonly #projects: { project: Project; files: ReadonlySet<string> }[];
  readonly #sources: SourceWorkspace;
  readonly #changes = new Map<string, Change>();

  constructor(
    files: readonly string[],
    cwd: string,
    private readonly settings: Settings,
  ) {
    // A caller counts whether or not its file was asked for, and whichever config it belongs to.
    const folders = files.map(path.dirname).filter((folder) => path.relative(cwd, folder).startsWith('..'));
    const sources = findFiles([...new Set([cwd, ...folders, ...files])], cwd, { maxFileSize: Infinity }).files;
    this.#sources = new SourceWorkspace({ cwd, libraries, settings });
    this.#projects = [...this.#sources.projectsOf(sources)].map(({ project: { layout }, files: own }) => {
      const project = new Project({ compilerOptions: layout.options as CompilerOptions });
      for (const name of new Set([...own, ...layout.included])) addScripts(project, this.#sources.sources.get(name));
      project.resolveSourceFileDependencies();
      return { project, files: new Set(own.filter((file) => project.getSourceFile(file))) };
    });
  }

  /** Whether it can be annotated: it is no page or component, and could be read. */
  has(file: string): boolean {
    return this.#projects.some(({ files }) => files.has(file));
  }

  snapshots(): Snapshot[] {
    return this.#projects.map(({ project, files }) => new Snapshot(project, files, this.settings));
  }

  edit(file: string, edits: readonly Edit[]): void {
    const before = this.#changes.get(file)?.before ?? this.#original(file);
    const current = this.#changes.get(file)?.after ?? before;
    const mark = markOf(current);
    const text = applyEdits(current.slice(mark.length), edits);
    this.#changes.set(file, { file, before, after: mark + text });
    for (const { project } of this.#projects) {
      if (project.getSourceFile(file)) project.createSourceFile(file, text, { overwrite: true });
    }
  }

  /** The text that was analysed, which saving compares with the file's. */
  #original(file: string): string {
    return markOf(readForEditing(file)) + this.#sources.sources.get(file)!.text;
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
