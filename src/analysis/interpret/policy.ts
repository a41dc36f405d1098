// What is worth running. Every answer here costs or saves only precision: code that is not run is accounted for.
import type TS from 'typescript';
import type { Size } from '../../shape/index.js';
import { BUDGETS } from '../budgets.js';
import { isOpen } from '../contract/open-shape.js';
import { hasEscaped, isMutable } from '../domain/state/escape.js';
import { heldValues, MAX_ITEMS } from '../domain/values/arrays.js';
import { awaited, present } from '../domain/values/make.js';
import { hasKnownSize, shapeOf } from '../domain/values/tensors.js';
import type { Value } from '../contract/value.js';
import { builtinMethod } from '../graph/builtin-effects.js';
import type { Project } from '../graph/project.js';
import { indexOf } from '../syntax/binder.js';
import { type Mention, mentionsWithin, sizeOfCode } from '../syntax/file-index.js';
import { contains, isInlineCallback, mayJumpOut, outermost } from '../syntax/nodes.js';
import type { Application } from './evaluate/calls.js';
import { selfAt } from './evaluate/self.js';
import { findVariable, readBinding } from './evaluate/variables.js';
import type { Machine } from './machine.js';
import type { Arguments } from './ops/run-op.js';

/** A run looks for faults, in `everything` even where no library is in sight, for the `values` of a place, or at `lifetimes`. */
export type Purpose = 'faults' | 'everything' | 'values' | 'lifetimes';

function sizeOfUnit(ts: typeof TS, unit: TS.Node): number {
  return sizeOfCode(indexOf(ts, unit.getSourceFile()), unit);
}

export class Budget {
  steps = 0;
  /** The run is known to deal with tensors, and so has its full budget. */
  hasTensors = false;
  openEndedLoops = 0;
  expressionDepth = 0;
  private speculativeSteps = 0;
  private helpers = 0;
  private limit: number;
  private readonly most: number;
  /** A function that is run for a value goes on only for as long as it comes upon known sizes. */
  private readonly earnsSteps: boolean;

  constructor(private readonly m: Machine) {
    const size = sizeOfUnit(m.ts, m.frame.unit);
    const base = m.purpose === 'values' ? BUDGETS.writerSteps : BUDGETS.stepsWithoutTensors;
    this.limit = base + size * BUDGETS.stepsPerNodeWithoutTensors;
    this.most = BUDGETS.steps + size * BUDGETS.stepsPerNode;
    this.earnsSteps = m.purpose === 'values' && !m.ts.isSourceFile(m.frame.unit);
  }

  get left(): number {
    return this.limit - this.steps;
  }

  /** Work here seldom pays: it is in a call that may not be made with these values, or in a loop of unknown length. */
  get isSpeculative(): boolean {
    const { m } = this;
    // A tensor can be lost on any path.
    if (m.lifetimes?.seeksLeaks) return false;
    if (this.openEndedLoops > 0) return true;
    return m.undecided + m.skipped > 0 && !m.frame.inRoot && !m.project.relevance.makesModel(m.frame.unit);
  }

  /** Once it is, calls are no longer followed and loops get one pass, so what is left takes linear time. */
  get isExhausted(): boolean {
    return this.left < 0 || (this.isSpeculative && this.speculativeSteps > BUDGETS.speculativeSteps);
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.isSpeculative) this.speculativeSteps += steps;
  }

  expectTensors(): void {
    this.hasTensors = true;
    if (!this.earnsSteps) this.limit = this.most;
  }

  /** A helper that prepares data, or is about to make a model, must not use up the steps for finding a tensor. */
  allowForHelper(): void {
    if (this.helpers++ < BUDGETS.helpers) this.limit += BUDGETS.stepsWithoutTensors;
  }

  /** A known size can be contradicted, so the work that follows it is worth another allowance. */
  noteKnownSize(): void {
    this.expectTensors();
    // What a generator yields counts, whatever conditions it lies behind.
    if (!this.m.unsure || this.m.frames.some(({ yields }) => yields)) this.speculativeSteps = 0;
  }

  /** An op has given a known size, or a layer. */
  noteProgress(): void {
    this.noteKnownSize();
    if (this.earnsSteps && this.left >= 0)
      this.limit = Math.min(Math.max(this.limit, this.steps + BUDGETS.stepsAfterProgress), this.most);
  }

  /** A call that is handed a known size can fail, so it earns what an op with one does. */
  noteArguments({ args }: Arguments): void {
    const isShort = this.isSpeculative || this.left < 0 || !this.hasTensors;
    if (isShort && args.some(({ value }) => hasKnownSize(this.m, value))) this.noteKnownSize();
  }
}

