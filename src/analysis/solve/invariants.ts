// A place's invariant is the join of all that its writers can leave in it.
import type TS from 'typescript';
import { Copier } from '../domain/state/copier.js';
import { present, UNDEFINED, unknown } from '../domain/values/make.js';
import type { Value } from '../contract/value.js';
import { type Effect, isOutside, isReplacement, Summary } from '../graph/effects.js';
import type { Place } from '../graph/place.js';
import { LIBRARY_BASE } from '../graph/places.js';
import { runUnit } from '../interpret/evaluate/units.js';
import { changeableIn, ChangeFinder, isData } from '../interpret/sharing/changes.js';
import { snapshot } from '../interpret/sharing/snapshot.js';
import { assignedValueOf, isNullishLiteral } from '../syntax/nodes.js';
import type { ClassNode } from '../syntax/class-index.js';
import { Approximation } from './approximation.js';
import { withoutPlaceholders } from './placeholders.js';
import type { Inquiry } from './solver.js';
import { callsIn, expressionAlone, valueOfDeclaration, valuesOf, wholeRun } from './writers.js';
import { hasEscaped } from '../domain/state/escape.js';
import { groupedByUnit, iterate, NOBODY, open, type Solution, type Writer } from './iteration.js';
import { conclude, PlaceSolver } from './place-solver.js';

function solveCalls(
  inquiry: Inquiry,
  place: Place,
  file: TS.SourceFile,
  { sites, escapes }: { sites: readonly Effect[]; escapes: readonly Effect[] },
): Solution {
  if (escapes.length > 0 || sites.some(isOutside)) return open('code that is not followed may set it');
  const approximation = new Approximation(inquiry.project, place, file, NOBODY);
  const writers = new Map<TS.Node, Writer>();
  for (const [unit, own] of groupedByUnit(inquiry, sites, ({ node }) => node))
    writers.set(unit, (environment, isFirstRound) =>
      callsIn(environment, unit, place, own, approximation, isFirstRound),
    );
  if (writers.size > 0 && !iterate(inquiry, approximation, writers)) return open('it is set in too many ways');
  return { value: approximation.value, isConstant: false, writers: NOBODY };
}

/** It takes no level of its own, so that it sees the values of the place whose writer asks for it. */
function solveExpression(inquiry: Inquiry, place: Place, node: TS.Expression): Solution {
  const joined = new Approximation(inquiry.project, place, node.getSourceFile(), NOBODY);
  for (const value of valuesOf(inquiry, node).values) joined.add(value);
  return { value: joined.value, isConstant: false, writers: NOBODY };
}

/** Whether a constructor calls a method between two changes of a field, so that the method may see the first. */
function isSeenHalfBuilt({ project }: Inquiry, place: Place, effects: readonly Effect[]): boolean {
  const { ts, classes } = project;
  const changes = effects.filter(({ node }) => !isNullishLiteral(ts, assignedValueOf(ts, node) ?? node));
  if (changes.length < 2 || place.home.kind !== 'field') return false;
  const chain = classes.chainOf(place.home.owner);
  const calls = chain.flatMap((node) =>
    [...classes.indexOf(node).accesses]
      .filter(([name]) => chain.some((one) => classes.indexOf(one).members.get(name)?.some(ts.isFunctionLike)))
      .flatMap(([, accesses]) => accesses),
  );
  const last = Math.max(...changes.map(({ use }) => use.pos));
  const isInOneClass = changes.every(
    ({ use }) => classes.ofMember(use.parent) === chain[0] || classes.ofThis(use) === chain[0],
  );
  return calls.some(
    (call) => chain.includes(project.callees.runningUnitOf(call) as never) && (!isInOneClass || call.pos < last),
  );
}

