import type TS from 'typescript';
import type { Library } from '../contract/library.js';
import type { AnalysisInput, Settings } from '../contract/result.js';
import { memoised, remembered } from '../memo.js';
import { Barrels } from './barrels.js';
import { Checker } from './checker.js';
import { withFastMembers } from '../syntax/fast-api.js';
import { type HostTables, hostTablesOf } from './hosts.js';
import { Origins } from './origins.js';
import { Pages } from './pages.js';
import { Reach } from './reach.js';
import { Callees } from './callees.js';
import { Classes } from './classes.js';
import { Flows } from './flows.js';
import { Globals } from './globals.js';
import { Importers } from './importers.js';
import { Manifests } from './manifests.js';
import { Places } from './places.js';
import { Relevance } from './relevance.js';
import { type LibraryModule, libraryOfSpecifier } from './specifiers.js';
import { type Vocabulary, vocabularyOf } from './vocabulary.js';
import { Files } from './files.js';

/** What the files of one program share. It holds only facts of their text, which no order of asking can change. */
export class Project {
  readonly ts: typeof TS;
  readonly program: TS.Program;
  readonly libraries: readonly Library[];
  readonly hosts: HostTables;
  readonly settings: Settings;
  readonly vocabulary: Vocabulary;
  readonly checker: Checker;
  readonly pages: Pages;
  readonly files: Files;
  readonly manifests: Manifests;
  readonly reach: Reach = new Reach(this);
  readonly barrels: Barrels = new Barrels(this);
  readonly origins: Origins = new Origins(this);
  readonly importers: Importers = new Importers(this);
  readonly globals: Globals = new Globals(this);
  readonly classes: Classes = new Classes(this);
  readonly callees: Callees = new Callees(this);
  readonly flows: Flows = new Flows(this);
  readonly places: Places = new Places(this);
  readonly relevance: Relevance = new Relevance(this);
  private readonly modules = new Map<string, LibraryModule | undefined>();
  private readonly configured: ReadonlyMap<string, Library | undefined>;

  constructor({ ts, program, typed, libraries, hosts, settings, assets, pages = [] }: AnalysisInput) {
    this.ts = withFastMembers(ts);
    this.program = program;
    this.libraries = libraries;
    this.hosts = hostTablesOf(hosts);
    this.settings = settings;
    this.vocabulary = vocabularyOf(libraries);
    this.checker = new Checker(this.ts, program, typed);
    this.pages = new Pages(this, pages);
    this.manifests = new Manifests(this.ts);
    this.files = new Files(this, assets?.());
    this.configured = new Map(
      Object.entries(settings.globals ?? {}).map(([name, id]) => [name, libraries.find((one) => one.id === id)]),
    );
  }

  moduleOf(specifier: string): LibraryModule | undefined {
    return remembered(
      this.modules,
      specifier,
      () => libraryOfSpecifier(specifier, this.libraries, this.settings) ?? this.pages.mappedModule(specifier),
    );
  }

  /** The library that a global stands for: by the user's settings, or as `file` is loaded or written. */
  globalOf(name: string, file?: TS.SourceFile): Library | undefined {
    return this.configured.get(name) ?? (file && this.pages.libraryOfGlobal(name, file));
  }
}

const projectsBySettings = memoised((_program: TS.Program) => new Map<string, Project>());

export function projectOf(input: AnalysisInput): Project {
  const key = JSON.stringify([input.settings.modules, input.settings.globals, input.settings.models]);
  const projects = projectsBySettings(input.program);
  const known = projects.get(key);
  // An editor keeps its program when only a model file changes.
  if (known && (input.force || known.reach.includes(input.file)) && known.files.assets.hasChanged())
    projects.delete(key);
  return remembered(projects, key, () => new Project(input));
}
