// Follows one value through the program's text, and lists what may be done to it.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import type { Flow } from '../contract/library.js';
import { append, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassNode } from '../syntax/class-index.js';
import { isModuleExports } from '../syntax/exports.js';
import { mentionsWithin } from '../syntax/file-index.js';
import {
  type Access,
  accessedName,
  containerOf,
  isAccess,
  isAssignment,
  isDeclared,
  isInvocation,
  isStatic,
  isWrapper,
  isWriteTarget,
  memberName,
  outermost,
  runtimeParameters,
  thisContainerOf,
  unwrap,
} from '../syntax/nodes.js';
import { builtinMethod, type Yield } from './builtin-effects.js';
import { ANY, type Effect, keysMatch, type Path, Summary } from './effects.js';
import type { Flows } from './flows.js';
import type { Place } from './place.js';
import { effectsOnSetUp } from './components.js';
import type { Project } from './project.js';
import { followArgument, followAttribute } from './walk-calls.js';

/** How an expression relates to the value that is followed: its member at `wrap` is that value's part at `path`. */
export interface Link {
  readonly wrap: Path;
  readonly path: Path;
  readonly isDirect: boolean;
}

/** What the program does with the instances of a class. */
export interface InstanceUses {
  readonly members: ReadonlyMap<string, readonly Access[]>;
  /** What it does in other ways: by a pattern, a computed key or a merge. */
  readonly others: Summary;
}

const SELF: Link = { wrap: [], path: [], isDirect: true };
const MAX_PATH = 5;

function keyOf({ wrap, path, isDirect }: Link): string {
  return `${wrap.join()} ${path.join()} ${isDirect}`;
}

/** The link of a member, if the value can be reached through it. */
export function select(link: Link | undefined, key: string): Link | undefined {
  if (!link) return undefined;
  if (link.wrap.length === 0) return { ...link, path: [...link.path, key] };
  return keysMatch(link.wrap[0]!, key) ? { ...link, wrap: link.wrap.slice(1) } : undefined;
}

/** The link of an object that has the expression at `keys`. */
export function wrapped(link: Link | undefined, ...keys: Path): Link | undefined {
  return link && { ...link, wrap: [...keys, ...link.wrap] };
}

export function kept(link: Link | undefined): Link | undefined {
  return link && { ...link, isDirect: false };
}

export function yielded(link: Link, what: Yield | undefined): (Link | undefined)[] {
  const item = select(link, ANY);
  if (what === 'self') return [link];
  if (what === 'item') return [item];
  if (what === 'items') return [wrapped(item, ANY)];
  if (what === 'pairs') return [wrapped(item, ANY, ANY)];
  if (what === 'flattened') return [wrapped(item, ANY), wrapped(select(item, ANY), ANY)];
  return what === 'copy' ? [link.wrap.length > 0 ? link : wrapped(item, ANY)] : [];
}

export class Walk {
  readonly ts: typeof TS;
  private readonly effects: Effect[] = [];
  private readonly queue: (readonly [TS.Node, Link, use: TS.Node])[] = [];
  private readonly seen = new Map<TS.Node | Place, Set<string>>();
  private limit: number = BUDGETS.walkSteps;
  /** If it follows instances: their members that are taken by name, which are places of their own. */
  private members: Map<string, Access[]> | undefined;

  constructor(
    readonly project: Project,
    private readonly inner: Flows | undefined,
    private use: TS.Node,
  ) {
    this.ts = project.ts;
  }

  fromExpression(node: TS.Node): Effect[] {
    this.step(node, SELF);
    return this.finish();
  }

  fromInstances(nodes: readonly TS.Node[]): InstanceUses {
    const members = (this.members = new Map<string, Access[]>());
    this.limit += nodes.length;
    for (const node of nodes) this.queue.push([node, SELF, node]);
    return { members, others: new Summary(this.finish()) };
  }

  fromPattern(pattern: TS.BindingName): Effect[] {
    this.bind(pattern, SELF);
    return this.finish();
  }

  fromResult(fn: TS.Node): Effect[] {
    this.returned(fn, SELF);
    return this.finish();
  }

  fromProperty(property: TS.ObjectLiteralElement): Effect[] {
    this.putInLiteral(property, SELF);
    return this.finish();
  }

  private finish(): Effect[] {
    for (let index = 0; index < this.queue.length; index++) {
      const [node, link, use] = this.queue[index]!;
      this.use = use;
      if (index + this.effects.length > this.limit) this.emit('escape', node, kept(link));
      else this.step(node, link);
    }
    return this.effects;
  }

