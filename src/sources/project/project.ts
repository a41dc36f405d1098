import type TS from 'typescript';
import { isCommonMethod, type Page, vocabularyOf } from '../../analysis/index.js';
import { hasModuleSyntax, isDeclarationFile, markupKindOf } from '../kinds.js';
import type { ScriptTag } from '../markup/markup.js';
import type { Source, Sources } from '../source.js';
import type { Libraries } from './bundles.js';
import { ImportGraph } from './graph.js';
import type { Layout } from './layout.js';
import { PageReader } from './pages.js';
import { type ParsedFiles, ProgramBuilder, type Programs } from './program.js';

/** Code that can be analysed: a file, a component's blocks, or one script of a page. Its offsets are the file's. */
export interface Script extends Programs {
  readonly file: TS.SourceFile;
  /** All those of the program. */
  readonly pages?: readonly Page[];
  /** The tag that holds it, if it is in markup. */
  readonly tag?: ScriptTag;
}

interface Built extends Programs {
  readonly pages: readonly Page[];
}

/** What code calls on a model or session that it is given. */
const MODEL_METHODS = /^(predict|execute|fit|evaluate|trainOn|apply$|run$|compile$|getLayer$)/;

/** Files that are compiled together. Its program holds only the files that are asked for and those joined to them. */
export class Project {
  readonly graph: ImportGraph;
  readonly #builder: ProgramBuilder;
  readonly #roots = new Set<string>();
  readonly #nearLibrary = new Map<string, boolean>();
  #built: Built | undefined;

  constructor(
    readonly layout: Layout,
    private readonly sources: Sources,
    private readonly known: Libraries,
    listing: () => readonly string[],
    parsed: ParsedFiles,
  ) {
    this.graph = new ImportGraph(layout, sources, known, listing);
    this.#builder = new ProgramBuilder(layout, sources, this.graph.resolver, known, parsed);
  }

  /** Decided from text alone: it imports a library, or may get a tensor from a caller or from another script of its page. */
  mayHaveTensors(file: string): boolean {
    const source = this.sources.get(file);
    if (!source) return false;
    if (this.graph.reachesLibrary(file)) return true;
    const mayBeGiven = (!markupKindOf(file) && !hasModuleSyntax(source.text)) || this.#callsTensorMethod(source);
    return mayBeGiven && this.#isNearLibrary(file);
  }

  /** Makes one program do for all these files. */
  include(files: readonly string[]): void {
    const missing = files.filter((file) => !this.#roots.has(file));
    if (missing.length === 0) return;
    for (const file of this.graph.connectedTo(missing)) this.#roots.add(file);
    this.#built = undefined;
  }

  textOf(file: string): string | undefined {
    return this.sources.get(file)?.text;
  }

  /** Has a file hold other text than it does on disk. */
  edit(file: string, text: string): void {
    if (!this.sources.edit(file, text)) return;
    this.graph.refresh();
    this.#nearLibrary.clear();
    this.#built = undefined;
  }

  /** Those of a file's scripts that can be read. */
  scriptsOf(path: string): Script[] {
    this.include([path]);
    const { program, typed, pages } = (this.#built ??= this.#build());
    const parts = markupKindOf(path)
      ? (this.sources.get(path)?.inlineScripts() ?? [])
      : [{ key: path, tag: undefined }];
    return parts.flatMap(({ key, tag }) => {
      const file = program.getSourceFile(key);
      return file ? { program, typed, file, pages, tag } : [];
    });
  }

  #build(): Built {
    const implicit = [...this.layout.included.filter(this.#isAmbient), ...this.graph.importersByUrl()];
    const { program, typed } = this.#builder.build(new Set([...this.#roots, ...implicit]));
    return { program, typed, pages: new PageReader(program, this.sources, this.graph, this.known).read(this.#roots) };
  }

  /** It may declare types or globals that other files use without importing it. */
  readonly #isAmbient = (file: string): boolean => {
    if (isDeclarationFile(file)) return true;
    const source = /\.[cm]?tsx?$/.test(file) ? this.sources.neighbour(file) : undefined;
    return source !== undefined && (!hasModuleSyntax(source.text) || /\bdeclare\s+(global|module)\b/.test(source.text));
  };

  #callsTensorMethod({ text }: Source): boolean {
    const { methods } = vocabularyOf(this.known.libraries);
    for (const [, name = ''] of text.matchAll(/\.\s*(\w+)\s*[(<]/g))
      if (MODEL_METHODS.test(name) || (methods.has(name) && !isCommonMethod(name))) return true;
    return false;
  }

  #isNearLibrary(file: string): boolean {
    if (!this.#nearLibrary.has(file)) {
      const connected = [...this.graph.connectedTo([file])];
      const isNear = connected.some((one) => this.graph.reachesLibrary(one));
      for (const one of connected) this.#nearLibrary.set(one, isNear);
    }
    return this.#nearLibrary.get(file)!;
  }
}
