import type TS from 'typescript';
import type { Library } from '../contract/library.js';
import { remembered } from '../memo.js';
import { importsOf } from '../syntax/imports.js';
import { installedPackageOf } from './checker.js';
import type { Project } from './project.js';
import { Search } from './search.js';
import { nodeAt } from '../syntax/nodes.js';

/** Which libraries' tensors a file can get hold of: by its imports, however indirectly, or by a global. */
export class Reach {
  private readonly own = new Map<TS.SourceFile, ReadonlySet<Library>>();
  private readonly imported = new Map<TS.SourceFile, readonly TS.SourceFile[]>();
  private readonly searches = new Map<readonly Library[], Search<TS.SourceFile>>();

  constructor(private readonly project: Project) {}

  includes(file: TS.SourceFile, wanted: readonly Library[] = this.project.libraries): boolean {
    return remembered(this.searches, wanted, this.searchFor).reaches(file);
  }

  hasTensorMethod(file: TS.SourceFile, name: string): boolean {
    const libraries = this.project.vocabulary.methods.get(name);
    return libraries !== undefined && this.includes(file, libraries);
  }

  hasModelCall(file: TS.SourceFile, name: string): boolean {
    const libraries = this.project.vocabulary.modelCalls.get(name);
    return libraries !== undefined && this.includes(file, libraries);
  }

  /** Whether using this member is a mistake on some tensor that the file can get hold of. */
  mayLack(file: TS.SourceFile, name: string): boolean {
    const libraries = this.project.vocabulary.lacking.get(name);
    return libraries !== undefined && this.includes(file, libraries);
  }

  private readonly searchFor = (wanted: readonly Library[]): Search<TS.SourceFile> =>
    new Search((file) => {
      const own = remembered(this.own, file, this.findOwnLibraries);
      return wanted.some((library) => own.has(library)) ? 'goal' : remembered(this.imported, file, this.findImported);
    });

  private readonly findImported = (file: TS.SourceFile): TS.SourceFile[] => {
    const { project } = this;
    const specifiers = installedPackageOf(file) ? [] : importsOf(file, project.ts).specifiers;
    const siblings = project.globals.siblingsOf(file).filter((other) => project.globals.isClassicScript(other));
    return specifiers
      .map((specifier) => (project.moduleOf(specifier.text) ? undefined : project.checker.resolveModule(specifier)))
      .filter((target) => target !== undefined)
      .concat(siblings);
  };

  private readonly findOwnLibraries = (file: TS.SourceFile): Set<Library> => {
    const { project } = this;
    const { ts, vocabulary, settings } = project;
    const libraries = new Set<Library>();
    const installed = installedPackageOf(file);
    for (const name of installed ? [installed.packageName] : importsOf(file, ts).names) {
      const module = project.moduleOf(name);
      if (module) libraries.add(module.library);
    }
    if (installed) return libraries;
    for (const name of Object.keys(settings.globals ?? {}))
      if (file.text.includes(name)) libraries.add(project.globalOf(name)!);
    for (const library of project.pages.globalLibrariesOf(file)) libraries.add(library);
    for (const { 1: name, index } of file.text.matchAll(vocabulary.namespaceUse)) {
      const library = vocabulary.namespaces.get(name!)!;
      // Comments often speak of libraries that the code does not use.
      if (!libraries.has(library) && nodeAt(ts, file, index).getStart(file) === index) libraries.add(library);
    }
    return libraries;
  };
}
