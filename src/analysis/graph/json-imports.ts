// All who import a JSON file share one object, so each sees what the others do to it.
import type TS from 'typescript';
import { referencesOf } from '../syntax/binder.js';
import { importsOf } from '../syntax/imports.js';
import { pathFrom } from './checker.js';
import { type Effect, effectsOnMember, outsideEffect, under } from './effects.js';
import type { Project } from './project.js';

function mayNameOneFile(a: TS.StringLiteralLike, b: TS.StringLiteralLike): boolean {
  const pathOf = (specifier: TS.StringLiteralLike): string =>
    pathFrom(specifier.getSourceFile().fileName, specifier.text);
  if (a.text.startsWith('.') && b.text.startsWith('.')) return pathOf(a) === pathOf(b);
  return a.text.endsWith(b.text.slice(b.text.lastIndexOf('/')));
}

function effectsThrough({ ts, flows }: Project, { parent }: TS.StringLiteralLike): readonly Effect[] {
  const onName = (name: TS.Node | undefined): Effect[] => referencesOf(ts, name).flatMap((use) => flows.of(use));
  // A namespace has the whole under `default`, and its fields beside that.
  const onNamespace = (effects: readonly Effect[]): Effect[] => [...effects, ...effectsOnMember(effects, 'default')];
  if (ts.isCallExpression(parent)) return onNamespace(flows.of(parent));
  if (!ts.isImportDeclaration(parent)) return [outsideEffect('escape', [], parent)];
  const { name: whole, namedBindings: named } = parent.importClause ?? {};
  const parts =
    named && ts.isNamedImports(named)
      ? named.elements.flatMap(({ name, propertyName = name }) => under(propertyName.text, onName(name)))
      : onName(named?.name);
  return [...onName(whole), ...onNamespace(parts)];
}

/** What the other imports of the JSON file that `specifier` names may do to it. */
export function effectsOfOtherImports(project: Project, specifier: TS.StringLiteralLike): Effect[] {
  return project.importers
    .files()
    .flatMap((file) => importsOf(file, project.ts).specifiers)
    .filter((other) => other !== specifier && mayNameOneFile(other, specifier))
    .flatMap((other) => effectsThrough(project, other));
}