function isConcrete(m: Machine, given: Value | undefined): boolean {
  const value = given && present(given);
  switch (value?.kind) {
    case 'number':
      return typeof value.size === 'number';
    case 'array':
      return value.cell.content.items !== undefined || typeof value.cell.content.length === 'number';
    case 'object':
      return (
        !value.symbolic &&
        [...value.cell.content.fields.values()].some((field) => field.kind === 'object' || isConcrete(m, field))
      );
    case 'tensor': {
      const shape = shapeOf(m, value);
      return !isOpen(shape) || shape.minRank > 0;
    }
    default:
      return value?.kind === 'instance' || value?.kind === 'closure';
  }
}

function resultIsUnused(m: Machine, site: TS.Node): boolean {
  const { ts, frame } = m;
  const { parent } = outermost(ts, site);
  if (ts.isAwaitExpression(parent)) return resultIsUnused(m, parent);
  return (
    ts.isExpressionStatement(parent) ||
    (frame.site === undefined && (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)))
  );
}

/** Whether the budget and the stack have room for a call. */
export function canFollow(m: Machine, unit: TS.Node): boolean {
  // A callback written in place is part of its function, and running it once is linear work.
  if (m.budget.isExhausted && !(m.frame.inRoot && isInlineCallback(m.ts, unit))) return false;
  return hasRoomFor(m, unit);
}

function hasRoomFor(m: Machine, unit: TS.Node): boolean {
  return (
    m.frames.length <= BUDGETS.callDepth && m.frames.filter((frame) => frame.unit === unit).length < BUDGETS.recursion
  );
}

/** Whether a call does too little for a value that is being worked out. What it writes is found from its own side. */
function isBesideValue(m: Machine, unit: TS.Node, { args, self, site }: Application): boolean {
  const size = isInlineCallback(m.ts, unit) ? 0 : sizeOfUnit(m.ts, unit);
  if (size < BUDGETS.shortFunction || m.ts.isClassLike(unit)) return false;
  const { relevance } = m.project;
  const makesTensors = size <= BUDGETS.longModelWriter && relevance.hasOwnOp(unit);
  if (size > BUDGETS.longFunction && !makesTensors && !relevance.makesModel(unit))
    return m.underConstruction.length === 0;
  const mayFill =
    self?.kind === 'object' || args.some(({ value }) => ['instance', 'array'].includes(present(value).kind));
  return !mayFill && resultIsUnused(m, site) && !isFilling(m, unit);
}

/** Whether a function that is declared in a running scope could fill in that scope's variables. */
function isFilling(m: Machine, unit: TS.Node): boolean {
  return contains(m.frames[0]!.unit, unit) && unit.getSourceFile() === m.file;
}

