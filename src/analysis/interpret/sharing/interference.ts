// The one operation for code that is not followed: whatever it can reach becomes the join of what this run last saw
// and of what that code can leave there.
import type TS from 'typescript';
import { freshSize } from '../../../shape/index.js';
import { escape, ESCAPED, forgetLength, forgetViews, hasEscaped } from '../../domain/state/escape.js';
import { joining } from '../../domain/state/join.js';
import { mutate } from '../../domain/state/mutate.js';
import { heldValues, lengthOf, someItems } from '../../domain/values/arrays.js';
import { awaited, isNullish, present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { loseField, setField } from '../../domain/values/objects.js';
import { staled } from '../../domain/values/stale.js';
import type { Cell, HeapValue, ObjectValue, Source, Value, Variable } from '../../contract/value.js';
import { Summary, summaryOfEffects } from '../../graph/effects.js';
import type { Place } from '../../graph/place.js';
import { remembered } from '../../memo.js';
import { findVariable } from '../evaluate/variables.js';
import type { Machine } from '../machine.js';
import { type Change, changeableIn, ChangeFinder, isData, partsOf } from './changes.js';
import { shareEscapedCode } from './captures.js';
import type { Capture, Disturbance } from './sharing.js';
import { sourceOf } from './views.js';

/** Makes a list, a map or a library's object hold what it may once others have changed it. */
function absorb(m: Machine, value: HeapValue, source: Source): void {
  const given = m.invariantAt(source);
  const general = given && present(awaited(given));
  if (!general || isNullish(general)) return;
  const cell = value.cell as Cell<unknown>;
  const isAlike =
    'cell' in general &&
    general.cell.kind === cell.kind &&
    (general.kind !== 'instance' || general.type === (value as typeof general).type);
  if (!isAlike || hasEscaped(general)) return escape(m, value);
  const content = joining(m, (sides) => cell.kind.join(sides, cell.content, general.cell.content));
  const isSame = value.kind === 'instance' && (content as typeof value.cell.content).state === value.cell.content.state;
  if (!isSame && !hasEscaped(value)) mutate(m, value, content as never);
}

/** Without a place, nothing is known of what the change leaves. */
function applyChange(m: Machine, change: Change, place: Place | undefined, absorbs: boolean): void {
  const { value } = change;
  if (change.kind === 'escape') return escape(m, value);
  if (value.kind === 'unknown') return forgetViews(value);
  if (hasEscaped(value)) return;
  if (place && !m.probe?.solves(place)) m.changing.add((value as HeapValue).cell);
  if (change.kind === 'partial') {
    const { content } = change.value.cell;
    const state = content.state === undefined ? undefined : change.spares(content.state as never);
    if (state !== content.state) mutate(m, change.value, { ...content, state });
  } else if (change.kind === 'items') {
    const { content } = change.value.cell;
    for (const item of heldValues(content)) escape(m, item);
    mutate(m, change.value, someItems(ESCAPED, lengthOf(content)));
  } else if (change.kind === 'content') {
    if (place && absorbs && m.budget.left >= 0) absorb(m, value as HeapValue, { place, path: change.path });
    else escape(m, value);
  } else if (place) markField(m, change.value, change.name, { place, path: [...change.path, change.name] });
  else loseField(m, change.value, change.name);
}

function markField(m: Machine, object: ObjectValue, name: string, source: Source): void {
  const state = object.cell.content;
  const field = state.fields.get(name);
  if (state.lost?.has(name) || (!field && state.open)) return;
  const stale = staled(field ?? UNDEFINED, source);
  if (stale !== field) mutate(m, object, { ...state, fields: new Map(state.fields).set(name, stale) });
}

function holdsLibraryValue(given: Value, depth: number = 0): boolean {
  const value = present(awaited(given));
  return (
    value.kind === 'tensor' ||
    value.kind === 'instance' ||
    (depth < 3 && partsOf(value).some((part) => holdsLibraryValue(part, depth + 1)))
  );
}

/** Gives up what these effects could change in a value. With a place, it keeps what that place's invariant does. */
export function disturb(m: Machine, value: Value, summary: Summary, place?: Place): void {
  const known = remembered(m.sharing.disturbed, value, () => new Map<Summary, Disturbance>());
  const last = known.get(summary);
  // Code that is not followed runs at almost every call, and mostly finds the value as it left it.
  if (last?.left.every(({ cell, content }) => cell.content === content)) return last.unknowns.forEach(forgetViews);
  const finder = new ChangeFinder(m.project).find(value, summary);
  const { changes } = finder;
  m.budget.spend(changes.length);
  // Working an invariant out only for this is worth it for tensors and models.
  const absorbs =
    place !== undefined &&
    changes.length > 0 &&
    (m.sharing.views.has(place) || m.probe?.solves(place) === true || holdsLibraryValue(value));
  for (const change of changes) applyChange(m, change, place, absorbs);
  known.set(summary, {
    left: [value, ...finder.visited()].flatMap((part) =>
      'cell' in part ? { cell: part.cell, content: part.cell.content } : [],
    ),
    unknowns: changes.flatMap((change) => (change.value.kind === 'unknown' ? change.value : [])),
  });
}

/** Makes a place's value stand for whatever these effects leave in it. A later write is known again. */
export function generalise(m: Machine, value: Value, summary: Summary): void {
  for (const change of new ChangeFinder(m.project).find(value, summary).changes) {
    if (change.kind !== 'field') applyChange(m, change, undefined, false);
    else {
      escape(m, change.value.cell.content.fields.get(change.name) ?? UNDEFINED);
      setField(m, change.value, change.name, unknown(ESCAPED));
    }
  }
}

/** Lets code that is not followed do this to a value, at any time from now on. */
export function lend(m: Machine, value: Value, summaryOf: () => Summary): void {
  m.lifetimes?.escaped(value);
  const changeable = changeableIn(value);
  if (changeable?.kind === 'array' || changeable?.kind === 'object' || changeable?.kind === 'instance') {
    const summary = summaryOf();
    if (summary.effects.length > 0) m.sharing.loans.push({ value: changeable, summary });
  } else if (changeable) escape(m, changeable);
}

/** The same for whatever the program goes on to do with the value of an expression. */
export function lendAt(m: Machine, value: Value, node: TS.Node): void {
  lend(m, value, () => summaryOfEffects(m.project.flows.of(node)));
}

function disturbVariable(
  m: Machine,
  variable: Variable,
  place: Place,
  isAssigned: boolean,
  summaryOf: () => Summary,
): void {
  const value = changeableIn(variable.content);
  if (value?.kind === 'unknown') void ((isAssigned || place.isResized()) && forgetViews(value));
  else if (isData(value)) disturb(m, value!, summaryOf(), place);
  else if (value) escape(m, value);
  if (isAssigned) m.store.write(variable, staled(variable.content, sourceOf(place)));
}

function disturbCapture(m: Machine, capture: Capture, skips: (place: Place) => boolean): void {
  const { places, flows } = m.project;
  const { binding, scope, isExposed, uses } = capture;
  const variable = findVariable(m, scope, binding);
  if (!variable || !(capture.isAssigned || isExposed || changeableIn(variable.content))) return;
  const place = places.variable(binding);
  if (skips(place)) return;
  const summaryOf = (): Summary =>
    isExposed
      ? summaryOfEffects(place.effects())
      : (capture.summary ??= new Summary([...uses].flatMap((use) => flows.ofUse(use))));
  const isAssigned =
    capture.isAssigned ||
    (isExposed &&
      place
        .writes()
        .some((write) => m.project.callees.runningUnitOf(write.use) !== binding.container || !write.isDirect));
  disturbVariable(m, variable, place, isAssigned, summaryOf);
}

/** Construction has happened once and for all by the time that others run, unless it has put this code off. */
function disturbInstance(m: Machine, instance: ObjectValue, skips: (place: Place) => boolean): void {
  const isUnfinished = m.sharing.isAhead && m.underConstruction.includes(instance);
  for (const [name, field] of instance.cell.content.fields) {
    const place = m.project.places.field(instance.class!.node, name);
    const value = changeableIn(field);
    if (skips(place)) continue;
    if (value?.kind === 'unknown') void (place.isResized() && forgetViews(value));
    else if (isData(value))
      disturb(m, value!, isUnfinished ? summaryOfEffects(place.effects()) : place.afterConstruction(), place);
    else if (value) escape(m, value);
    if (isUnfinished && place.writes().length > 1) setField(m, instance, name, unknown(ESCAPED));
    else if (place.isAssignedAfterConstruction()) markField(m, instance, name, sourceOf(place));
  }
}

/** Once an instance is built, what is done to one of its fields shows in the others that hold the same object. */
export function disturbAliasedFields(m: Machine, instance: ObjectValue): void {
  const holders = new Map<object, Set<string>>();
  const visit = (given: Value, name: string): void => {
    const value = changeableIn(given);
    const names = value && 'cell' in value && isData(value) && remembered(holders, value.cell, () => new Set<string>());
    if (!names || names.size === names.add(name).size) return;
    for (const part of partsOf(value)) visit(part, name);
  };
  for (const [name, field] of instance.cell.content.fields) visit(field, name);
  const aliased = new Set([...holders.values()].flatMap((names) => (names.size > 1 ? [...names] : [])));
  if (aliased.size > 0)
    disturbInstance(m, instance, (place) => !aliased.has(place.name) || m.probe?.solves(place) === true);
}

/** Applies all that other code may have done, but to the places that `skips` names. */
export function disturbShared(m: Machine, skips: (place: Place) => boolean = () => false): void {
  const { sharing } = m;
  // What escapes on the way may reach more.
  do {
    shareEscapedCode(m);
    for (const place of sharing.changingViews) {
      if (!skips(place))
        disturbVariable(m, sharing.views.get(place)!, place, place.writes().length > 0, () =>
          summaryOfEffects(place.effects()),
        );
    }
    for (const captures of sharing.captures.values())
      for (const capture of captures.values()) disturbCapture(m, capture, skips);
    for (const { value, summary } of sharing.loans) if (!hasEscaped(value)) disturb(m, value, summary);
    for (const instance of m.escapedInstances) if (instance.cell.content.escaped) disturbInstance(m, instance, skips);
  } while (m.escapedCode.length > 0);
}

/** Notes that code which is not followed runs here. */
export function interfere(m: Machine): void {
  if (!m.live) return;
  shareEscapedCode(m);
  if (!m.sharing.isAhead) m.probe?.exposed();
  m.lifetimes?.interfered();
  disturbShared(m);
}

/** The root's caller may change the lists that it passed, whenever it gets to run. */
export function disturbGiven(m: Machine): void {
  for (const value of m.sharing.given) {
    if (value.kind === 'unknown') forgetLength(value);
    else if (value.kind === 'array' && changeableIn(value) && !value.cell.content.items)
      m.store.write(value.cell, { ...value.cell.content, length: freshSize() });
  }
}
