import type TS from 'typescript';
import { type Facts, Fault, freshSize, nextSymbolId, same, type Shape, type Size } from '../../../shape/index.js';
import { collect } from '../builtins/array-callbacks.js';
import { argumentList, shuffleArray } from '../builtins/array-mutators.js';
import { isTypedArray, makeTypedArray } from '../builtins/typed-arrays.js';
import type { Arg, Call, Literal, ReportOptions, Picture } from '../../contract/call.js';
import type { Deployment } from '../../contract/deployment.js';
import { deploymentOf } from '../../graph/deployment.js';
import type { FindingKind } from '../../contract/finding.js';
import { type InstanceType, type Library, type Op, op } from '../../contract/library.js';
import { refreshed, staled } from '../../domain/values/stale.js';
import { lendAt } from '../sharing/interference.js';
import { sourceOf } from '../sharing/views.js';
import { apply } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { escape, weakened } from '../../domain/state/escape.js';
import { INSTANCE } from '../../domain/state/join.js';
import { mutate } from '../../domain/state/mutate.js';
import { elementOf, listOf, makeArray, sizesOf, someItems, someNumbers } from '../../domain/values/arrays.js';
import {
  boolean,
  NULL,
  number,
  optional,
  present,
  promise,
  string,
  UNDEFINED,
  unknown,
} from '../../domain/values/make.js';
import { recordOf } from '../../domain/values/objects.js';
import { isOpen, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { makeTensor, rankOf } from '../../domain/values/tensors.js';
import type { InstanceValue, Value } from '../../contract/value.js';
import { Argument } from './argument.js';
import { nameInScope } from './names-in-scope.js';
import { GiveUp, Refusal, type Report } from './outcome.js';
import type { RankChoices } from './ranks.js';
import type { OpSite } from './run-op.js';
import type { Lookup } from './unknown-options.js';
import { placeOf, wordFault } from './wording.js';
import type { Assets, FileReference, Json, ModelCandidate } from '../../contract/assets.js';
import type { Page } from '../../contract/page.js';
import { pictures } from '../builtins/pictures.js';
import { sourcesBeside } from './sources.js';
import { holding, memberWatches } from '../../domain/values/marks.js';
import { oneOf } from '../../domain/values/texts.js';
import { Summary } from '../../graph/effects.js';
import { effectsOfOtherImports } from '../../graph/json-imports.js';
import { disturb } from '../sharing/interference.js';
import { valueOfJson, valueOfJsonFile } from '../builtins/json.js';

const POSITIONS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth'].map((nth) => `the ${nth} argument`);

const SETTER = op((call, value) => void call.keep(value));

/** One run of a model. What it finds and learns is collected here, and counts only if every run agrees. */
export class ModelCall implements Call, Facts {
  readonly ts: typeof TS;
  readonly library: Library;
  readonly name: string;
  readonly node: TS.Node;
  readonly isMethod: boolean;
  readonly args: readonly Argument[];
  /** The arguments whose shape was read. */
  readonly operands: Argument[] = [];
  equalities: (readonly [Size, Size])[] = [];
  readonly expectations: (readonly [Size, Size])[] = [];
  /** The options that the model looked for in object literals. */
  readonly lookups: Lookup[] = [];
  reports: Report[] = [];
  readonly facts: Facts = this;
  hasInvoked = false;
  /** Why the model could not tell its result's shape. */
  reason: string | undefined;

  constructor(
    readonly m: Machine,
    private readonly site: OpSite,
    readonly choices: RankChoices,
  ) {
    ({ library: this.library, name: this.name, node: this.node } = site);
    const { receiver, args } = site;
    this.ts = m.ts;
    this.isMethod = receiver !== undefined;
    const first = receiver ? 1 : 0;
    const all = new Array<Argument>(first + (args?.length ?? 0));
    if (receiver) all[0] = new Argument(this, receiver.value, receiver.node, 'the tensor');
    for (let index = 0; args && index < args.length; index++)
      all[first + index] = new Argument(this, args[index]!.value, args[index]!.node, POSITIONS[index] ?? 'an argument');
    this.args = all;
  }

  get deployment(): Deployment {
    return deploymentOf(this.m.project, this.library, this.node.getSourceFile());
  }

  get isAssertion(): boolean {
    return this.site.op.options.role === 'assertion';
  }

  get inScope(): boolean {
    return this.m.scopeDepth > 0;
  }

  assumeEqual(a: Size, b: Size): void {
    if (!same(a, b)) this.equalities.push([a, b]);
  }

  expectEqual(a: Size, b: Size): void {
    if (!same(a, b) && !this.isTrial) this.expectations.push([a, b]);
  }

  /** Its arguments, and missing ones up to `count`. */
  argumentsUpTo(count: number): readonly Arg[] {
    const args: readonly Arg[] = this.args;
    if (args.length >= count) return args;
    const missing = this.arg(this.site.rest ? unknown('it is spread from a list') : UNDEFINED);
    const all = new Array<Arg>(count);
    for (let index = 0; index < count; index++) all[index] = args[index] ?? missing;
    return all;
  }

  toValue(given: Value | Literal): Value {
    if (given === undefined || given === null) return given === null ? NULL : UNDEFINED;
    if (typeof given === 'string') return string(given);
    if (typeof given === 'boolean') return boolean(given);
    if (Array.isArray(given))
      return listOf(
        this.m,
        (given as readonly (Value | Literal)[]).map((item) => this.toValue(item)),
      );
    return typeof given === 'number' || 'terms' in given ? number(given) : (given as Value);
  }

  rest(index: number): Arg {
    const { rest } = this.site;
    if (rest && index > this.args.length) return this.arg(unknown('it is spread from a list'));

    return this.arg(
      makeArray(this.m, argumentList(this.m, { args: this.args, rest }, index), 'Array'),
      'the arguments',
    );
  }

  arg(value: Value | Literal, label: string = 'the value'): Arg {
    return new Argument(this, this.toValue(value), undefined, label);
  }

  private settled(shape: TensorShape | undefined): TensorShape {
    if (!shape) return new OpenShape(this.reason ?? `the shape that ${this.name} gives depends on values`);
    return isOpen(shape) ? shape : this.m.facts.asAxes(shape);
  }

  tensor(shape: TensorShape | undefined, dtype?: string): Value {
    return makeTensor(this.m, this.library, { shape: this.settled(shape), dtype }, this.node);
  }

  shapeArray(tensor: Arg): Value {
    this.m.recorder?.parameters.inspected(tensor.value);
    const sizes = makeArray(this.m, sizesOf(tensor.data().shape), 'Array');
    // The array is the tensor's own, so changing it changes the tensor.
    if (tensor.value.kind === 'tensor' && tensor.value.library.tensor.mutable) sizes.cell.aliases = [tensor.value];
    return sizes;
  }

  rank(tensor: Arg): Size {
    this.m.recorder?.parameters.inspected(tensor.value);
    return rankOf(this.m, tensor.data().shape);
  }

  array(length: Size, element?: Value, type: string | null = 'Array'): Value {
    if (type && isTypedArray(type)) return makeTypedArray(this.m, type, length);
    // The items of a list of tensors of unknown rank need not agree on it.
    const isOpenTensor = element?.kind === 'tensor' && isOpen(element.cell.content.shape);
    return makeArray(
      this.m,
      element ? { length, element, floor: isOpenTensor ? 0 : nextSymbolId() } : someNumbers(length),
      type ?? undefined,
    );
  }

  nested(shape: TensorShape): Value {
    if (isOpen(shape))
      return shape.minRank > 0
        ? makeArray(this.m, someItems(shape.reason, shape.at(0)), 'Array')
        : unknown(shape.reason);
    const [length, ...inner] = shape;
    return length === undefined ? number() : this.array(length, inner.length > 0 ? this.nested(inner) : undefined);
  }

  record(fields: Readonly<Record<string, Value | Literal>>): Value {
    return recordOf(
      this.m,
      Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, this.toValue(value)])),
    );
  }

  promise(value: Value | Literal): Value {
    return promise(this.toValue(value));
  }

  instance<State>(type: InstanceType<State>, state: State | undefined): Value {
    return { kind: 'instance', library: this.library, type, cell: this.m.store.cell(INSTANCE, { type, state }) };
  }

  function(model: Op, captured: readonly Arg[]): Value {
    return {
      kind: 'native',
      library: this.library,
      name: this.name,
      op: model,
      captured: captured.map(({ value }) => value),
    };
  }

  unknown(reason: string): Value {
    return unknown(reason);
  }

  text(texts: readonly string[]): Value {
    return oneOf(texts);
  }

  json(json: Json): Value {
    return valueOfJson(this.m, json);
  }

  watchMembers(value: Value, onMissing: Op): Value {
    memberWatches.set(value, { library: this.library, op: onMissing });
    return value;
  }

  showing(value: Value, picture: Picture): Value {
    pictures.set(value, picture);
    return value;
  }

  asLength(size: Size): Size {
    return this.m.facts.asAxis(size);
  }

  get pages(): readonly Page[] {
    return this.m.project.pages.of(this.node.getSourceFile());
  }

  get sources(): readonly TS.SourceFile[] {
    return sourcesBeside(this.m.project, this.node.getSourceFile());
  }

  get assets(): Assets {
    return this.m.project.files.assets;
  }

  file(paths: readonly string[], access: FileReference['access']): FileReference {
    return this.m.project.files.reference(paths, access, this.node.getSourceFile());
  }

  contents(file: FileReference, as: string): Value {
    if (as === 'json') return valueOfJsonFile(this.m, file);
    return holding(as === 'text' ? { kind: 'string' } : this.array(freshSize(), undefined, as), file);
  }

  jsonModule(file: FileReference): Value {
    const value = this.contents(file, 'json');
    disturb(this.m, value, new Summary(effectsOfOtherImports(this.m.project, this.node as TS.StringLiteralLike)));
    return value;
  }

  loadModels(
    file: FileReference,
    outputsOf?: (model: ModelCandidate) => ModelCandidate['outputs'],
    isSavedByProgram: boolean = false,
  ): readonly ModelCandidate[] {
    const { project, file: root, recorder } = this.m;
    const candidates = this.assets.models(file, project.settings.models ?? {});
    const listed = outputsOf ? candidates.map((model) => ({ ...model, outputs: outputsOf(model) })) : candidates;
    // What the program saves is known from its code, and needs no file.
    const needsNoFile = isSavedByProgram && candidates.every(({ signature }) => !signature);
    if (recorder && !needsNoFile) project.files.note(root, { kind: 'load', node: this.node, candidates: listed });
    return candidates;
  }

  noteModelCall(checked: boolean): void {
    if (this.m.recorder) this.m.project.files.note(this.m.file, { kind: 'call', node: this.node, checked });
  }

  private requireMutates(target: Arg): void {
    const isMethodCall = this.isMethod && target === this.args[0] && this.ts.isCallExpression(this.node);
    if (isMethodCall && !this.site.op.options.mutates)
      throw new Error(`The model of ${this.name} changes its receiver, but is not marked \`mutates\`.`);
  }

  /** A change that rests on an assumed rank cannot be written down. */
  private get isTrial(): boolean {
    return this.choices.made.length > 0;
  }

  reshapeInPlace(tensor: Arg, shape: TensorShape | undefined): void {
    const { value } = tensor;
    this.requireMutates(tensor);
    if (value.kind !== 'tensor') return this.escape(tensor);
    mutate(this.m, value, { ...value.cell.content, shape: this.settled(this.isTrial ? undefined : shape) });
    if (this.isTrial) this.giveUp('its rank is not known');
  }

  update<State>(instance: Arg, type: InstanceType<State>, state: State | undefined): void {
    const value = instance.value as InstanceValue;
    if (value.type !== type || value.cell.content.state === state) return;
    this.requireMutates(instance);
    if (this.isTrial) return escape(this.m, value);
    mutate(this.m, value, value.cell.content.escaped ? weakened({ type, state }) : { type, state });
  }

  escape(arg: Arg): void {
    escape(this.m, arg.value);
  }

  keep({ value, node }: Arg): void {
    if (node) lendAt(this.m, value, node);
    else escape(this.m, value);
  }

  slot(initial: Value | Literal): { readonly value: Value; readonly setter: Value } {
    const place = this.m.project.places.slot(this.node, this.site.op.options.flow!.slot!);
    return {
      value: staled(this.toValue(initial), sourceOf(place)),
      setter: { kind: 'native', library: this.library, name: 'set', op: SETTER, sets: place },
    };
  }

  valueAt(node: TS.Expression): Arg {
    return this.arg(this.m.invariantAt(sourceOf(this.m.project.places.expression(node))));
  }

  instanceOf({ value }: Arg): Value {
    return value.kind === 'class' ? this.m.selfOf(value) : this.giveUp('its class is not known');
  }

  contentOfStore(made: TS.Node): Value {
    const place = this.m.project.places.store(made as TS.Expression) ?? this.giveUp('it is not known');
    return refreshed(this.m, staled(undefined, sourceOf(place)));
  }

  getter(callback: Arg): Value {
    const { value } = callback;
    return value.kind === 'closure' ? { ...value, isGetter: true } : this.giveUp('its function is not known');
  }

  optional(value: Value): Value {
    return optional(value);
  }

  exit(): void {
    this.m.live = false;
  }

  shuffle({ value }: Arg): void {
    const list = present(value);
    if (list.kind === 'array') shuffleArray(this.m, list);
  }

  invoke(callback: Arg, args: readonly (Value | Literal)[], times: 'once' | 'repeated' = 'once'): Value {
    const { m, node: site } = this;
    const values = args.map((value) => this.toValue(value));
    this.hasInvoked = true;
    if (times === 'repeated')
      return elementOf(
        m,
        collect(m, freshSize(), callback.value, { site, args: [] }, () => values),
      );
    return apply(m, callback.value, { site, args: values.map((value) => ({ value })) });
  }

  assumeShape(tensor: Arg, wanted: Shape | { readonly front: Shape; readonly back: Shape }): void {
    const shape = tensor.anyShape();
    const { front, back } = 'front' in wanted ? wanted : { front: wanted, back: [] };
    if (isOpen(shape) && !('front' in wanted)) this.facts.assumeEqual(shape.rank, wanted.length);
    for (const [axis, size] of [
      ...front.entries(),
      ...back.map((last, index) => [index - back.length, last] as const),
    ]) {
      const actual = shape.at(axis);
      if (actual === undefined) continue;
      this.facts.assumeEqual(actual, size);
      if (this.isAssertion) this.m.recorder?.noteAsserted(actual);
    }
  }

  wasChecked(a: Size, b?: Size): boolean {
    return this.m.checks.has(a, b);
  }

  trustsClaims(): boolean {
    return this.m.environment.trustsClaims();
  }

  describe(kind: FindingKind, text: string, options: ReportOptions = {}): Report {
    const operands = options.operands ?? (kind === 'dtype' ? this.args : [...this.operands]);
    return {
      kind,
      library: this.library,
      message: () => wordFault(this.m, this, kind, text, { ...options, operands }),
      at: options.at,
      repairs: options.repairs?.filter((repair) => repair !== undefined) ?? [],
      details: options.details ?? {},
    };
  }

  fail(kind: FindingKind, text: string, options?: ReportOptions): never {
    throw new Refusal(this.describe(kind, text, options));
  }

  report(kind: FindingKind, text: string, options?: ReportOptions): void {
    this.reports.push(this.describe(kind, text, options));
  }

  amend<T>(run: () => T, options: (fault: Fault) => ReportOptions & { readonly text?: string }): T {
    try {
      return run();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const amendments = options(error);
      return this.fail(error.kind, amendments.text ?? error.text, amendments);
    }
  }

  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof GiveUp) || this.choices.impossible) throw error;
      this.reason ??= error.reason;
      return undefined;
    }
  }

  giveUp(reason: string): never {
    throw new GiveUp(reason);
  }

  place(node: TS.Node): string {
    return placeOf(this.m, node);
  }

  nameInScope(path: readonly string[]): string | undefined {
    return nameInScope(this.m, this.library, path, this.node);
  }
}
