import type TS from 'typescript';
import type { Template } from '../contract/host.js';
import type { MarkupUse, Page } from '../contract/page.js';
import { memoised } from '../memo.js';
import { hasModifier } from '../syntax/nodes.js';
import { optionsOfComponent } from './components.js';
import { ANY, type Effect, outsideEffect } from './effects.js';
import type { Project } from './project.js';

const KINDS = { assign: 'write', call: 'call', pass: 'escape' } as const;

function effectsOf(template: Template | undefined, { kind, path }: MarkupUse, at: TS.Node): Effect[] {
  if (kind === 'read') return [];
  const keys = path.map((key) => key ?? ANY);
  const paths = template?.unwraps ? [keys, [template.unwraps, ...keys]] : [keys];
  // Its arguments are not known, so a method that markup calls is as good as handed over.
  const handsOver = (each: readonly string[]): boolean => kind === 'call' && each.length > 0;
  return paths.flatMap((each) => [
    outsideEffect(KINDS[kind], each, at),
    ...(handsOver(each) ? [outsideEffect('escape', each, at)] : []),
  ]);
}

function isExportedVariable(ts: typeof TS, { parent }: TS.Node): boolean {
  const statement = ts.isVariableDeclaration(parent) ? parent.parent.parent : undefined;
  return (
    statement !== undefined &&
    hasModifier(ts, statement, ts.SyntaxKind.ExportKeyword) &&
    !(parent.parent.flags & ts.NodeFlags.Const)
  );
}

/** What the markup around a file does to a top-level name, or to a member of its component, which `at` declares. */
export function markupEffects(project: Project, file: TS.SourceFile, name: string, at: TS.Node): Effect[] {
  const { ts, pages, globals, hosts } = project;
  // A component that is written as options may have its template in the page itself.
  const hasOptions = ts.isObjectLiteralExpression(at);
  const options = hasOptions ? optionsOfComponent(project, at) : undefined;
  const isMember = ts.isClassLike(at) || hasOptions;
  const sees = ({ kind }: Page): boolean =>
    kind === 'html'
      ? hasOptions || (!isMember && (ts.isSourceFile(at) || globals.isClassicScript(file)))
      : isMember || hosts.templates.get(kind)?.seesTopLevel === true;
  return pages
    .of(file)
    .filter(sees)
    .flatMap((page) => {
      const template = hosts.templates.get(options?.page ?? page.kind);
      const isProp = template?.setsExports && at.parent && isExportedVariable(ts, at);
      return [
        ...page.uses.filter((use) => use.name === name).flatMap((use) => effectsOf(template, use, at)),
        ...(isProp ? [outsideEffect('write', [], at)] : []),
      ];
    });
}

/** The templates that have only the members of a class. */
const memberTemplatesOf = memoised(({ pages, hosts, importers }: Project) =>
  importers
    .files()
    .flatMap((file) => pages.of(file).map((page) => ({ file, page, template: hosts.templates.get(page.kind) })))
    .filter(({ template }) => template && !template.seesTopLevel),
);

/** What those do to a member of this name, on whatever their components were given: `settings.size`. */
export function markupEffectsOnMember(project: Project, name: string, at: TS.Node): Effect[] {
  const canHave = ({ file }: { file: TS.SourceFile }): boolean =>
    project.importers.dependantsOf(at.getSourceFile()).includes(file);
  return memberTemplatesOf(project)
    .filter(canHave)
    .flatMap(({ page: { uses }, template }) =>
      uses.flatMap((use) => {
        const index = use.path.indexOf(name);
        return index < 0 ? [] : effectsOf(template, { ...use, path: use.path.slice(index + 1) }, at);
      }),
    );
}
