// Who uses a file's exports.
import type TS from 'typescript';
import { once, remembered } from '../memo.js';
import { indexOf, referencesOf } from '../syntax/binder.js';
import { exportsOf } from '../syntax/exports.js';
import { importsOf } from '../syntax/imports.js';
import { calleeName, outermost } from '../syntax/nodes.js';
import { installedPackageOf } from './checker.js';
import type { Project } from './project.js';

/** An expression that gives an object, of which the member `key` is meant. */
export interface Holder {
  readonly node: TS.Node;
  readonly key: string;
}

export interface ExportUses {
  readonly uses: TS.Node[];
  readonly holders: Holder[];
  /** The names that it is imported under. */
  readonly names: TS.Identifier[];
}

/** What a specifier must end in to name a file by its path: the file's name, or for an index its folder's. */
function stemOf(path: string): string {
  return /([^/]*?)(\/index)?(\.[^/]*)?\/?$/.exec(path)![1]!;
}

export class Importers {
  private readonly specifiers = new Map<TS.SourceFile, readonly TS.StringLiteralLike[]>();
  private readonly mocking = new Map<TS.SourceFile, boolean>();
  private readonly dependants = new Map<TS.SourceFile, readonly TS.SourceFile[]>();
  private readonly dependantSets = new Map<TS.SourceFile, ReadonlySet<TS.SourceFile>>();
  private readonly filesByName = new Map<string, readonly TS.SourceFile[]>();

  constructor(private readonly project: Project) {}

  /** The project's own source files. */
  readonly files = once(() =>
    this.project.program.getSourceFiles().filter((file) => !file.isDeclarationFile && !installedPackageOf(file)),
  );

  /** Resolving is slow, so the specifiers are first sorted by the name of the file that they can mean. */
  private readonly byStem = once(() => {
    const lists = new Map<string, TS.StringLiteralLike[]>();
    for (const specifier of this.files().flatMap((file) => importsOf(file, this.project.ts).specifiers)) {
      const { text } = specifier;
      const isPath = text.startsWith('.') && !/(^|\/)\.\.?(\/index(\.\w+)?|\/)?$/.test(text);
      if (!this.project.moduleOf(text)) remembered(lists, isPath ? stemOf(text) : '', () => []).push(specifier);
    }
    return lists;
  });

  private specifiersOf(file: TS.SourceFile): readonly TS.StringLiteralLike[] {
    return remembered(this.specifiers, file, () =>
      [...new Set([stemOf(file.fileName), ''])]
        .flatMap((stem) => this.byStem().get(stem) ?? [])
        .filter((specifier) => this.project.checker.resolveModule(specifier) === file),
    );
  }

  /** The files that import it themselves. */
  importersOf(file: TS.SourceFile): TS.SourceFile[] {
    return [...new Set(this.specifiersOf(file).map((specifier) => specifier.getSourceFile()))];
  }

  /** Whether a file replaces modules, as tests do, so that what it imports may be something else. */
  mocksModules(file: TS.SourceFile): boolean {
    const { ts, hosts } = this.project;
    const isMock = (name: string): boolean => {
      const [owner, method] = name.split('.') as [string, string];
      return (
        indexOf(ts, file)
          .accesses.get(method)
          ?.some(({ expression }) => calleeName(ts, expression) === owner) === true
      );
    };
    return remembered(this.mocking, file, () => hosts.mocks.some(isMock));
  }

  /** A file, and those that import it however indirectly or share its globals. */
  dependantsOf(file: TS.SourceFile): readonly TS.SourceFile[] {
    return remembered(this.dependants, file, () => {
      const found = new Set([file, ...this.project.globals.siblingsOf(file)]);
      for (const each of found) for (const specifier of this.specifiersOf(each)) found.add(specifier.getSourceFile());
      return [...found];
    });
  }

  /** Those of a file's dependants that have a name in their text. */
  dependantsWith(file: TS.SourceFile, name: string): TS.SourceFile[] {
    const dependants = remembered(this.dependantSets, file, () => new Set(this.dependantsOf(file)));
    const files = remembered(this.filesByName, name, () => this.files().filter(({ text }) => text.includes(name)));
    return files.filter((other) => dependants.has(other));
  }

  /** Without a name, it is about what a CommonJS module exports as a whole. */
  usesOfExport(file: TS.SourceFile, name: string | undefined): ExportUses {
    const found: ExportUses = { uses: [], holders: [], names: [] };
    this.collect(file, name, found, new Set());
    return found;
  }

  private collect(file: TS.SourceFile, name: string | undefined, found: ExportUses, seen: Set<string>): void {
    const { ts } = this.project;
    if (seen.size === seen.add(`${file.fileName} ${name}`).size) return;
    const addModule = (nodes: readonly TS.Node[]): void => {
      if (name === undefined) found.uses.push(...nodes);
      else found.holders.push(...nodes.map((node) => ({ node, key: name })));
    };
    const addName = (local: TS.Identifier | undefined): void => {
      found.uses.push(...referencesOf(ts, local));
      if (local) found.names.push(local);
    };
    for (const { parent } of this.specifiersOf(file)) {
      if (ts.isImportDeclaration(parent)) {
        const { name: main, namedBindings } = parent.importClause ?? {};
        if (name === 'default') addName(main);
        else if (!exportsOf(file, ts).named.has('default')) addModule(referencesOf(ts, main));
        if (namedBindings && ts.isNamespaceImport(namedBindings)) addModule(referencesOf(ts, namedBindings.name));
        for (const element of namedBindings && ts.isNamedImports(namedBindings) ? namedBindings.elements : []) {
          const imported = (element.propertyName ?? element.name).text;
          if (imported === name) addName(element.name);
        }
      } else if (ts.isExportDeclaration(parent)) {
        for (const onward of this.forwardedNames(parent, name))
          this.collect(parent.getSourceFile(), onward, found, seen);
        const { exportClause: clause } = parent;
        if (clause && ts.isNamespaceExport(clause))
          addModule(this.usesOfExport(parent.getSourceFile(), clause.name.text).uses);
      } else {
        const { parent: user } = outermost(ts, parent);
        const isNamed =
          ts.isImportEqualsDeclaration(user) || (ts.isVariableDeclaration(user) && ts.isIdentifier(user.name));
        addModule(isNamed ? referencesOf(ts, user.name) : [parent]);
      }
    }
  }

  private forwardedNames(
    { exportClause: clause }: TS.ExportDeclaration,
    name: string | undefined,
  ): (string | undefined)[] {
    if (!clause) return name === 'default' ? [] : [name];
    const elements = this.project.ts.isNamedExports(clause) ? clause.elements : [];
    return elements
      .filter((one) => (one.propertyName ?? one.name).text === (name ?? 'default'))
      .map((one) => one.name.text);
  }

  /** The names that import a member of what a CommonJS module exports as a whole, each with that member. */
  namedImportsOf(file: TS.SourceFile): Holder[] {
    const { ts } = this.project;
    return this.specifiersOf(file).flatMap(({ parent }) => {
      const names = ts.isImportDeclaration(parent) ? parent.importClause?.namedBindings : undefined;
      return (names && ts.isNamedImports(names) ? [...names.elements] : []).flatMap(({ name, propertyName = name }) =>
        referencesOf(ts, name).map((node) => ({ node, key: propertyName.text })),
      );
    });
  }
}
