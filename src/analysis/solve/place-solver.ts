// Chooses the code to run for a place that is assigned and changed by name.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { Copier } from '../domain/state/copier.js';
import { isNullish, present, UNDEFINED, unknown } from '../domain/values/make.js';
import type { Value } from '../contract/value.js';
import { ANY, type Effect, isOutside, isReplacement, Summary } from '../graph/effects.js';
import type { Place } from '../graph/place.js';
import { LIBRARY_BASE } from '../graph/places.js';
import { evaluate } from '../interpret/evaluate/expressions.js';
import { evaluateDeclaration } from '../interpret/evaluate/classes.js';
import { nameAfter } from '../interpret/evaluate/variables.js';
import type { Machine } from '../interpret/machine.js';
import { changeableIn, ChangeFinder } from '../interpret/sharing/changes.js';
import { append } from '../memo.js';
import { assignedValueOf, isAccess, isDeclared, isNullishLiteral, unwrap } from '../syntax/nodes.js';
import { Approximation, recombine } from './approximation.js';
import { withoutPlaceholders } from './placeholders.js';
import type { Inquiry } from './solver.js';
import {
  type Contribution,
  expressionAlone,
  valueOfDeclaration,
  valuesOf,
  variableInScope,
  writerWhole,
} from './writers.js';
import { groupedByUnit, iterate, open, type Solution, type Writer } from './iteration.js';

/** Works out the invariant of a variable, a field, an export or a global. */
export class PlaceSolver {
  private readonly ts: typeof TS;
  private readonly changers = new Set<TS.Node>();
  private readonly approximation: Approximation;
  private readonly writers = new Map<TS.Node | Effect, Writer>();
  /** By unit, the effects that running it shows. */
  private readonly effects = new Map<TS.Node, Effect[]>();
  private readonly weighed = new Set<Effect>();
  private readonly coarse: Effect[] = [];
  /** The unit that gives the place its first value, and runs once for each place. */
  private readonly declarer: TS.Node | undefined;

  constructor(
    private readonly inquiry: Inquiry,
    private readonly place: Place,
    private readonly file: TS.SourceFile,
    private readonly declaration: TS.Node | undefined,
  ) {
    const { ts, callees } = inquiry.project;
    const { home } = place;
    this.ts = ts;
    this.approximation = new Approximation(inquiry.project, place, file, this.changers);
    this.declarer = declaration
      ? callees.runningUnitOf(ts.isParameter(declaration) ? declaration.name : declaration)
      : home.kind === 'export'
        ? file
        : undefined;
  }

  private storedBy(effect: Effect): TS.Expression | undefined {
    const { kind, node, value } = effect;
    return value ?? (kind === 'write' && !isOutside(effect) ? assignedValueOf(this.ts, node) : undefined);
  }

  /** Whether a write shows the place to be a counter or a flag, of which its writers will not agree on anything. */
  private isScalar(write: Effect): boolean {
    const { ts } = this;
    const value = this.storedBy(write);
    const { parent } = write.node;
    if (value) return value.kind === ts.SyntaxKind.TrueKeyword || value.kind === ts.SyntaxKind.FalseKeyword;
    return write.isDirect && (ts.isPostfixUnaryExpression(parent) || ts.isPrefixUnaryExpression(parent));
  }

  private isGiving(write: Effect): boolean {
    const value = this.storedBy(write);
    return !value || !isNullishLiteral(this.ts, value);
  }

  /** Whether running its unit makes a write visible as one of this place. */
  private canRun(effect: Effect): boolean {
    const { ts, place } = this;
    const { use, node } = effect;
    if (!effect.isDirect) return false;
    if (isReplacement(effect))
      return (
        ts.isIdentifier(node) ||
        isDeclared(ts, node) ||
        (isAccess(ts, node) && !ts.isElementAccessExpression(node)) ||
        (isAccess(ts, node) && ts.isStringLiteralLike((node as TS.ElementAccessExpression).argumentExpression))
      );
    const owner = isAccess(ts, use) ? unwrap(ts, use.expression) : use;
    return (
      place.home.kind !== 'field' ||
      owner.kind === ts.SyntaxKind.ThisKeyword ||
      owner.kind === ts.SyntaxKind.SuperKeyword
    );
  }

  private named(m: Machine, value: Value): Value {
    const { home } = this.place;
    if (home.kind === 'variable') nameAfter(m, value, home.binding);
    return value;
  }

  private whole(unit: TS.Node): Writer {
    return (inquiry, isFirstRound) =>
      writerWhole(inquiry, unit, this.place, this.effects.get(unit) ?? [], this.approximation, isFirstRound);
  }

