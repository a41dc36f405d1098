import type TS from 'typescript';
import { remembered } from '../memo.js';

const DEPENDENCY_FIELDS = ['peerDependencies', 'optionalDependencies', 'devDependencies', 'dependencies'];

/** A `package.json`. */
export interface Manifest {
  readonly folder: string;
  readonly version: string | undefined;
  /** What it asks for, by package: a range, an alias, a tag or a path. */
  readonly dependencies: ReadonlyMap<string, string>;
}

function foldersAbove(path: string): string[] {
  const parts = path.split('/');
  return parts.slice(1).map((_, up) => parts.slice(0, -1 - up).join('/'));
}

/** Reads each `package.json` once. One that cannot be parsed counts for as much as can be read of it. */
export class Manifests {
  private readonly byFolder = new Map<string, Manifest | undefined>();

  constructor(private readonly ts: typeof TS) {}

  /** Those of the folders around a file, the nearest first. */
  above(fileName: string): Manifest[] {
    return foldersAbove(fileName).flatMap((folder) => this.in(folder) ?? []);
  }

  /** That of the package which an import in the file would load. */
  installed(packageName: string, fileName: string): Manifest | undefined {
    for (const folder of foldersAbove(fileName)) {
      const manifest = this.in(`${folder}/node_modules/${packageName}`);
      if (manifest) return manifest;
    }
    return undefined;
  }

  private in(folder: string): Manifest | undefined {
    return remembered(this.byFolder, folder, () => {
      const path = `${folder}/package.json`;
      const text = this.ts.sys.readFile(path);
      if (text === undefined) return undefined;
      const fields = (this.ts.parseConfigFileTextToJson(path, text).config ?? {}) as Record<string, unknown>;
      const entries = DEPENDENCY_FIELDS.flatMap((field) => Object.entries(fields[field] ?? {}));
      return {
        folder,
        version: typeof fields.version === 'string' ? fields.version : undefined,
        dependencies: new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string')),
      };
    });
  }
}