/** A field that only construction changes is a part of the instance, and so shares its symbols with the others. */
function solveField(inquiry: Inquiry, place: Place, owner: TS.Node): Solution {
  const { project } = inquiry;
  const file = owner.getSourceFile();
  const declaration = project.ts.isObjectLiteralExpression(owner)
    ? project.classes.indexOf(owner).declarations.get(place.name)
    : undefined;
  const isConstructed =
    place.name === LIBRARY_BASE || (place.writes().length > 0 && !place.isAssignedAfterConstruction() && !declaration);
  const instance = isConstructed ? inquiry.invariantOf(project.places.instance(owner as never)).value : undefined;
  const value = instance?.kind === 'object' ? instance.cell.content.fields.get(place.name) : undefined;
  if (value) {
    const changeable = changeableIn(value);
    // The fields of an instance in it are places of their own.
    const changes = (effect: Effect): boolean =>
      new ChangeFinder(project).find(value, new Summary([effect])).changes.some((change) => isData(change.value));
    const effects = isData(changeable)
      ? place.effects().filter((effect) => isReplacement(effect) || changes(effect))
      : place.writes();
    // What a callback of the constructor goes on to fill in is given up in the instance, but not by the place's writers.
    const isFilledLater = isData(present(value)) && hasEscaped(present(value)) && place.reachesLibrary([]);
    if (
      !isFilledLater &&
      effects.every((effect) => place.isInConstruction(effect)) &&
      !isSeenHalfBuilt(inquiry, place, effects)
    ) {
      const trusted = withoutPlaceholders(project, place, file, value);
      const isConstant = !(present(trusted).kind === 'unknown' && place.isResized());
      return {
        value: isConstant ? trusted : unknown(`this.${place.name} grows or shrinks`),
        isConstant,
        // Halfway through construction it may hold something else.
        writers: effects.length > 1 ? new Set(project.classes.chainOf(owner as ClassNode)) : NOBODY,
      };
    }
  } else if (isConstructed)
    return {
      value: unknown(`it is not known what this.${place.name} holds`),
      isConstant: !place.isResized(),
      writers: NOBODY,
    };
  if (place.writes().length === 0 && place.name !== LIBRARY_BASE) {
    const given = project.hosts.propsFields.includes(place.name)
      ? inquiry.invariantOf(project.places.instance(owner as never)).value
      : undefined;
    const props = given?.kind === 'object' ? given.cell.content.fields.get(place.name) : undefined;
    if (props && props.kind !== 'unknown') return { value: props, isConstant: false, writers: NOBODY };
    return conclude(
      inquiry,
      place,
      file,
      unknown(`nothing in the program sets this.${place.name}`, `this.${place.name}`),
      true,
      NOBODY,
    );
  }
  return new PlaceSolver(inquiry, place, file, declaration).solve();
}

function solveInstance(inquiry: Inquiry, owner: TS.Node): Solution {
  const m = wholeRun(inquiry, owner);
  const instance = runUnit(m);
  if (!m.live || instance.kind !== 'object') return open('constructing it throws');
  // The instance itself is left out of the copy wherever one of its fields refers to it.
  const fields = {
    kind: 'object',
    cell: m.store.cell(instance.cell.kind, { fields: instance.cell.content.fields }),
  } as const;
  return { value: new Copier(m, 'constant').copy(snapshot(m, fields, instance)), isConstant: true, writers: NOBODY };
}

export function solvePlace(inquiry: Inquiry, place: Place): Solution {
  const { home } = place;
  const { ts, classes } = inquiry.project;
  switch (home.kind) {
    case 'variable':
      return new PlaceSolver(inquiry, place, home.binding.name.getSourceFile(), home.binding.name.parent).solve();
    case 'pattern': {
      const { declaration } = home;
      return conclude(inquiry, place, declaration.getSourceFile(), patternValue(inquiry, declaration), true, NOBODY);
    }
    case 'field':
      return solveField(inquiry, place, home.owner);
    case 'instance':
      return solveInstance(inquiry, home.owner);
    case 'static': {
      const declaration = classes
        .indexOf(home.owner)
        .members.get(place.name)
        ?.filter(ts.isPropertyDeclaration)
        .find(({ initializer }) => initializer);
      return new PlaceSolver(inquiry, place, home.owner.getSourceFile(), declaration).solve();
    }
    case 'export':
      return new PlaceSolver(inquiry, place, home.file, home.value).solve();
    case 'global':
      return new PlaceSolver(inquiry, place, place.writes()[0]!.node.getSourceFile(), undefined).solve();
    case 'expression':
      return solveExpression(inquiry, place, home.node);
    case 'store':
      return new PlaceSolver(inquiry, place, home.node.getSourceFile(), undefined).solve();
    case 'arguments':
      return solveCalls(inquiry, place, home.unit.getSourceFile(), home.callers());
    case 'slot':
      return solveCalls(inquiry, place, home.node.getSourceFile(), home.callers());
  }
}

/** The names that take it apart find out for themselves whether it could be evaluated alone. */
function patternValue(inquiry: Inquiry, declaration: TS.VariableDeclaration): Value {
  let value: Value = UNDEFINED;
  expressionAlone(inquiry, declaration, (m) => {
    const given = valueOfDeclaration(m, declaration);
    value = m.live ? snapshot(m, given) : unknown('computing it throws');
    return UNDEFINED;
  });
  return value;
}