  /** A write or a call concerns the value only if it is not on something that merely holds it. */
  emit(kind: Effect['kind'], node: TS.Node, link: Link | undefined): void {
    if (!link || (link.wrap.length > 0 && (kind === 'write' || kind === 'call'))) return;
    const { path, isDirect } = link;
    // Little is left to learn of a value that unknown code has.
    if (kind === 'escape' && path.length === 0 && !this.members) this.limit = BUDGETS.walkStepsAfterEscape;
    if (this.isNew(node, `${kind} ${path.join()} ${isDirect}`))
      this.effects.push({ kind, node, path, use: this.use, isDirect });
  }

  private isNew(at: TS.Node | Place, key: string): boolean {
    const seen = remembered(this.seen, at, () => new Set<string>());
    return seen.size < seen.add(key).size;
  }

  /** Notes that `node` evaluates to something with this link. */
  follow(node: TS.Node, link: Link | undefined): void {
    if (!link) return;
    if (link.path.length > MAX_PATH || link.wrap.length > MAX_PATH) return this.emit('escape', node, link);
    if (this.isNew(node, keyOf(link))) this.queue.push([node, link, this.use]);
  }

  private step(node: TS.Node, link: Link): void {
    const { ts } = this;
    const { parent } = node;
    if (isWrapper(ts, parent) || ts.isAwaitExpression(parent)) return this.step(parent, link);
    if (isAccess(ts, parent)) return parent.expression === node ? this.access(parent, link) : undefined;
    if (isInvocation(ts, parent))
      return parent.expression === node ? this.emit('call', parent, link) : followArgument(this, parent, node, link);
    if (ts.isBinaryExpression(parent)) return this.operand(parent, node, link);
    if (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent))
      return this.bind(parent.name, link);
    if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : this.follow(parent, link);
    if (ts.isArrayLiteralExpression(parent)) return this.follow(parent, wrapped(link, ANY));
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      return this.putInLiteral(parent, link);
    if (ts.isSpreadAssignment(parent)) return this.follow(parent.parent, yielded(link, 'copy')[0]);
    // A map gives pairs.
    const items = (): (Link | undefined)[] => [
      select(link, ANY),
      ...(this.mayBeMap(node) ? [wrapped(select(link, ANY), ANY)] : []),
    ];
    if (ts.isSpreadElement(parent)) return items().forEach((item) => this.follow(parent, item));
    if (ts.isForOfStatement(parent)) return items().forEach((item) => this.loopOver(parent, item));
    if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return this.returned(containerOf(ts, node), link);
    if (ts.isPropertyDeclaration(parent)) return this.putInField(parent, memberName(ts, parent.name), link);
    if (ts.isExportAssignment(parent))
      return this.putIn(
        this.project.places.exported(parent.parent, parent.isExportEquals ? undefined : 'default'),
        link,
      );
    if (ts.isExpressionWithTypeArguments(parent)) return this.extended(parent, link);
    if (ts.isJsxOpeningLikeElement(parent)) return this.emit('call', parent, link);
    if (ts.isJsxExpression(parent) || ts.isJsxSpreadAttribute(parent)) return followAttribute(this, parent, link);
    if (
      ts.isYieldExpression(parent) ||
      ts.isThrowStatement(parent) ||
      ts.isTaggedTemplateExpression(parent) ||
      ts.isDecorator(parent)
    )
      this.emit('escape', parent, link);
  }

  private mayBeMap(node: TS.Node): boolean {
    return indexOf(this.ts, node.getSourceFile()).unbound.has('Map');
  }

  private loopOver({ initializer }: TS.ForOfStatement, item: Link | undefined): void {
    if (!this.ts.isVariableDeclarationList(initializer)) return this.assign(initializer, item);
    for (const { name } of initializer.declarations) this.bind(name, item);
  }

  private access(node: Access, link: Link): void {
    const { ts } = this;
    const index =
      ts.isElementAccessExpression(node) && ts.isNumericLiteral(node.argumentExpression)
        ? node.argumentExpression.text
        : ANY;
    const key = accessedName(ts, node) ?? index;
    if (this.members && key !== ANY && link.wrap.length + link.path.length === 0) {
      append(this.members, key, node);
      if (!builtinMethod(key)) return;
    }
    const member = select(link, key);
    if (isWriteTarget(ts, node) && link.wrap.length === 0) this.emit('write', node, member);
    const outer = outermost(ts, node);
    const call = ts.isCallExpression(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
    if (!call) return key === 'length' && link.wrap.length > 0 ? undefined : member && this.onward(node, member);
    if (key === 'bind' && call.arguments.length === 1) return this.follow(call, link);
    const method = builtinMethod(key);
    if (!method || link.wrap[0] !== ANY) this.emit('call', call, member);
    for (const result of yielded(link, method?.gives)) this.follow(call, result);
    method?.passes?.forEach((what, position) =>
      this.passToCallback(call.arguments[0], position, yielded(link, what)[0]),
    );
  }

  private onward(node: TS.Node, link: Link): void {
    if (link.path.length > MAX_PATH) this.emit('escape', node, link);
    else this.step(node, link);
  }

  passToCallback(callback: TS.Expression | undefined, position: number, link: Link | undefined): void {
    if (!callback || !link) return;
    const { callees } = this.project;
    const functions = callees.functionsCalledBy(callback);
    if (functions) for (const fn of functions) this.passTo(fn, position, link);
    else this.emit(callees.denotationOf(callback)?.kind === 'library' ? 'lend' : 'escape', callback, link);
  }

  /** An undefined position is that of a spread, or of what follows one. */
  passTo(fn: TS.FunctionLikeDeclaration, position: number | undefined, link: Link | undefined): void {
    const { ts } = this;
    const parameters = runtimeParameters(ts, fn);
    if (
      indexOf(ts, fn.getSourceFile())
        .unbound.get('arguments')
        ?.some((node) => thisContainerOf(ts, node) === fn)
    )
      return this.emit('escape', fn, link);
    for (const [index, { name, dotDotDotToken }] of parameters.entries()) {
      if (dotDotDotToken && index <= (position ?? index)) this.bind(name, wrapped(link, ANY));
      else if (index === (position ?? index)) this.bind(name, link);
    }
  }

  private operand(parent: TS.BinaryExpression, node: TS.Node, link: Link): void {
    const { ts } = this;
    const operator = ts.tokenToString(parent.operatorToken.kind)!;
    if (/^(\|\||\?\?|&&|,)$/.test(operator)) return this.follow(parent, link);
    if (!isAssignment(ts, parent) || !/^(\|\||\?\?|&&)?=$/.test(operator)) return;
    this.follow(parent, link);
    if (parent.right === node) this.assign(parent.left, link);
  }

  private assign(given: TS.Expression, link: Link | undefined): void {
    const { ts } = this;
    const { places } = this.project;
    const target = unwrap(ts, given);
    if (!link) return;
    if (isModuleExports(ts, target)) return this.putIn(places.exported(target.getSourceFile(), undefined), link);
    if (isAccess(ts, target))
      return this.store(target.expression, wrapped(link, accessedName(ts, target) ?? ANY)!, target);
    if (ts.isIdentifier(target)) return this.bind(target, link);
    if (ts.isArrayLiteralExpression(target) && !target.elements.some(ts.isSpreadElement))
      return target.elements.forEach((element) => this.assign(element, select(link, ANY)));
    if (!ts.isOmittedExpression(target)) this.emit('escape', target, link);
  }

  /** The value is put into the object that `holder` gives, which then has this link. */
  store(holder: TS.Expression, link: Link, at: TS.Node): void {
    const { ts } = this;
    const { places, callees, globals, origins } = this.project;
    const node = unwrap(ts, holder);
    const file = node.getSourceFile();
    const [key] = link.wrap as [string];
    const member = select(link, key)!;
    const found = callees.denotationOf(node);
    // The browser calls what is put in `onload` and its kin.
    if (/^on[a-z]+$/.test(key) && found?.kind !== 'instance') return this.emit('escape', at, link);
    if (isModuleExports(ts, node)) {
      this.putIn(places.exported(file, undefined), link);
      if (key !== ANY) return this.putIn(places.exported(file, key), member);
    } else if (key !== ANY && (found?.kind === 'instance' || found?.kind === 'class')) {
      return this.putInMember(found.node, key, found.kind === 'class', member);
    } else if (key !== ANY && globals.isGlobalObject(node)) {
      return this.putInGlobal(key, node, member);
    } else if (isAccess(ts, node)) {
      return this.store(node.expression, wrapped(link, accessedName(ts, node) ?? ANY)!, at);
    } else if (ts.isIdentifier(node)) {
      const binding = indexOf(ts, file).bindings.get(node);
      const origin = binding && origins.of(binding);
      const owner = origin?.kind === 'variable' && !origin.isParameter ? origin.binding : undefined;
      if (owner && this.makesItsValues(owner.name, owner.writes)) {
        const { parent } = owner.name;
        if (ts.isVariableDeclaration(parent) && parent.initializer) this.storeInParts(parent.initializer, link, at);
        return this.putInVariable(places.variable(owner), node, link);
      }
    }
    this.emit('escape', at, link);
  }

  /** A literal may be made of objects that have other names, by which what is stored in them is reached too. */
  private storeInParts(given: TS.Expression, link: Link, at: TS.Node): void {
    const { ts } = this;
    const literal = unwrap(ts, given);
    if (link.wrap.length < 2 || link.wrap.length > MAX_PATH) return;
    const inner = select(link, ANY)!;
    const valueIn = (property: TS.ObjectLiteralElementLike): TS.Expression[] =>
      !keysMatch(link.wrap[0]!, memberName(ts, property.name) ?? ANY)
        ? []
        : ts.isPropertyAssignment(property)
          ? [property.initializer]
          : ts.isShorthandPropertyAssignment(property)
            ? [property.name]
            : [];
    const elements = ts.isArrayLiteralExpression(literal) ? literal.elements : [];
    for (const part of ts.isObjectLiteralExpression(literal) ? literal.properties.flatMap(valueIn) : elements) {
      const isNamed = ts.isIdentifier(part) || isAccess(ts, part);
      if (!isNamed) this.storeInParts(part, inner, at);
      else if (this.isNew(part, `store ${keyOf(inner)}`)) this.store(part, inner, at);
    }
  }

  /** Whether a variable holds only objects that no other name had before. */
  private makesItsValues(name: TS.Identifier, writes: readonly TS.Identifier[]): boolean {
    const { ts } = this;
    return [name, ...writes].every(({ parent }) => {
      if (ts.isVariableDeclaration(parent) && !parent.initializer) return ts.isVariableStatement(parent.parent.parent);
      const value = ts.isVariableDeclaration(parent)
        ? parent.initializer!
        : ts.isBinaryExpression(parent) && parent.right;
      const found =
        value && !ts.isIdentifier(value) && !isAccess(ts, value) && this.project.callees.denotationOf(value);
      return found !== false && found?.kind === 'made';
    });
  }

  private putInLiteral(property: TS.ObjectLiteralElement, link: Link): void {
    const { ts } = this;
    const literal = property.parent;
    const component = ts.isPropertyAssignment(property) ? this.project.classes.ofThis(property) : undefined;
    const field = memberName(ts, property.name);
    if (component && this.project.classes.indexOf(component).declarations.get(field) === property)
      return this.putInMember(component, field!, false, link);
    const holder = wrapped(link, memberName(ts, property.name) ?? ANY);
    this.follow(literal, holder);
    // Its methods reach it through `this`.
    for (const { kind, node } of mentionsWithin(indexOf(ts, literal.getSourceFile()), literal)) {
      const { parent } = kind === 'this' ? thisContainerOf(ts, node) : {};
      if (parent && (parent === literal || parent.parent === literal)) this.follow(node, kept(holder));
    }
  }

  private putInField(declaration: TS.Node, name: string | undefined, link: Link): void {
    const { ts } = this;
    const owner = ts.isParameter(declaration) ? declaration.parent.parent : declaration.parent;
    if (name === undefined) this.emit('escape', declaration, link);
    else this.putInMember(owner as ClassNode, name, isStatic(ts, declaration), link);
  }

  putInMember(owner: ClassNode, name: string, isStaticMember: boolean, link: Link): void {
    const { places } = this.project;
    this.putIn(isStaticMember ? places.staticField(owner, name) : places.field(owner, name), link);
  }

  private putInGlobal(name: string, at: TS.Node, link: Link): void {
    const { places, globals } = this.project;
    const binding = globals.declarationOf(name, at.getSourceFile());
    const place = binding ? places.variable(binding) : places.global(name, at.getSourceFile());
    if (place) this.putIn(place, link);
    // Markup and scripts that are not known reach a global too.
    if (!place || (place.home.kind === 'global' && !place.home.isOnKnownPage)) this.emit('lend', at, kept(link));
  }

  private putInVariable(place: Place, at: TS.Node, link: Link): void {
    const { callees } = this.project;
    const unit = callees.runningUnitOf(at);
    const isLocal = place.home.kind === 'variable' && callees.runningUnitOf(place.home.binding.name) === unit;
    this.putIn(place, link, isLocal ? unit : undefined);
  }

  /** Only the uses in `unit` meet the value in the same run. */
  private putIn(place: Place, link: Link, unit?: TS.Node): void {
    const { ts, inner } = this;
    if (!this.isNew(place, `${keyOf(link)} ${unit?.pos}`)) return;
    if (!inner && ['field', 'export', 'store', 'global'].includes(place.home.kind))
      return this.emit('escape', this.use, kept(link));
    const { uses, holders, outside } = place.users(inner);
    if (uses.length > this.limit || (holders.length > 0 && !inner)) return this.emit('escape', this.use, kept(link));
    for (const use of uses)
      if (!isDeclared(ts, use))
        this.follow(use, unit && this.project.callees.runningUnitOf(use) === unit ? link : kept(link));
    this.apply([...(inner?.ofHolders(holders) ?? []), ...outside], link);
  }

  /** Lays effects that are known already over an object with this link. */
  private apply(effects: readonly Effect[], link: Link): void {
    for (const { kind, path, node } of effects)
      if (kind !== 'write' || path.length > link.wrap.length) this.emit(kind, node, path.reduce(select, kept(link)));
  }

  bind(pattern: TS.BindingName, link: Link | undefined): void {
    const { ts } = this;
    if (!link) return;
    if (ts.isIdentifier(pattern)) {
      const binding = indexOf(ts, pattern.getSourceFile()).bindings.get(pattern);
      const { parent } = pattern;
      if (ts.isParameter(parent) && ts.isParameterPropertyDeclaration(parent, parent.parent))
        this.putInField(parent, pattern.text, link);
      if (!binding || binding.isAmbient) return this.putInGlobal(pattern.text, pattern, link);
      return this.putInVariable(this.project.places.variable(binding), pattern, link);
    }
    for (const [index, element] of pattern.elements.entries()) {
      if (ts.isOmittedExpression(element)) continue;
      const key = ts.isObjectBindingPattern(pattern)
        ? memberName(ts, element.propertyName ?? element.name)
        : String(index);
      const rest = ts.isObjectBindingPattern(pattern) ? 'copy' : 'items';
      this.bind(element.name, element.dotDotDotToken ? yielded(link, rest)[0] : select(link, key ?? ANY));
    }
  }

  /** A subclass calls its base's constructor, and has its static members. */
  private extended({ parent: clause }: TS.ExpressionWithTypeArguments, link: Link): void {
    const { ts, inner } = this;
    const subclass = clause.parent;
    if (!ts.isClassLike(subclass) || !inner) return this.emit('escape', clause, link);
    const { construct } = this.project.classes.indexOf(subclass);
    for (const { kind, node } of construct ? mentionsWithin(indexOf(ts, subclass.getSourceFile()), construct) : [])
      if (kind === 'super' && ts.isCallExpression(node.parent) && this.project.classes.ofThis(node) === subclass)
        this.emit('call', node.parent, kept(link));
    for (const { kind, path, node } of construct ? [] : inner.ofDeclaration(subclass))
      if (path.length === 0) this.emit(kind, node, kept(link));
  }

  private returned(fn: TS.Node, link: Link): void {
    const { ts, inner } = this;
    const { callees } = this.project;
    const isLent = ts.isExpression(fn) && isInvocation(ts, outermost(ts, fn).parent);
    if (!inner || (fn as TS.FunctionLikeDeclaration).asteriskToken) return this.emit('escape', fn, kept(link));
    if (ts.isGetAccessor(fn) && ts.isObjectLiteralExpression(fn.parent)) return this.putInLiteral(fn, kept(link)!);
    const exposed = effectsOnSetUp(this.project, fn, link.wrap[0]);
    if (exposed) return this.apply(exposed, select(link, link.wrap[0]!)!);
    const { sites, escapes } = inner.callersOf(fn);
    if (escapes.length > 0 || sites.length > this.limit) this.emit('escape', fn, kept(link));
    if (sites.length > this.limit) return;
    const result = isLent && callees.runningUnitOf((fn as TS.ArrowFunction).body) !== fn ? link : kept(link);
    for (const { kind, node } of sites) {
      if (kind === 'call') this.follow(node, result);
      if (kind === 'call' || !isInvocation(ts, node)) continue;
      const flow = callees.hostOpOf(node)?.options.flow;
      // What a library or a list's method makes of it: the result itself, or its items.
      if (flow) this.wrapIn(node, flow, result);
      else for (const each of [result, wrapped(result, ANY)]) this.follow(node, each);
    }
  }

  /** A host's op puts the value in its result. */
  wrapIn(call: TS.Node, { wraps, persists }: Flow, link: Link | undefined): void {
    if (wraps) this.follow(call, wrapped(persists ? kept(link) : link, ...wraps));
  }
}
