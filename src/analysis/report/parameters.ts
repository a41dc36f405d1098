import type TS from 'typescript';
import { involves, same, type Size, soleAtom } from '../../shape/index.js';
import type { Library } from '../contract/library.js';
import type { DemandedSize, TensorParameter } from '../contract/result.js';
import type { Machine } from '../interpret/machine.js';
import type { ModelCall } from '../interpret/ops/model-call.js';
import type { Project } from '../graph/project.js';
import { annotationOf, declaredTensor } from '../graph/tensor-types.js';
import { once } from '../memo.js';
import { axesAt, type EntrySize, EntrySizes } from './entry-sizes.js';
import { indexOf } from '../syntax/binder.js';
import { contains, memberName } from '../syntax/nodes.js';
import { ON_EVERY_PATH } from '../domain/state/join.js';
import { present } from '../domain/values/make.js';
import { isOpen, type TensorShape } from '../contract/open-shape.js';
import { certainTensor, closeShape } from '../domain/values/tensors.js';
import type { Cell, Test, Value } from '../contract/value.js';

interface Tracked {
  readonly declaration: TS.ParameterDeclaration | TS.BindingElement;
  /** Its type makes it a tensor. */
  readonly typed: boolean;
  readonly value: Value;
  /** Its shape on entry, if its type makes it a tensor. */
  readonly shape: TensorShape | undefined;
  readonly asserted: Cell<boolean>;
  library?: Library;
  uncheckedUse?: TS.Node;
}

function sizesIn(test: Test | undefined): Size[] {
  if (!test) return [];
  return test.relation === 'not'
    ? sizesIn(test.test)
    : test.relation === 'and'
      ? test.tests.flatMap(sizesIn)
      : [test.left, test.right];
}

function shapeOnEntry({ shape, value }: Tracked): TensorShape | undefined {
  return shape ?? (value.kind === 'unknown' ? value.views?.shape : undefined);
}

function demandOf(shape: TensorShape, demanded: (size: Size) => DemandedSize): TensorParameter['demand'] {
  if (!isOpen(shape)) return shape.map(demanded);
  const isStated = ({ value, spellings }: DemandedSize): boolean => value !== undefined || spellings.length > 0;
  const [front, back] = [shape.front, shape.back]
    .map((end) => end.map(demanded))
    .map((end) => end.slice(0, end.findLastIndex(isStated) + 1));
  // The two ends may overlap, so only one can be asserted.
  return back!.length > 0 ? ['...', ...back!.reverse()] : [...front!, '...'];
}

function isOptional(ts: typeof TS, { declaration, value }: Tracked): boolean {
  const isMarked = ts.isParameter(declaration) && declaration.questionToken !== undefined;
  return isMarked || value.kind === 'optional' || declaration.initializer !== undefined;
}

function declaredRankOf(project: Project, declaration: Tracked['declaration']): number | undefined {
  const { ts } = project;
  const annotated = ts.isParameter(declaration) ? annotationOf(ts, declaration) : declaration.name;
  const type = annotated && declaredTensor(project, annotated);
  return type?.rank ?? type?.claimedRank;
}

/** Follows the tensor parameters of the function being analysed: whether each is asserted before it is used. */
export class Parameters {
  private readonly tracked: Tracked[] = [];
  /** The parameters whose shapes were read, in order. */
  private readonly inspections: Tracked[] = [];
  private readonly assertedInOrder: Tracked[] = [];
  /** The sizes that ops have needed to equal others. */
  private readonly tied: Size[] = [];
  private checking = 0;

  constructor(
    private readonly m: Machine,
    private readonly anchorOf: (node: TS.Node) => TS.Node,
  ) {}

  /** Marks the start of a condition, for `checked`. */
  get position(): number {
    return this.inspections.length;
  }

  track(declaration: Tracked['declaration'], given: Value): void {
    const { m } = this;
    const value = certainTensor(given);
    if (!m.frame.inRoot || !m.ts.isIdentifier(declaration.name) || declaration.dotDotDotToken) return;
    if (value.kind !== 'tensor' && value.kind !== 'unknown') return;
    const tensor = value.kind === 'tensor' ? value : undefined;
    const asserted = m.store.cell(ON_EVERY_PATH, false, 0);
    this.tracked.push({
      declaration,
      typed: tensor !== undefined,
      value: given,
      shape: tensor?.cell.content.shape,
      asserted,
      library: tensor?.library ?? (value.kind === 'unknown' ? value.views?.claimedBy : undefined),
    });
  }

  private find(given: Value): Tracked | undefined {
    const wanted = present(given);
    for (let index = 0; index < this.tracked.length; index++) {
      const { value } = this.tracked[index]!;
      if (present(value) === wanted || (value.kind === 'unknown' && value.views?.tensor === wanted))
        return this.tracked[index];
    }
    return undefined;
  }

  inspected(value: Value): void {
    const parameter = this.find(value);
    if (parameter) this.inspections.push(parameter);
  }

