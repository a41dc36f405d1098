import satisfies from 'semver/functions/satisfies.js';
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type TS from 'typescript';
import type { Deployment } from '../contract/deployment.js';
import type { Library } from '../contract/library.js';
import type { PageLibrary } from '../contract/page.js';
import { memoised, once, remembered } from '../memo.js';
import { installedPackageOf } from './checker.js';
import type { Manifests } from './manifests.js';
import type { Project } from './project.js';

/** A package that a specifier or URL names, with the version in it: `npm:a@1`, `https://unpkg.com/a@1.2.3/a.js`. */
interface Request {
  readonly packageName: string;
  readonly range: string | undefined;
}

const REQUEST = /^(?:npm:|(?:https?:)?\/\/[^/]+\/(?:npm\/)?)?((?:@[^/]+\/)?[^/@?]+)(?:@([^/?]+))?/;

function requestOf(specifier: string): Request {
  const [, packageName = '', version] = REQUEST.exec(specifier) ?? [];
  return { packageName, range: version && validRange(version) ? version : undefined };
}

const importedBy = memoised((file: TS.SourceFile, ts: typeof TS): Request[] =>
  ts.preProcessFile(file.text, true, true).importedFiles.map(({ fileName }) => requestOf(fileName)),
);

function union(ranges: readonly (string | undefined)[]): string | undefined {
  return [...new Set(ranges.filter(Boolean))].join(' || ') || undefined;
}

class Deployments {
  private readonly manifests: Manifests;
  private readonly byFile = new Map<TS.SourceFile, Map<Library, Deployment>>();
  private readonly requests = new Map<string, Request[]>();

  constructor(private readonly project: Project) {
    this.manifests = project.manifests;
  }

  of(library: Library, file: TS.SourceFile): Deployment {
    const byLibrary = remembered(this.byFile, file, () => new Map<Library, Deployment>());
    return remembered(byLibrary, library, () => {
      const version = once(() => ({ range: this.rangeOf(library, file) }));
      const [precedes, uses] = [new Map<string, boolean>(), new Map<string, boolean>()];
      return {
        get range() {
          return version().range;
        },
        mayPrecede: (release) =>
          remembered(precedes, release, () => {
            const { range } = version();
            return range !== undefined && intersects(range, `<${release}`);
          }),
        uses: (name) => remembered(uses, name, () => this.isUsed(name, file)),
      };
    });
  }

  /** The program may lack the file that imports it, so being a dependency counts too. */
  private isUsed(name: string, file: TS.SourceFile): boolean {
    const isDependency = this.manifests.above(file.fileName)[0]?.dependencies.has(name) ?? false;
    const isLoaded = this.loadedByPages(file).some(({ url }) => requestOf(url).packageName === name);
    return isDependency || isLoaded || this.requestsNear(name, file).length > 0;
  }

  private rangeOf({ id, modules }: Library, file: TS.SourceFile): string | undefined {
    const packages = Object.keys(modules);
    const own = packages.flatMap((name) => this.requestsIn(name, file));
    // A URL's version is what runs, whatever is installed for its types.
    const pinned = union(own.map(({ range }) => range));
    if (pinned) return pinned;
    const loaded = this.loadedByPages(file).filter((library) => library.id === id);
    if (loaded.length > 0) return union(loaded.map(({ range }) => range));
    const imported = own.map(({ packageName }) => packageName);
    const declared = (names: readonly string[]): string | undefined =>
      union(names.map((name) => this.declaredRange(name, file)));
    return (
      declared(imported) ??
      declared(packages) ??
      union(packages.flatMap((name) => this.requestsNear(name, file)).map(({ range }) => range)) ??
      union(imported.map((name) => this.manifests.installed(name, file.fileName)?.version))
    );
  }

  private loadedByPages(file: TS.SourceFile): PageLibrary[] {
    return this.project.pages.of(file).flatMap(({ libraries }) => libraries);
  }

  private askedFor(name: string, { fileName }: TS.SourceFile): string | undefined {
    return this.manifests
      .above(fileName)
      .find(({ dependencies }) => dependencies.has(name))
      ?.dependencies.get(name);
  }

  /** The installed version if it is one that the project asks for, or else the range that it asks for. */
  private declaredRange(name: string, file: TS.SourceFile): string | undefined {
    const asked = this.askedFor(name, file);
    if (asked === undefined) return undefined;
    const range = validRange(asked.startsWith('npm:') ? (requestOf(asked).range ?? '*') : asked);
    const installed = this.manifests.installed(name, file.fileName)?.version;
    const fits =
      installed && validRange(installed) && (!range || satisfies(installed, range, { includePrerelease: true }));
    return fits ? installed : (range ?? undefined);
  }

  private requestsIn(name: string, file: TS.SourceFile): Request[] {
    const requests = file.text.includes(name) ? importedBy(file, this.project.ts) : [];
    return requests.filter(({ packageName }) => packageName === name);
  }

  /** Those of all the files that share the nearest `package.json` with `file`. */
  private requestsNear(name: string, file: TS.SourceFile): Request[] {
    const homeOf = ({ fileName }: TS.SourceFile): string | undefined => this.manifests.above(fileName)[0]?.folder;
    const home = homeOf(file);
    return remembered(this.requests, `${name} ${home}`, () =>
      this.project.program
        .getSourceFiles()
        .filter((other) => !other.isDeclarationFile && !installedPackageOf(other))
        .filter((other) => other.text.includes(name) && homeOf(other) === home)
        .flatMap((other) => this.requestsIn(name, other)),
    );
  }
}

const deploymentsOf = memoised((project: Project) => new Deployments(project));

export function deploymentOf(project: Project, library: Library, file: TS.SourceFile): Deployment {
  return deploymentsOf(project).of(library, file);
}
