import type TS from 'typescript';
import { type Library, ownMember, type Table } from '../contract/library.js';
import type { Page } from '../contract/page.js';
import { append, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { lookUp } from '../syntax/file-index.js';
import type { Project } from './project.js';
import { type LibraryModule, libraryOfSpecifier, mainModule } from './specifiers.js';

/** Which pages load a file, and which libraries it gets from them. */
export class Pages {
  private readonly byFile = new Map<TS.SourceFile, Page[]>();
  private readonly globals = new Map<TS.SourceFile, readonly Library[]>();

  constructor(
    private readonly project: Project,
    readonly all: readonly Page[],
  ) {
    for (const page of all) for (const file of page.files) append(this.byFile, file, page);
  }

  /** A file that no known page loads may still be on one: a bundler or a server may write the tag. */
  of(file: TS.SourceFile): readonly Page[] {
    return this.byFile.get(file) ?? [];
  }

  /** The library that import maps give this name to, if they agree. */
  mappedModule(specifier: string): LibraryModule | undefined {
    const { libraries } = this.project;
    const [first, ...others] = this.all.flatMap((page) => page.libraries.filter((one) => one.specifier === specifier));
    if (!first || others.some(({ id }) => id !== first.id)) return undefined;
    return libraryOfSpecifier(first.url, libraries, {}) ?? mainModule(libraries.find(({ id }) => id === first.id)!);
  }

  libraryOfGlobal(name: string, file: TS.SourceFile): Library | undefined {
    return this.globalLibrariesOf(file).find(({ bundle }) => bundle!.global === name);
  }

  /** The libraries that a file may get through the global that their script tag defines. */
  globalLibrariesOf(file: TS.SourceFile): readonly Library[] {
    return remembered(this.globals, file, () =>
      this.project.libraries.filter((library) => this.isGlobal(library, file)),
    );
  }

  private isGlobal(library: Library, file: TS.SourceFile): boolean {
    const name = library.bundle?.global;
    if (!name || !new RegExp(String.raw`\b${name}\b`).test(file.text)) return false;
    const pages = this.of(file);
    if (pages.some((page) => page.libraries.some(({ global }) => global === name))) return true;
    const declares = (script: TS.SourceFile): boolean =>
      lookUp(indexOf(this.project.ts, script), name, script)?.isAmbient === false;
    const scripts = pages.flatMap((page) => page.scripts.filter(({ type }) => type === 'classic'));
    if (scripts.some((script) => script.file && script.file !== file && declares(script.file))) return false;
    return membersUsed(file.text, name).some((member) => ownMember(mainModule(library).exports as Table, member));
  }
}

/** The names in `tf.name` and in `{ name } = tf`, or in the same with `window.tf`. */
function membersUsed(text: string, name: string): string[] {
  const pattern = new RegExp(String.raw`\b${name}\s*[?!]?\.\s*(\w+)|\{([^{}]*)\}\s*=\s*(?:\w+\.)?${name}\b`, 'g');
  return [...text.matchAll(pattern)].flatMap(([, member, list]) => member ?? list!.match(/\w+/g) ?? []);
}