  /** Whether a statement of a CommonJS module's top level assigns it, before any importer can look. */
  private isSetOnLoad(): boolean {
    const { declarer, place } = this;
    return place.home.kind === 'export' && place.writes().some(({ node }) => node.parent?.parent?.parent === declarer);
  }

  /** The first value, unless its unit must be run to find it. */
  private declared(): Contribution | undefined {
    const { declaration, ts } = this;
    if (!declaration) return { values: this.isSetOnLoad() ? [] : [UNDEFINED] };
    const compute = (m: Machine): Value =>
      ts.isExpression(declaration)
        ? evaluate(m, declaration)
        : ts.isExportAssignment(declaration.parent)
          ? evaluateDeclaration(m, declaration)
          : valueOfDeclaration(m, declaration);
    return expressionAlone(this.inquiry, declaration, (m) => this.named(m, compute(m)));
  }

  private assignment(unit: TS.Node, value: TS.Expression): Writer {
    const whole = this.whole(unit);
    let isAlone = true;
    return (inquiry, isFirstRound) => {
      const own = isAlone
        ? expressionAlone(inquiry, value, (m) => this.named(m, evaluate(m, value)), this.approximation, isFirstRound)
        : undefined;
      isAlone = own !== undefined;
      return own ?? whole(inquiry, isFirstRound);
    };
  }

  /** A write through another name for the place, or for a part of it, adds whatever it assigns. */
  private addWriteThroughAlias(effect: Effect): void {
    const { approximation } = this;
    const value = this.storedBy(effect)!;
    this.changers.add(value).add(this.inquiry.project.callees.runningUnitOf(value));
    this.writers.set(effect, (inquiry, isFirstRound) => {
      const contribution = valuesOf(inquiry, value, approximation, isFirstRound);
      if (isReplacement(effect)) return contribution;
      if (!contribution.values.every((one) => approximation.addAt(effect.path, one))) this.coarse.push(effect);
      return { values: [], isPartial: contribution.isPartial };
    });
  }

  /** Whether running its unit would not show a write: a helper that loads a model stores it after that unit is over. */
  private isOutOfSight(effect: Effect): boolean {
    const { callees, relevance } = this.inquiry.project;
    const value = this.storedBy(effect);
    const isInHelper = value !== undefined && callees.runningUnitOf(value) !== callees.runningUnitOf(effect.use);
    return !this.canRun(effect) || (isInHelper && relevance.hasOwnOp(value));
  }

  private canFollowAlias(effect: Effect): boolean {
    return this.storedBy(effect) !== undefined && !effect.path.includes(ANY) && this.concernsLibrary(effect);
  }

  private addEffect(effect: Effect): TS.Node {
    const unit = this.inquiry.project.callees.runningUnitOf(effect.use);
    append(this.effects, unit, effect);
    this.changers.add(unit);
    return unit;
  }

  /** Whether a library gives what an effect stores, or gets what it changes. */
  private concernsLibrary(effect: Effect): boolean {
    const { kind, path } = effect;
    const value = this.storedBy(effect);
    const { relevance, callees } = this.inquiry.project;
    const isFromLibrary =
      value !== undefined && (relevance.hasOwnOp(value) || callees.denotationOf(value)?.kind === 'library');
    return isFromLibrary || this.place.reachesLibrary(kind === 'call' ? path.slice(0, -1) : path);
  }

  /** Sorts the effects that can change the value as it now is: their units are run, or what they change is given up. */
  private weigh(value: Value | undefined = this.approximation.value): void {
    const { place, inquiry } = this;
    const changeable = value && changeableIn(value);
    if (!changeable || changeable.kind === 'unknown' || (changeable.kind === 'object' && changeable.class)) return;
    for (const effect of place.effects()) {
      if (isReplacement(effect) || this.weighed.has(effect)) continue;
      const { changes } = new ChangeFinder(inquiry.project, true).find(changeable, new Summary([effect]));
      if (changes.length === 0) continue;
      this.weighed.add(effect);
      const unit = inquiry.project.callees.runningUnitOf(effect.use);
      const isWriter = this.writers.has(unit) || unit === this.declarer;
      const isWorthRunning = isWriter
        ? changes.some(({ kind }) => kind !== 'escape')
        : changes.some(({ kind }) => kind === 'content' || kind === 'field') &&
          this.concernsLibrary(effect) &&
          inquiry.mayRunWhole(unit);
      if (changes.every(({ kind }) => kind === 'field') && this.isOutOfSight(effect) && this.canFollowAlias(effect))
        this.addWriteThroughAlias(effect);
      else if (!isWorthRunning || !this.canRun(effect) || (!isWriter && this.writers.size >= BUDGETS.writers))
        this.coarse.push(effect);
      else if (
        !this.effects
          .get(this.addEffect(effect))!
          .slice(0, -1)
          .some((other) => !isReplacement(other))
      )
        this.writers.set(unit, this.whole(unit));
    }
  }