export function shouldFollow(m: Machine, unit: TS.Node, { args, self, site }: Application): boolean {
  const { ts, budget } = m;
  if (m.purpose === 'values' && isBesideValue(m, unit, { args, self, site })) return false;
  // What builds or loads a model gives it sizes, whatever it is given.
  if (budget.openEndedLoops === 0 && !resultIsUnused(m, site) && m.project.relevance.makesModel(unit)) {
    if (!budget.hasTensors) budget.allowForHelper();
    return budget.left >= 0 && hasRoomFor(m, unit);
  }
  if (!canFollow(m, unit)) return false;
  const size = isInlineCallback(ts, unit) ? 0 : sizeOfUnit(ts, unit);
  if (size < BUDGETS.shortFunction) return true;
  const { relevance } = m.project;
  const nearness = relevance.ofUnit(unit);
  const isOwning = m.lifetimes?.wants({ args, self, site }, nearness !== 'none');
  if (isOwning !== undefined) return isOwning;
  // The parts of a model keep the names of the sizes that they are built from, however deep and many they are.
  const isPart = m.underConstruction.length > 0 && nearness !== 'none' && !m.unsure && !resultIsUnused(m, site);
  if (isPart && ts.isClassLike(unit)) budget.expectTensors();
  if (isPart && (ts.isClassLike(unit) || size <= BUDGETS.longFunction)) return true;
  // Behind an undecided condition only the result counts.
  if (
    budget.isSpeculative &&
    (!budget.hasTensors || (m.unsure && (nearness === 'none' || size > BUDGETS.longFunction)))
  )
    return false;
  const isSymbolic =
    args.some(({ value }) => value.kind !== 'string') || (self?.kind === 'object' && self.symbolic === true);
  if (!isSymbolic || isConcrete(m, self) || args.some(({ value }) => isConcrete(m, value))) return true;
  const isWanted = !resultIsUnused(m, site);
  if (
    isWanted &&
    m.purpose === 'values' &&
    !budget.isSpeculative &&
    (nearness !== 'none' || relevance.mayGiveModel(unit))
  )
    return true;
  // With nothing known of its arguments, the callee's analysis alone finds whatever this call would.
  if (m.frames.length > BUDGETS.symbolicDepth || size > BUDGETS.longFunction) return false;
  if (budget.hasTensors) return !budget.isSpeculative || nearness === 'direct';
  if (isWanted && m.frame.inRoot && relevance.makesData(unit)) return (budget.allowForHelper(), true);
  // Unknown values go from one function without tensors to another, and there is no op in sight yet.
  const isPassingOn = !m.frame.inRoot && nearness === 'indirect' && args.length > 0;
  if (isPassingOn && args.every(({ value }) => value.kind === 'unknown')) return false;
  return (nearness !== 'none' || relevance.mayGiveModel(unit)) && (isWanted || m.purpose === 'values');
}

/** Whether a function is worth running whole for a value: `always`, `first` only for a place that a root reads, or `never`. */
export function worthOfWriter({ ts, relevance }: Project, unit: TS.Node): 'always' | 'first' | 'never' {
  const size = ts.isSourceFile(unit) ? 0 : sizeOfUnit(ts, unit);
  if (size <= BUDGETS.shortWriter) return 'always';
  if (relevance.makesModel(unit)) return size <= BUDGETS.longModelWriter ? 'always' : 'never';
  return size > BUDGETS.longFunction ? 'never' : relevance.hasOwnOp(unit) ? 'always' : 'first';
}

const FEW_ITERATIONS = 8;
const SMALL_BODY = 60;
/** Summarising a loop takes a few passes over its body, and the code after it needs steps too. */
const SHARE_OF_BUDGET = 1 / 3;

