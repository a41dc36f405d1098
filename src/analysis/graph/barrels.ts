// Where the names that a file passes on with `export *` come from.
import type TS from 'typescript';
import { remembered } from '../memo.js';
import { installedPackageOf } from './checker.js';
import { exportsOf } from '../syntax/exports.js';
import type { Project } from './project.js';

interface Barrel {
  /** The project's modules that it passes on, however indirectly. */
  readonly modules: readonly TS.SourceFile[];
  /** The specifiers of the others: packages, and CommonJS modules that export one value. */
  readonly others: readonly TS.Expression[];
}

export class Barrels {
  private readonly barrels = new Map<TS.SourceFile, Barrel>();

  constructor(private readonly project: Project) {}

  /** The file that declares or forwards an export by name: this one, or one that it passes on. */
  exporterOf(file: TS.SourceFile, name: string): TS.SourceFile | undefined {
    const exportsName = (module: TS.SourceFile): boolean => exportsOf(module, this.project.ts).named.has(name);
    if (exportsName(file)) return file;
    return name === 'default' ? undefined : this.barrelOf(file).modules.find(exportsName);
  }

  otherSourcesOf(file: TS.SourceFile): readonly TS.Expression[] {
    return this.barrelOf(file).others;
  }

  private barrelOf(file: TS.SourceFile): Barrel {
    return remembered(this.barrels, file, () => {
      const modules = new Set([file]);
      const others: TS.Expression[] = [];
      for (const module of modules) {
        for (const specifier of exportsOf(module, this.project.ts).stars) {
          const source = this.plainModuleOf(specifier);
          if (source) modules.add(source);
          else others.push(specifier);
        }
      }
      return { modules: [...modules].slice(1), others };
    });
  }

  private plainModuleOf(specifier: TS.Expression): TS.SourceFile | undefined {
    const { project } = this;
    if (!project.ts.isStringLiteralLike(specifier) || project.moduleOf(specifier.text)) return undefined;
    const file = project.checker.resolveModule(specifier);
    return file && !installedPackageOf(file) && !exportsOf(file, project.ts).whole ? file : undefined;
  }
}