  solve(): Solution {
    const { place, approximation, ts, declarer, writers, inquiry } = this;
    const writes = place.writes().filter(({ node, isDirect }) => !isDirect || node.parent !== this.declaration);
    const giving = writes.filter((write) => this.isGiving(write));
    const aliased = giving.filter((write) => !this.canRun(write));
    const direct = giving.filter((write) => this.canRun(write));
    const units = groupedByUnit(inquiry, direct, ({ use }) => use);
    for (const unit of units.keys()) this.changers.add(unit);
    if (!aliased.every((write) => this.canFollowAlias(write)))
      return open(`${place.name} is reassigned elsewhere`, this.changers);
    const first = this.declared();
    const sources = giving.length + Number(!first || first.values.some((value) => !isNullish(value)));
    const isOwn = [...units.keys()].every((unit) => unit === declarer);
    if (
      sources > 1 &&
      !isOwn &&
      (giving.some((write) => this.isScalar(write)) || !giving.some((write) => this.concernsLibrary(write)))
    )
      return open(`${place.name} is reassigned elsewhere`, this.changers);

    if (giving.length < writes.length) approximation.add(UNDEFINED);
    for (const write of direct) this.addEffect(write);
    for (const write of aliased) this.addWriteThroughAlias(write);
    for (const [unit, own] of units) {
      const value =
        own.length === 1 && !(unit === declarer && sources > 1) ? assignedValueOf(ts, own[0]!.node) : undefined;
      writers.set(unit, value ? this.assignment(unit, value) : this.whole(unit));
    }
    // The constructor gives an instance the library's object that it extends.
    const builder = first
      ? place.name === LIBRARY_BASE && place.home.kind === 'field'
        ? place.home.owner
        : undefined
      : declarer;
    if (builder) this.changers.add(builder);
    if (builder) writers.set(builder, this.whole(builder));
    return this.run(first);
  }

  private run(first: Contribution | undefined): Solution {
    const { place, approximation, declarer, writers, inquiry } = this;
    const { home } = place;
    // A first value that its own unit goes on to fill in may never be seen as it is.
    for (const value of first?.values ?? []) this.weigh(value);
    const isFilled = writers.has(declarer!) && this.effects.get(declarer!)?.some((effect) => !isReplacement(effect));
    const isOnlyWriter = writers.size === 1 && writers.has(declarer!);
    if (home.kind === 'variable' && isOnlyWriter && !place.isPersistent()) {
      for (const value of variableInScope(inquiry, home.binding).values) approximation.add(value);
      writers.clear();
    } else if (!isFilled || home.kind !== 'variable' || place.isPersistent())
      for (const value of first?.values ?? []) approximation.add(value);
    const update = (): void => {
      this.weigh();
      approximation.disturb(this.coarse);
    };
    update();
    const isSettled = writers.size === 0 || iterate(inquiry, approximation, writers, update);
    if (!isSettled) return open(`${place.name} is set in too many ways`, this.changers);
    const isConstant = approximation.states <= 1 && [...this.changers].every((unit) => unit === declarer);
    return conclude(
      inquiry,
      place,
      this.file,
      approximation.value ?? unknown(`${place.name} is never set`),
      isConstant,
      this.changers,
    );
  }
}

export function conclude(
  { project }: Inquiry,
  place: Place,
  file: TS.SourceFile,
  given: Value,
  mayBeConstant: boolean,
  writers: ReadonlySet<TS.Node>,
): Solution {
  const trusted = withoutPlaceholders(project, place, file, given);
  // An unknown value has one length for all who read it, which does not do for a list that grows or shrinks.
  const isConstant = mayBeConstant && !(present(trusted).kind === 'unknown' && place.isResized());
  if (!isConstant)
    return { value: trusted.kind === 'unknown' ? unknown(trusted.reason) : trusted, isConstant, writers };
  let value = trusted;
  recombine(project, file, [], (m) => ((value = new Copier(m, 'constant').copy(trusted)), UNDEFINED));
  return { value, isConstant, writers };
}
