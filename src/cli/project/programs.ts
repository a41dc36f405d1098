import path from 'node:path';
import type TS from 'typescript';
import { ts } from '../../plugin/typescript.js';
import { UsageError } from '../usage-error.js';
import type { Project } from './projects.js';

/** Reads a referenced project from its sources, as an editor does, so that it need not be built. */
type Host = TS.CompilerHost & Pick<TS.WatchCompilerHost<TS.BuilderProgram>, 'useSourceOfProjectReferenceRedirect'>;

type ParseOptions = TS.ScriptTarget | TS.CreateSourceFileOptions;

/** Parsed files by name and module format. */
type ParsedFiles = Map<string, TS.SourceFile | undefined>;

/** The declarations of TypeScript and of libraries are most of each program, so all projects share them. */
const dependencies: ParsedFiles = new Map();

/** Keeps a project's program in step with the text being linted, which fixes change before it is saved. */
export class LiveProgram {
  readonly #edits = new Map<string, string>();
  readonly #sources: ParsedFiles = new Map();
  readonly #host: Host;
  #current: TS.Program;

  constructor(private readonly project: Project) {
    this.#host = {
      ...ts.createCompilerHost(project.options, true),
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      useSourceOfProjectReferenceRedirect: () => true,
      getSourceFile: (fileName, options) => this.#sourceFile(fileName, options),
    };
    this.#current = this.#create(undefined);
  }

  get current(): TS.Program {
    return this.#current;
  }

  /** The program in which `file` holds `text`. */
  withText(file: string, text: string): TS.Program {
    if (this.#current.getSourceFile(file)?.text !== text) {
      this.#edits.set(file, text);
      this.#current = this.#create(this.#current);
    }
    return this.#current;
  }

  #create(oldProgram: TS.Program | undefined): TS.Program {
    const { rootNames, options, references } = this.project;
    return ts.createProgram({ rootNames, options, projectReferences: references, host: this.#host, oldProgram });
  }

  #sourceFile(fileName: string, options: ParseOptions): TS.SourceFile | undefined {
    const edit = this.#edits.get(path.resolve(fileName));
    const cache = fileName.includes('/node_modules/') ? dependencies : this.#sources;
    const key = `${typeof options === 'object' ? options.impliedNodeFormat : ''} ${fileName}`;
    if (!cache.has(key) || (edit !== undefined && cache.get(key)?.text !== edit)) {
      const text = edit ?? ts.sys.readFile(fileName);
      cache.set(key, text === undefined ? undefined : parse(fileName, text, options));
    }
    return cache.get(key);
  }
}

function parse(fileName: string, text: string, options: ParseOptions): TS.SourceFile {
  try {
    return ts.createSourceFile(fileName, text, options, true);
  } catch (error) {
    throw error instanceof RangeError
      ? new UsageError(`${fileName} is nested too deeply for TypeScript to read`)
      : error;
  }
}