/** Whether the next of `count` iterations should be run by itself, given the steps that those done have taken. */
export function shouldUnroll(m: Machine, done: number, count: Size | undefined, steps: number): boolean {
  const { budget } = m;
  if (budget.isExhausted) return false;
  const projected = typeof count === 'number' ? (steps / Math.max(done, 1)) * count : steps;
  // Summarising the loop that fills one row leaves the steps to keep the rows apart.
  if (m.loopDepth > 1 && typeof count === 'number' && count > FEW_ITERATIONS && done > 0 && steps < SMALL_BODY)
    return false;
  if (done >= BUDGETS.unrolledIterations || (typeof count === 'number' && count > BUDGETS.unrolledIterations)) {
    // A long loop is unrolled only if its body is small, as those that prepare data are.
    const isShortEnough = typeof count === 'number' ? count <= MAX_ITEMS : count === undefined;
    return (
      isShortEnough && budget.hasTensors && m.counters.length === 0 && projected <= BUDGETS.unrolledStepsOfLongLoop
    );
  }
  if (typeof count !== 'number') return count === undefined && steps <= BUDGETS.unrolledSteps;
  // Summarising what is left would take as many passes as running it.
  if (count - done <= BUDGETS.wideningPasses && m.counters.length === 0) return true;
  return (
    projected <= Math.max(BUDGETS.unrolledSteps, count <= FEW_ITERATIONS ? (budget.left + steps) * SHARE_OF_BUDGET : 0)
  );
}

const MAX_DEPTH = 3;

/** Whether a value is, or has in it, a tensor or code that could be called. */
function mayLeadToOp(given: Value, depth: number = 0): boolean {
  if (given.kind === 'promise' && given.readBackBy) return true;
  const value = present(awaited(given));
  const isHeld = (part: Value): boolean => depth >= MAX_DEPTH || mayLeadToOp(part, depth + 1);
  switch (value.kind) {
    case 'unknown':
      return value.views?.shape !== undefined || (value.stale?.local !== undefined && isHeld(value.stale.local));
    case 'array':
      return heldValues(value.cell.content).some(isHeld);
    case 'object':
      return value.class !== undefined || [...value.cell.content.fields.values()].some(isHeld);
    default:
      return ['tensor', 'instance', 'native', 'closure', 'class', 'generator'].includes(value.kind);
  }
}

/** Relevance covers a file's own variables and imports. Those of functions depend on this run. */
function valueOf(m: Machine, { kind, binding, use, member }: Mention): Value | undefined {
  if (kind === 'this') {
    const self = selfAt(m, m.scope);
    if (self.kind !== 'object' || member === undefined) return self;
    const view = self.symbolic && m.sharing.views.get(m.project.places.field(self.class!.node, member));
    return view ? view.content : self.cell.content.fields.get(member);
  }
  if (!binding || use === 'declared' || use === 'written' || m.project.origins.of(binding).kind !== 'variable')
    return undefined;
  const variable = findVariable(m, m.scope, binding);
  return variable ? variable.content : m.ts.isSourceFile(binding.container) ? undefined : readBinding(m, binding);
}

/** Whether running a statement can lead to no op, and to no return or labelled jump. */
export function isIdle(m: Machine, node: TS.Statement): boolean {
  const isNeeded = m.purpose === 'everything' || (m.purpose === 'values' && m.frame.inRoot);
  if (isNeeded || m.project.relevance.mayRunOp(node) || mayJumpOut(node, m.ts)) return false;
  return !mentionsWithin(m.frame.index, node).some((mention) => {
    const value = valueOf(m, mention);
    return value !== undefined && mayLeadToOp(value);
  });
}

/** Whether a loop may change a list or an object of which something is known. */
export function mayBuildData(m: Machine, loop: TS.Node): boolean {
  return mentionsWithin(m.frame.index, loop).some((mention) => {
    const { use, binding, member, kind } = mention;
    const method = use === 'called' ? builtinMethod(member) : undefined;
    if (use === 'read' || (method && !method.mutates && !method.passes)) return false;
    const given = kind === 'this' ? valueOf(m, mention) : binding && findVariable(m, m.scope, binding)?.content;
    const value = given && present(given);
    return (value?.kind === 'array' || value?.kind === 'object') && isMutable(value) && !hasEscaped(value);
  });
}

/** Whether a statement of the function that is being analysed can neither lead to an op nor be followed by one. */
export function isPastLastOp(m: Machine, node: TS.Statement): boolean {
  const isInRoot = m.purpose !== 'values' && m.frames.length === 1;
  return isInRoot && node.pos >= m.project.relevance.endOfOps(m.frame.unit) && isIdle(m, node);
}
