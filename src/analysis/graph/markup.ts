import type TS from 'typescript';
import type { MarkupUse, Page } from '../contract/page.js';
import { hasModifier } from '../syntax/nodes.js';
import { ANY, type Effect, outsideEffect } from './effects.js';
import type { Project } from './project.js';

const KINDS = { assign: 'write', call: 'call', pass: 'escape' } as const;

function effectsOf(page: Page, { kind, path }: MarkupUse, at: TS.Node): Effect[] {
  if (kind === 'read') return [];
  const keys = path.map((key) => key ?? ANY);
  // Vue's templates unwrap refs, and their arguments are not known, so what they call is as good as handed over.
  const paths = page.kind === 'vue' ? [keys, ['value', ...keys]] : [keys];
  return paths.flatMap((each) => [
    outsideEffect(KINDS[kind], each, at),
    ...(kind === 'call' ? [outsideEffect('escape', each, at)] : []),
  ]);
}

/** A Svelte component's parent sets what it exports with `let`. */
function isProp(ts: typeof TS, { kind }: Page, { parent }: TS.Node): boolean {
  const statement = kind === 'svelte' && ts.isVariableDeclaration(parent) ? parent.parent.parent : undefined;
  return (
    statement !== undefined &&
    hasModifier(ts, statement, ts.SyntaxKind.ExportKeyword) &&
    !(parent.parent.flags & ts.NodeFlags.Const)
  );
}

/** What the markup around a file does to a top-level name, or to a member of its component, which `at` declares. */
export function markupEffects(project: Project, file: TS.SourceFile, name: string, at: TS.Node): Effect[] {
  const { ts, pages, globals } = project;
  const isMember = ts.isClassLike(at) || ts.isObjectLiteralExpression(at);
  const sees = ({ kind }: Page): boolean =>
    kind === 'html'
      ? !isMember && (ts.isSourceFile(at) || globals.isClassicScript(file))
      : isMember || kind !== 'angular';
  return pages
    .of(file)
    .filter(sees)
    .flatMap((page) => [
      ...page.uses.filter((use) => use.name === name).flatMap((use) => effectsOf(page, use, at)),
      ...(at.parent && isProp(ts, page, at) ? [outsideEffect('write', [], at)] : []),
    ]);
}
