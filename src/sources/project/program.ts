import path from 'node:path';
import type TS from 'typescript';
import { libraryOfSpecifier, once, remembered } from '../../analysis/index.js';
import { isDeclarationFile, isDependency, markupKindOf } from '../kinds.js';
import { parse } from '../parse.js';
import type { InlineScript, Sources } from '../source.js';
import { ts } from '../typescript.js';
import type { Libraries } from './bundles.js';
import { parseConfig } from './configs.js';
import type { Layout } from './layout.js';
import type { Resolver } from './resolver.js';

/** Reads a referenced project from its sources, as an editor does, so that it need not be built. */
type Host = TS.CompilerHost & Pick<TS.WatchCompilerHost<TS.BuilderProgram>, 'useSourceOfProjectReferenceRedirect'>;

type ParseOptions = TS.ScriptTarget | TS.CreateSourceFileOptions;

/** The files of the latest program, for the next to reuse: in a monorepo, many packages import the same ones. */
export type ParsedFiles = Map<string, TS.SourceFile | undefined>;

/** The declarations of TypeScript and of libraries are most of each program, so all projects share them. */
const dependencies: ParsedFiles = new Map();

const keyOf = (fileName: string, options: ParseOptions): string =>
  `${typeof options === 'object' ? options.impliedNodeFormat : ''} ${fileName}`;

function readDeclarations(fileName: string, options: ParseOptions): TS.SourceFile | undefined {
  return remembered(dependencies, keyOf(fileName, options), () => {
    const text = ts.sys.readFile(fileName);
    return text === undefined ? undefined : ts.createSourceFile(fileName, text, options);
  });
}

const isDependencyDeclaration = (fileName: string): boolean => isDependency(fileName) && isDeclarationFile(fileName);

/** Reading declarations takes longer than all else in a small run, and much code is checked without asking for a type. */
export interface Programs {
  /** The project's own code. In it, a dependency may be an empty module, and no type can be trusted. */
  readonly program: TS.Program;
  /** The same syntax trees, with all declarations. */
  readonly typed: () => TS.Program;
}

/** Builds a project's programs, in which a page or component is its scripts. */
export class ProgramBuilder {
  readonly #host: Host;
  /** Stands for the options that change how a file is parsed and bound. */
  readonly #dialect: string;
  /** A page's scripts by their keys. Each is a file of its own, under the page's name. */
  readonly #inline = new Map<string, { page: string; script: InlineScript }>();

  constructor(
    private readonly layout: Layout,
    private readonly sources: Sources,
    resolver: Resolver,
    { libraries, settings }: Libraries,
    private readonly parsed: ParsedFiles,
  ) {
    this.#dialect = ts.createDocumentRegistry().getKeyForCompilationSettings(layout.options);
    this.#host = {
      ...ts.createCompilerHost(layout.options, true),
      ...sources.disk,
      getModuleResolutionCache: () => resolver.cacheFor(this.#host, layout.options),
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      useSourceOfProjectReferenceRedirect: () => true,
      getParsedCommandLine: (configPath) => parseConfig(configPath).parsed,
      resolveModuleNameLiterals: (literals, from, redirect, options, file) =>
        literals.map((literal) => {
          const format = ts.getModeForUsageLocation(file, literal, redirect?.commandLine.options ?? options);
          const resolvedModule = resolver.module(literal.text, from, { host: this.#host, options, redirect, format });
          // A vendored library is large, and its JavaScript says nothing that the analysis needs.
          const isVendored =
            resolvedModule?.extension.endsWith('js') &&
            libraryOfSpecifier(literal.text, libraries, settings) &&
            /^[./]/.test(literal.text);
          return { resolvedModule: isVendored ? undefined : resolvedModule };
        }),
    };
  }

  build(files: Iterable<string>): Programs {
    const rootNames = [...files].sort().flatMap((page) => {
      if (markupKindOf(page) !== 'html') return page;
      const scripts = this.sources.get(page)?.inlineScripts() ?? [];
      for (const script of scripts) this.#inline.set(script.key, { page, script });
      return scripts.map(({ key }) => key);
    });
    // Both programs hold the same trees, even if a file is edited between their making.
    const own: ParsedFiles = new Map();
    const create = (overrides: TS.CompilerOptions, declarations: typeof readDeclarations): TS.Program => {
      // TypeScript patches the host to follow references, and the resolver must see that, so it cannot be copied.
      this.#host.getSourceFile = (fileName, options) =>
        isDependencyDeclaration(fileName)
          ? declarations(fileName, options)
          : remembered(own, fileName, () => this.#sourceFile(fileName, options));
      const { options, references: projectReferences } = this.layout;
      const program = ts.createProgram({
        rootNames,
        options: { ...options, ...overrides },
        projectReferences,
        host: this.#host,
      });
      // A program names each file by its key, but messages must name the page.
      for (const file of program.getSourceFiles())
        file.fileName = this.#inline.get(path.resolve(file.fileName))?.page.replaceAll(path.sep, '/') ?? file.fileName;
      return program;
    };
    const program = create({ noLib: true, types: [] }, (name, options) =>
      ts.createSourceFile(name, 'export {}', options),
    );
    const used = new Set(own.values());
    for (const [key, file] of this.parsed) if (!used.has(file)) this.parsed.delete(key);
    return { program, typed: once(() => create({}, readDeclarations)) };
  }

  #sourceFile(fileName: string, options: ParseOptions): TS.SourceFile | undefined {
    const file = path.resolve(fileName);
    const inline = this.#inline.get(file);
    const source = this.sources.get(inline?.page ?? file);
    const script = inline?.script ?? source?.inlineScripts()[0];
    if (!source || script?.fault || (!script && markupKindOf(file))) return undefined;
    const { text } = script ?? source;
    const ownKey = `${this.#dialect} ${keyOf(fileName, options)}`;
    if (this.parsed.get(ownKey)?.text !== text) {
      const isIsolated = script !== undefined || /\.jsx?$/i.test(fileName);
      this.parsed.set(ownKey, parse(fileName, text, isIsolated ? asModule(options) : options, script?.tag.language));
    }
    return this.parsed.get(ownKey);
  }
}

/** Scripts share names only through their pages, so the checker must not join them. And `await` may stand at the top. */
function asModule(options: ParseOptions): TS.CreateSourceFileOptions {
  const given = typeof options === 'object' ? options : { languageVersion: options };
  return {
    ...given,
    setExternalModuleIndicator(file: TS.SourceFile & { externalModuleIndicator?: unknown }) {
      given.setExternalModuleIndicator?.(file);
      file.externalModuleIndicator ||= true;
    },
  };
}
