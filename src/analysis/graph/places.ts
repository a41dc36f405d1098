// The program's places, each made once, with the way to find who uses it.
import type TS from 'typescript';
import type { Flow } from '../contract/library.js';
import { memoised, once, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import type { ClassNode } from '../syntax/class-index.js';
import { exportsOf, isModuleExports } from '../syntax/exports.js';
import { type Binding, mentionsWithin } from '../syntax/file-index.js';
import { type Access, isWriteTarget, outermost, thisContainerOf, unwrap } from '../syntax/nodes.js';
import { literalHolding } from './components.js';
import { type Effect, effectsOnMember, isReplacement, outsideEffect, under } from './effects.js';
import { callersAmong, type Flows } from './flows.js';
import type { ExportUses } from './importers.js';
import { markupEffects } from './markup.js';
import { usersOfBase, usersOfField, usersOfStatic, writersOfField } from './member-users.js';
import { Place, type Users } from './place.js';
import { ownCallersOf } from './own-callers.js';
import type { Project } from './project.js';
import { shorthandCalls, storeAt, storeVariableOf, usersOfStore } from './stores.js';

/** The field in which an instance keeps the library's object that its class extends. */
export const LIBRARY_BASE = '#super';

const exportedNamesOf = memoised((file: TS.SourceFile, ts: typeof TS) => {
  const names = new Map<Binding, string[]>();
  for (const [name, entry] of exportsOf(file, ts).named)
    if (entry.kind === 'binding') remembered(names, entry.binding, () => []).push(name);
  return names;
});

/** What markup does with a top-level name. */
function effectsOfMarkup(project: Project, name: TS.Identifier): Effect[] {
  return [...markupEffects(project, name.getSourceFile(), name.text, name), ...shorthandCalls(project, name)];
}

function merged(project: Project, own: Users, imported: readonly ExportUses[]): Users {
  return {
    uses: [...own.uses, ...imported.flatMap(({ uses }) => uses)],
    holders: [...own.holders, ...imported.flatMap(({ holders }) => holders)],
    outside: own.outside.concat(
      imported
        .flatMap(({ names }) => names.flatMap((name) => effectsOfMarkup(project, name)))
        .filter((effect) => !isReplacement(effect)),
    ),
  };
}

function isExportedFunction(ts: typeof TS, { parent }: TS.Node): boolean {
  const target = parent && ts.isBinaryExpression(parent) ? parent.left : undefined;
  return target !== undefined && ts.isPropertyAccessExpression(target) && isModuleExports(ts, target.expression);
}

export class Places {
  private readonly variables = new Map<Binding, Place>();
  private readonly members = new Map<object, Map<string, Place>>();
  private readonly globals = new Map<object, Map<string, Place | undefined>>();

  constructor(private readonly project: Project) {}

  private member(owner: object, key: string, make: () => Place): Place {
    const known = this.members.get(owner)?.get(key);
    return (
      known ??
      remembered(
        remembered(this.members, owner, () => new Map<string, Place>()),
        key,
        make,
      )
    );
  }

  isExported(binding: Binding): boolean {
    const { ts } = this.project;
    return ts.isSourceFile(binding.block) && exportedNamesOf(binding.block, ts).has(binding);
  }

  /** Whether other code than its own function or file may use a variable. */
  isUsedOutside(binding: Binding): boolean {
    const { block, name, references, writes } = binding;
    const { callees } = this.project;
    const isElsewhere = (use: TS.Node): boolean => callees.runningUnitOf(use) !== callees.runningUnitOf(name);
    return (
      (binding.isCaptured && (references.some(isElsewhere) || writes.some(isElsewhere))) ||
      this.isExported(binding) ||
      (this.project.ts.isSourceFile(block) && this.project.globals.siblingsOf(block).length > 0)
    );
  }

  variable(binding: Binding): Place {
    return this.variables.get(binding) ?? remembered(this.variables, binding, this.makeVariable);
  }

  private readonly makeVariable = (binding: Binding): Place => {
    const { ts, importers } = this.project;
    const local = once(() => this.localUsers(binding));
    const users = once((): Users => {
      const file = binding.name.getSourceFile();
      const names = this.isExported(binding) ? exportedNamesOf(file, ts).get(binding)! : [];
      return merged(
        this.project,
        local(),
        names.map((name) => importers.usesOfExport(file, name)),
      );
    });
    // An import cannot be assigned, but a spy can replace a function.
    const isFunction = ts.isFunctionDeclaration(binding.name.parent);
    return new Place(this.project, { kind: 'variable', binding }, binding.text, users, isFunction ? undefined : local);
  };

  private localUsers(binding: Binding): Users {
    const { ts, globals } = this.project;
    const { name, text, block, references, writes } = binding;
    const file = name.getSourceFile();
    // `export { name }` leads to the importers, which are users in their own right.
    const named = [...new Set([...references, ...writes])].filter(({ parent }) => !ts.isExportSpecifier(parent));
    const value = ts.isVariableDeclaration(name.parent) && writes.length === 0 ? name.parent.initializer : undefined;
    const uses = [...named, ...this.selvesOf(value)];
    if (ts.isModuleBlock(block)) uses.push(...(indexOf(ts, file).accesses.get(text) ?? []));
    if (block !== file) return { uses, holders: [], outside: [] };
    const outside = effectsOfMarkup(this.project, name);
    if (globals.isClassicScript(file)) {
      const others = globals.usesOf(text, globals.filesAround(file));
      uses.push(...others);
      outside.push(...globals.declarationsOf(text, file).map((other) => outsideEffect('write', [], other.name)));
    }
    return { uses, holders: [], outside };
  }

  /** The uses of `this` in the methods of an object literal. */
  private selvesOf(value: TS.Node | undefined): TS.Node[] {
    const { ts, classes } = this.project;
    const literal = value && unwrap(ts, value as TS.Expression);
    if (!literal || !ts.isObjectLiteralExpression(literal)) return [];
    return mentionsWithin(indexOf(ts, literal.getSourceFile()), literal)
      .filter(({ kind, node }) => kind === 'this' && thisContainerOf(ts, node).parent && !classes.ofThis(node))
      .map(({ node }) => node)
      .filter((node) => literalHolding(ts, thisContainerOf(ts, node)) === literal);
  }

  /** The place that always holds the object literal which a function is a method of. */
  holderOf(method: TS.Node): Place | undefined {
    const { ts } = this.project;
    const literal = method.parent && literalHolding(ts, method);
    if (!literal) return undefined;
    const file = literal.getSourceFile();
    const { parent } = outermost(ts, literal);
    const binding = ts.isVariableDeclaration(parent) ? indexOf(ts, file).bindings.get(parent.name) : undefined;
    if (binding) return binding.writes.length === 0 ? this.variable(binding) : undefined;
    const { named, whole } = exportsOf(file, ts);
    const [name] = [[undefined, whole] as const, ...named].find(
      ([, entry]) => entry?.kind === 'expression' && entry.node === literal,
    ) ?? [null];
    return name === null ? undefined : this.exported(file, name);
  }

  /** The uses of a function's or class's name. */
  usesOfDeclaration(node: ClassNode): readonly TS.Node[] {
    const { ts, classes } = this.project;
    const { name } = classes.indexOf(node);
    const binding = name && indexOf(ts, node.getSourceFile()).bindings.get(name);
    return binding ? this.variable(binding).users().uses : [];
  }

  instance(owner: ClassNode): Place {
    return this.member(owner, 'new instance', () => new Place(this.project, { kind: 'instance', owner }, 'this'));
  }

  /** A field of the instances of a class. */
  field(owner: ClassNode, name: string): Place {
    return this.member(owner, name, () => {
      const { project } = this;
      const home = { kind: 'field', owner } as const;
      if (name === LIBRARY_BASE) return new Place(project, home, name, (flows) => usersOfBase(project, owner, flows));
      const users = (flows: Flows): Users => usersOfField(project, owner, name, flows);
      return new Place(project, home, name, users, () => writersOfField(project, owner, name, project.flows));
    });
  }

  staticField(owner: ClassNode, name: string): Place {
    const users = (): Users => usersOfStatic(this.project, owner, name);
    return this.member(owner, `static ${name}`, () => new Place(this.project, { kind: 'static', owner }, name, users));
  }

  /** An export that is no variable: `exports.name`, or the value of an `export default`. Without a name, `module.exports`. */
  exported(file: TS.SourceFile, name: string | undefined): Place {
    return this.member(file, name ?? '', () => {
      const { ts } = this.project;
      const entry = name === undefined ? exportsOf(file, ts).whole : exportsOf(file, ts).named.get(name);
      const given = entry?.kind === 'expression' ? entry.node : undefined;
      const value = given && !ts.isBinaryExpression(given.parent) ? given : undefined;
      const users = (flows: Flows): Users =>
        merged(this.project, this.usersInModule(file, name, given, flows), [
          this.project.importers.usesOfExport(file, name),
        ]);
      return new Place(this.project, { kind: 'export', file, value }, name ?? 'exports', users);
    });
  }

  private usersInModule(
    file: TS.SourceFile,
    name: string | undefined,
    given: TS.Node | undefined,
    flows: Flows,
  ): Users {
    const { ts, importers } = this.project;
    const { accesses, unbound, mentions } = indexOf(ts, file);
    const modules = [...(accesses.get('exports') ?? []), ...(unbound.get('exports') ?? [])].filter((node) =>
      isModuleExports(ts, node),
    );
    const uses = this.selvesOf(given);
    if (name === undefined) {
      const outside = importers.namedImportsOf(file).flatMap(({ node, key }) => under(key, flows.of(node)));
      return {
        uses: [...modules, ...uses],
        holders: [],
        outside: outside.map((effect) => ({ ...effect, isDirect: false })),
      };
    }
    // In `exports.resize = function () {...}`, `this` is the exports.
    const selves = mentions.filter(
      ({ kind, node }) => kind === 'this' && isExportedFunction(ts, thisContainerOf(ts, node)),
    );
    const outside = selves.flatMap(({ node }) => effectsOnMember(flows.of(node), name));
    return {
      uses,
      holders: modules.map((node) => ({ node, key: name })),
      outside: outside.map((effect) => ({ ...effect, isDirect: false })),
    };
  }

  /** A global that no script of the file's pages declares. Undefined unless the program assigns it. */
  global(name: string, file: TS.SourceFile): Place | undefined {
    const { ts, globals, pages } = this.project;
    const variable = storeVariableOf(this.project, name, file);
    if (variable) return this.store(variable.name);
    if (!globals.mayBeAssigned(name, file)) return undefined;
    const files = globals.filesAround(file);
    const onPages = pages.of(file).filter(({ kind }) => kind === 'html');
    const isOnKnownPage = onPages.length > 0 && onPages.every(({ scripts }) => scripts.every((script) => script.file));
    const owner = onPages.length > 1 ? file : (onPages[0] ?? files);
    const known = remembered(this.globals, owner, () => new Map<string, Place | undefined>());
    return remembered(known, name, () => {
      const uses = globals.usesOf(name, files);
      const outside = markupEffects(this.project, file, name, file);
      const isWritten = uses.some((use) => isWriteTarget(ts, use));
      if (!isWritten && !outside.some(isReplacement)) return undefined;
      const users = (flows: Flows): Users => {
        const isOpen =
          isWritten && (globals.hasComputedWrite(files, flows) || globals.declarationsOf(name, file).length > 0);
        return { uses, holders: [], outside: isOpen ? [...outside, outsideEffect('write', [], file)] : outside };
      };
      return new Place(this.project, { kind: 'global', isOnKnownPage }, name, users);
    });
  }

  /** What the store holds that an expression stands for, if it is one. */
  store(expression: TS.Expression): Place | undefined {
    const { project } = this;
    const store = storeAt(project, expression);
    if (!store) return undefined;
    const users = (flows: Flows): Users => usersOfStore(project, store, flows);
    return this.member(
      store.node,
      'the store',
      () => new Place(project, { kind: 'store', node: store.node }, 'the store', users),
    );
  }

  /** What a framework gives every component under this name: `Vue.prototype.$tf`. */
  plugin(name: string, file: TS.SourceFile): Place {
    const { ts, globals, hosts } = this.project;
    const isOnPlugins = ({ expression }: Access): boolean =>
      ts.isPropertyAccessExpression(expression) && hosts.plugins.includes(expression.name.text);
    const files = globals.filesAround(file);
    const users = (): Users => ({
      uses: files.flatMap(
        (one) => (one.text.includes(name) && indexOf(ts, one).propertyWrites.get(name)?.filter(isOnPlugins)) || [],
      ),
      holders: [],
      outside: [],
    });
    return this.member(
      files,
      `plugin ${name}`,
      () => new Place(this.project, { kind: 'global', isOnKnownPage: false }, name, users),
    );
  }

  pattern(declaration: TS.VariableDeclaration): Place {
    return this.member(
      declaration,
      'the pattern',
      () => new Place(this.project, { kind: 'pattern', declaration }, 'it'),
    );
  }

  expression(node: TS.Expression): Place {
    return this.member(node, 'the value', () => new Place(this.project, { kind: 'expression', node }, 'it'));
  }

  argumentsOf(unit: TS.Node): Place {
    const callers = once(() => ownCallersOf(this.project, unit));
    return this.member(
      unit,
      'the arguments',
      () => new Place(this.project, { kind: 'arguments', unit, callers }, 'arguments'),
    );
  }

  /** The slot that a call of a host's op makes. */
  slot(node: TS.Node, { setter, attribute }: NonNullable<Flow['slot']>): Place {
    const callers = once(() => {
      const effects = this.project.flows.of(node);
      // An element may be made of the result itself, and a result that escapes takes its setter along.
      const own = effects.filter(
        ({ kind, path }) => path.length === 0 && (kind === 'escape' || (kind === 'call' && attribute)),
      );
      return callersAmong([...own, ...effectsOnMember(effects, setter)]);
    });
    return this.member(
      node,
      'the slot',
      () => new Place(this.project, { kind: 'slot', node, attribute, callers }, 'the state'),
    );
  }

  /** What a promise is resolved with, by the first parameter of its executor. */
  resolution(parameter: TS.ParameterDeclaration): Place {
    const callers = once(() => callersAmong(this.project.flows.ofParameter(parameter)));
    return this.member(
      parameter,
      'the slot',
      () => new Place(this.project, { kind: 'slot', node: parameter, callers }, 'the result'),
    );
  }

  /** Whether code may replace a member of this name, on an object that nothing is known of. */
  mayBeWritten(name: string, file: TS.SourceFile): boolean {
    const { ts, callees, classes } = this.project;
    const isConstruction = (write: Access): boolean =>
      write.expression.kind === ts.SyntaxKind.ThisKeyword && callees.runningUnitOf(write) === classes.ofThis(write);
    return (
      indexOf(ts, file)
        .propertyWrites.get(name)
        ?.some((write) => !isConstruction(write)) ?? false
    );
  }
}
