// A host's store or signal holds one value, which is a place. Code reaches it by calls, or by a prefixed name.
import type TS from 'typescript';
import type { StoreNames } from '../contract/library.js';
import { indexOf } from '../syntax/binder.js';
import { type Binding, lookUp } from '../syntax/file-index.js';
import { isWriteTarget } from '../syntax/nodes.js';
import { type Effect, outsideEffect } from './effects.js';
import type { Flows } from './flows.js';
import { markupEffects } from './markup.js';
import type { Users } from './place.js';
import type { Project } from './project.js';

export interface Store {
  /** The call that makes it. */
  readonly node: TS.CallExpression;
  readonly names: StoreNames;
}

export function storeAt({ ts, callees }: Project, expression: TS.Expression): Store | undefined {
  const found = callees.denotationOf(expression);
  const names = found?.kind === 'made' ? found.op?.options.flow?.store : undefined;
  return names && found?.kind === 'made' && ts.isCallExpression(found.node) ? { node: found.node, names } : undefined;
}

function shorthandIn(
  { hosts, pages }: Project,
  file: TS.SourceFile,
): Project['hosts']['storeShorthands'][number] | undefined {
  return hosts.storeShorthands.find(({ page }) => pages.of(file).some(({ kind }) => kind === page));
}

/** The variable whose store an undeclared name reads and writes, as `$model` does that of `model`. */
export function storeVariableOf(project: Project, name: string, file: TS.SourceFile): Binding | undefined {
  const prefix = shorthandIn(project, file)?.prefix;
  return prefix && name.startsWith(prefix)
    ? lookUp(indexOf(project.ts, file), name.slice(prefix.length), file)
    : undefined;
}

function usersByShorthand(project: Project, variable: TS.Identifier, prefix: string): Users {
  const [file, name] = [variable.getSourceFile(), prefix + variable.text];
  const uses = indexOf(project.ts, file).unbound.get(name) ?? [];
  return { uses, holders: [], outside: markupEffects(project, file, name, file) };
}

/** The calls that the prefixed name of a top-level variable stands for. Their node is the variable's name. */
export function shorthandCalls(project: Project, variable: TS.Identifier): Effect[] {
  const { ts } = project;
  const { prefix, names } = shorthandIn(project, variable.getSourceFile()) ?? {};
  if (!prefix || !names) return [];
  const { uses, outside } = usersByShorthand(project, variable, prefix);
  const isSet = uses.some((use) => isWriteTarget(ts, use)) || outside.some(({ kind }) => kind === 'write');
  const members = uses.length + outside.length === 0 ? [] : isSet ? [names.observer!, names.setter] : [names.observer!];
  return members.map((member) => outsideEffect('call', [member], variable));
}

export function usersOfStore(project: Project, { node: made, names }: Store, flows: Flows): Users {
  const { ts, callees } = project;
  const variables = new Set<TS.Identifier>();
  const aside = (effects: readonly Effect[]): Effect[] => effects.map((effect) => ({ ...effect, isDirect: false }));
  const stored = (call: TS.CallExpression): Effect[] =>
    call.arguments.slice(0, 1).map((value) => ({ ...outsideEffect('write', [], call), value }));

  const onContent = (effect: Effect): Effect[] => {
    const { kind, node, path } = effect;
    const [member, ...rest] = path;
    if (member === names.content) return aside([{ ...effect, path: rest }]);
    if (kind === 'call' && ts.isIdentifier(node) && member && storeAt(project, node)?.node === made)
      return (variables.add(node), []);
    const call = kind === 'call' && ts.isCallExpression(node) && rest.length === 0 ? node : undefined;
    if (call && member === undefined) return aside(flows.of(call));
    if (call && member === names.setter) return stored(call);
    const observers = call?.arguments[0] && member === names.observer && callees.functionsCalledBy(call.arguments[0]);
    if (observers)
      return aside(observers.flatMap(({ parameters: [first] }) => (first ? flows.ofParameter(first) : [])));
    const maySet =
      member === undefined ? kind === 'escape' : !names.readers.includes(member) && member !== names.observer;
    return [outsideEffect(maySet ? 'write' : 'escape', [], made)];
  };
  // A second argument may be handed the setter.
  const first = made.arguments.length > 1 ? [outsideEffect('write', [], made)] : stored(made);
  const outside = [...first, ...flows.of(made).flatMap(onContent)];
  const named = [...variables].map((variable) =>
    usersByShorthand(project, variable, shorthandIn(project, variable.getSourceFile())?.prefix ?? ''),
  );
  return {
    uses: named.flatMap(({ uses }) => uses),
    holders: [],
    outside: outside.concat(...named.map((users) => users.outside)),
  };
}
