// A component that is written as an object of options counts as a class: its functions share one `this`.
import type TS from 'typescript';
import type { ComponentOptions } from '../contract/host.js';
import { append } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassIndex, type ClassNode, sortSelves } from '../syntax/class-index.js';
import { mentionsWithin } from '../syntax/file-index.js';
import {
  calleeName,
  hasBody,
  isInvocation,
  isNullishLiteral,
  memberName,
  outermost,
  thisContainerOf,
  unwrap,
} from '../syntax/nodes.js';
import { ANY, type Effect } from './effects.js';
import { markupEffects } from './markup.js';
import type { Project } from './project.js';

export function optionsOfComponent(
  { ts, hosts, pages }: Project,
  literal: TS.ObjectLiteralExpression,
): ComponentOptions | undefined {
  const { parent } = outermost(ts, literal);
  const maker = isInvocation(ts, parent) ? calleeName(ts, parent.expression) : undefined;
  const names = literal.properties.map(({ name }) => memberName(ts, name));
  return hosts.components.find(({ page, makers, data, methods, setup }) =>
    maker === undefined
      ? ts.isExportAssignment(parent) && pages.of(literal.getSourceFile()).some(({ kind }) => kind === page)
      : makers.includes(maker) && [data, methods, setup].some((name) => names.includes(name)),
  );
}

/** The function or value that a property gives. */
function valueOf(ts: typeof TS, property: TS.ObjectLiteralElement): TS.Node {
  return ts.isPropertyAssignment(property) ? unwrap(ts, property.initializer) : property;
}

/** The literal that holds a function, as a method or as a property's value. */
export function literalHolding(ts: typeof TS, member: TS.Node): TS.ObjectLiteralExpression | undefined {
  const { parent } = outermost(ts, member);
  const holder = ts.isPropertyAssignment(parent) ? parent.parent : parent;
  return ts.isObjectLiteralExpression(holder) ? holder : undefined;
}

/** The component that a function is one of the options of, as `methods.train` and `watch.size.handler` are. */
export function componentOf(project: Project, member: TS.Node): TS.ObjectLiteralExpression | undefined {
  const { ts } = project;
  let literal = member.parent && literalHolding(ts, member);
  while (literal && !optionsOfComponent(project, literal)) literal = literalHolding(ts, literal);
  return literal;
}

function propertiesOf(ts: typeof TS, option: TS.Node | undefined): readonly TS.ObjectLiteralElement[] {
  if (option && hasBody(ts, option)) {
    const last = ts.isBlock(option.body!) ? option.body.statements.at(-1) : option.body;
    const result = last && (ts.isReturnStatement(last) ? last.expression : (last as TS.Expression));
    return propertiesOf(ts, result && unwrap(ts, result));
  }
  return option && ts.isObjectLiteralExpression(option) ? option.properties : [];
}

export function indexOfComponent(project: Project, literal: TS.ObjectLiteralExpression): ClassIndex {
  const { ts } = project;
  const names = optionsOfComponent(project, literal)!;
  const option = (name: string): TS.Node | undefined =>
    literal.properties.filter((one) => memberName(ts, one.name) === name).map((one) => valueOf(ts, one))[0];
  const members = new Map<string | undefined, TS.Node[]>();
  const getters = propertiesOf(ts, option(names.getters));
  for (const property of [...propertiesOf(ts, option(names.methods)), ...getters])
    append(members, memberName(ts, property.name), valueOf(ts, property));
  const selves = mentionsWithin(indexOf(ts, literal.getSourceFile()), literal).filter(
    ({ kind, node }) => kind === 'this' && componentOf(project, thisContainerOf(ts, node)) === literal,
  );
  const fields = propertiesOf(ts, option(names.data)).filter(ts.isPropertyAssignment);
  return {
    ...sortSelves(ts, selves),
    name: undefined,
    base: undefined,
    construct: undefined,
    members,
    getters: new Set(getters.map((property) => valueOf(ts, property))),
    declarations: new Map(fields.map((field) => [memberName(ts, field.name), field])),
    definitions: [],
    isOpen: [names.setup, ...names.inherits].some(option),
  };
}

/** What is done to one member of a function's result, if that function sets a component up and only markup sees it. */
export function effectsOnSetUp(project: Project, fn: TS.Node, name: string | undefined): Effect[] | undefined {
  const { ts, classes, pages } = project;
  const literal = literalHolding(ts, fn);
  const names = literal && optionsOfComponent(project, literal);
  if (!names || name === undefined || name === ANY) return undefined;
  const options = new Map(literal.properties.map((one) => [memberName(ts, one.name), valueOf(ts, one)]));
  const { accesses, selves } = classes.indexOf(literal);
  const file = literal.getSourceFile();
  const isShared = accesses.has(name) || selves.length > 0 || names.inherits.some((one) => options.has(one));
  const isKnown = options.get(names.setup) === fn && !isShared && pages.of(file).length > 0;
  return isKnown ? markupEffects(project, file, name, literal) : undefined;
}

/** Whether a template that is not in the program may be bound to a field. None is to one that waits for an object. */
export function isLeftToTemplate({ ts, classes, pages }: Project, owner: ClassNode, name: string): boolean {
  if (!ts.isObjectLiteralExpression(owner) || pages.of(owner.getSourceFile()).length > 0) return false;
  const field = classes.indexOf(owner).declarations.get(name);
  return field !== undefined && ts.isPropertyAssignment(field) && !isNullishLiteral(ts, field.initializer);
}