  private assert(value: Value): void {
    const parameter = this.find(value);
    if (!parameter || this.isInSubmodule) return;
    this.m.store.write(parameter.asserted, true);
    this.assertedInOrder.push(parameter);
  }

  /** Marks the start of an `if`'s arms, for `guarded`. */
  get assertions(): number {
    return this.assertedInOrder.length;
  }

  /** `if (x) assertShape(x, ...)` asserts all that can be asserted of `x`. */
  guarded(condition: TS.Expression, since: number): void {
    if (since === this.assertions) return;
    for (const { declaration, asserted } of this.assertedInOrder.slice(since)) {
      const uses = indexOf(this.m.ts, declaration.getSourceFile()).bindings.get(declaration.name)?.references ?? [];
      if (this.m.frame.inRoot && uses.some((use) => contains(condition, use))) this.m.store.write(asserted, true);
    }
  }

  /** A check that throws was made. It counts for the shapes that it compared, and those read `since` it began. */
  checked(test: Test | undefined, since: number | undefined): void {
    if (this.tracked.length === 0 || this.isInSubmodule) return;
    const compared = sizesIn(test);
    const isPartOfTest = (size: Size): boolean => {
      const atom = soleAtom(size);
      return atom !== undefined && compared.some((side) => involves(side, atom));
    };
    const isCompared = (parameter: Tracked): boolean => {
      const shape = shapeOnEntry(parameter) ?? [];
      const sizes = (isOpen(shape) ? [shape.rank, ...shape.front, ...shape.back] : shape).map((size) =>
        this.m.facts.resolve(size),
      );
      return sizes.some(isPartOfTest);
    };
    for (const parameter of [
      ...this.inspections.slice(since ?? Infinity),
      ...(test ? this.tracked.filter(isCompared) : []),
    ]) {
      this.m.store.write(parameter.asserted, true);
    }
  }

  /** Runs a call that is named like a check. A parameter that it hands to unknown code counts as asserted. */
  whileChecking<T>(run: () => T): T {
    this.checking++;
    const result = run();
    this.checking--;
    return result;
  }

  givenToOp({ operands, args, node, library, equalities }: ModelCall, isAssertion: boolean): void {
    if (this.tracked.length > 0) for (const pair of equalities) this.tied.push(...pair);
    for (let index = 0; this.tracked.length > 0 && index < operands.length + args.length; index++) {
      const { value } = operands[index] ?? args[index - operands.length]!;
      if (index >= operands.length && value.kind !== 'tensor') continue;
      if (isAssertion) this.assert(value);
      else this.used(value, node, library);
    }
  }

  /** A `forward` has called another. What that one asserts does not name the root's caller. */
  private get isInSubmodule(): boolean {
    const { ts, frames } = this.m;
    const [root, ...callees] = frames.map(({ unit }) =>
      ts.isMethodDeclaration(unit) ? memberName(ts, unit.name) : undefined,
    );
    return root !== undefined && callees.includes(root);
  }

  private used(value: Value, node: TS.Node, library: Library | undefined): void {
    const parameter = this.find(value);
    if (!parameter) return;
    parameter.library ??= library;
    if (!parameter.asserted.content && this.checking === 0) parameter.uncheckedUse ??= this.anchorOf(node);
  }

  passedOn(value: Value, node: TS.Node): void {
    if (this.checking > 0) this.assert(value);
    else if (certainTensor(value).kind === 'tensor') this.used(value, node, undefined);
  }

  /** Call it at the function's end, where the facts are those of every path that returns. */
  summarise(): TensorParameter[] {
    const { m } = this;
    const { project } = m;
    const tensors = this.tracked.filter(({ library }) => library);
    const names = new Set(tensors.map(({ declaration }) => declaration.name));
    const entrySizes = once(() => new EntrySizes(m, m.frame.unit as TS.FunctionLikeDeclaration, names));
    const earlier: EntrySize[] = [];
    const demanded = (given: Size): DemandedSize => {
      const size = m.facts.resolve(given);
      const isTied = typeof size === 'number' || this.tied.some((other) => same(m.facts.resolve(other), size));
      return {
        value: typeof size === 'number' ? size : undefined,
        spellings: isTied ? entrySizes().spell(size, earlier) : [],
      };
    };
    return tensors.map((parameter) => {
      const { declaration, uncheckedUse } = parameter;
      const [name, library] = [declaration.name as TS.Identifier, parameter.library!];
      const shape = shapeOnEntry(parameter);
      const optional = isOptional(m.ts, parameter);
      const mayBeOther = optional || !parameter.typed;
      const demand = shape && m.live && uncheckedUse ? demandOf(closeShape(m, shape), demanded) : (['...'] as const);
      if (shape && !optional) earlier.push(...axesAt(m, [name.text], library, shape));
      return {
        name,
        library,
        uncheckedUse,
        demand,
        isOptional: optional,
        mayBeOther,
        get declaredRank() {
          return declaredRankOf(project, declaration);
        },
      };
    });
  }
}
