// Names that files share without importing them: those of a page's classic scripts, and members of `window`.
import type TS from 'typescript';
import { memoised, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type Binding, type FileIndex, lookUp } from '../syntax/file-index.js';
import { exportsOf } from '../syntax/exports.js';
import { importsOf } from '../syntax/imports.js';
import { type Access, isAccess, isWriteTarget, outermost, unwrap } from '../syntax/nodes.js';
import { namesGlobalObject } from './builtin-effects.js';
import type { Flows } from './flows.js';
import type { Project } from './project.js';

const MEMBER_ASSIGNMENT =
  /\b(?:window|globalThis|self|global)\b[^.[\n;=]{0,40}[.[]['"]?([\w$]+)['"]?\]?\s*(?:\?\?|\|\|)?=(?!=)/g;

const undeclaredWrites = memoised(({ unbound }: FileIndex, ts: typeof TS): string[] =>
  [...unbound]
    .filter(([name, uses]) => name !== 'exports' && uses.some((use) => isWriteTarget(ts, use)))
    .map(([name]) => name),
);

export class Globals {
  private readonly siblings = new Map<TS.SourceFile, readonly TS.SourceFile[]>();
  private readonly packages = new Map<object | undefined, readonly TS.SourceFile[]>();
  private readonly assigned = new Map<readonly TS.SourceFile[], ReadonlySet<string>>();
  private readonly classic = new Map<TS.SourceFile, boolean>();
  private readonly declarations = new Map<TS.SourceFile, Map<string, Binding | undefined>>();

  constructor(private readonly project: Project) {}

  /** The other files on the pages that load a file. */
  siblingsOf(file: TS.SourceFile): readonly TS.SourceFile[] {
    return remembered(this.siblings, file, () => {
      const pages = this.project.pages.of(file).filter(({ kind }) => kind === 'html' || kind === 'worker');
      return [...new Set(pages.flatMap(({ files }) => [...files]))].filter((other) => other !== file);
    });
  }

  /** Whether what a file declares at its top level is global. With no page to go by, a file with no import may be so. */
  isClassicScript(file: TS.SourceFile): boolean {
    return remembered(this.classic, file, () => this.findIfClassic(file));
  }

  private findIfClassic(file: TS.SourceFile): boolean {
    const { ts, pages } = this.project;
    const scripts = pages
      .of(file)
      .flatMap((page) => (page.kind === 'html' || page.kind === 'worker' ? page.scripts : []));
    if (pages.of(file).length > 0) return scripts.some((script) => script.file === file && script.type === 'classic');
    if (importsOf(file, ts).specifiers.length > 0) return false;
    const { named, whole } = exportsOf(file, ts);
    return named.size === 0 && !whole;
  }

  /** What a name refers to: a declaration in its file, or in another script of its page. */
  bindingOf(node: TS.Identifier): Binding | undefined {
    const file = node.getSourceFile();
    const own = indexOf(this.project.ts, file).bindings.get(node);
    return own && !own.isAmbient ? own : this.declarationOf(node.text, file);
  }

  /** The declarations of a name in the other classic scripts of a file's pages. */
  declarationsOf(name: string, file: TS.SourceFile): Binding[] {
    const { ts } = this.project;
    return this.siblingsOf(file)
      .filter((other) => other.text.includes(name) && this.isClassicScript(other))
      .flatMap((other) => lookUp(indexOf(ts, other), name, other) ?? [])
      .filter(({ isAmbient }) => !isAmbient);
  }

  /** The one that a name refers to on every page that loads the file. */
  declarationOf(name: string, file: TS.SourceFile): Binding | undefined {
    if (this.siblingsOf(file).length === 0) return undefined;
    return remembered(
      remembered(this.declarations, file, () => new Map<string, Binding | undefined>()),
      name,
      () => {
        const [first, ...others] = this.declarationsOf(name, file);
        return others.length === 0 ? first : undefined;
      },
    );
  }

  /** The files that may share globals with a file: those of its pages, or else all of its package that are on no page. */
  filesAround(file: TS.SourceFile): readonly TS.SourceFile[] {
    const { pages, importers } = this.project;
    const isOnPage = (one: TS.SourceFile): boolean =>
      pages.of(one).some(({ kind }) => kind === 'html' || kind === 'worker');
    if (isOnPage(file)) return remembered(this.packages, file, () => [file, ...this.siblingsOf(file)]);
    // A workspace may hold many applications.
    const home = this.project.manifests.above(file.fileName)[0];
    return remembered(this.packages, home, () =>
      importers.files().filter((other) => !isOnPage(other) && this.project.manifests.above(other.fileName)[0] === home),
    );
  }

  /** A quick test, which reads the text of most files and no more. */
  mayBeAssigned(name: string, file: TS.SourceFile): boolean {
    const { ts } = this.project;
    const byFile = (one: TS.SourceFile): string[] => [
      ...[...one.text.matchAll(MEMBER_ASSIGNMENT)].map(([, member]) => member!),
      ...(this.siblingsOf(one).length > 0 || this.isClassicScript(one) ? undeclaredWrites(indexOf(ts, one), ts) : []),
    ];
    const files = this.filesAround(file);
    const assigned = remembered(this.assigned, files, () => new Set(files.flatMap(byFile)));
    return assigned.has(name) || undeclaredWrites(indexOf(ts, file), ts).includes(name);
  }

  /** The uses of a global in these files: by its bare name, and as a member of the global object. */
  usesOf(name: string, files: readonly TS.SourceFile[]): TS.Node[] {
    const { ts } = this.project;
    return files
      .filter(({ text }) => text.includes(name))
      .flatMap((file) => {
        const { accesses, unbound } = indexOf(ts, file);
        const members = accesses.get(name)?.filter((access) => this.isOnGlobalObject(access));
        return [...(unbound.get(name) ?? []), ...(members ?? [])];
      });
  }

  isOnGlobalObject({ expression }: Access): boolean {
    return this.isGlobalObject(expression);
  }

  isGlobalObject(expression: TS.Expression): boolean {
    const { ts } = this.project;
    const node = unwrap(ts, expression);
    return (
      ts.isIdentifier(node) && namesGlobalObject(node.text) && !indexOf(ts, node.getSourceFile()).bindings.has(node)
    );
  }

  /** Whether one of these files writes a global whose name is computed. */
  hasComputedWrite(files: readonly TS.SourceFile[], flows: Flows): boolean {
    const { ts } = this.project;
    const isComputed = (node: TS.Node): boolean => {
      const { parent } = outermost(ts, node);
      return !isAccess(ts, parent) || ts.isElementAccessExpression(parent);
    };
    return files
      .filter(({ text }) => /\b(window|globalThis)\s*[[,]/.test(text))
      .flatMap((file) => ['window', 'globalThis'].flatMap((name) => indexOf(ts, file).unbound.get(name) ?? []))
      .filter(isComputed)
      .some((node) =>
        flows.of(node).some(({ kind, path }) => kind === 'write' && path.length === 1 && path[0] === '*'),
      );
  }
}
