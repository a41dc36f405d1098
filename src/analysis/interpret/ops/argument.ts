import type TS from 'typescript';
import type { Shape, Size } from '../../../shape/index.js';
import type { Arg, ArgKind, Literal, NestedData, Picture, PictureType } from '../../contract/call.js';
import type { InstanceType, Library } from '../../contract/library.js';
import { iterate } from '../evaluate/iteration.js';
import { readMember } from '../evaluate/members.js';
import { tensorView, typedTensor } from '../evaluate/typed.js';
import type { Machine } from '../machine.js';
import { memberName, unwrap } from '../../syntax/nodes.js';
import { elementOf, itemsOf, lengthOf, listOf, stateOf } from '../../domain/values/arrays.js';
import { isNullish, number, optional, present, UNDEFINED, unknown, viewsOf } from '../../domain/values/make.js';
import { constantOf, lengthView, sizeOf } from '../../domain/values/numbers.js';
import { ownFields } from '../../domain/values/objects.js';
import { isOpen, type TensorShape } from '../../contract/open-shape.js';
import { certainTensor } from '../../domain/values/tensors.js';
import { truthOf } from '../../domain/values/truth.js';
import type { Value } from '../../contract/value.js';
import type { ModelCall } from './model-call.js';
import { readNestedData } from './nested-data.js';
import type { FileReference } from '../../contract/assets.js';
import { pictures } from '../builtins/pictures.js';
import { fileOf } from '../../domain/values/marks.js';
import { readTexts } from '../builtins/strings.js';
import { textsOf } from '../evaluate/literals.js';

const MAX_LABEL = 32;
const STILL_IMAGE = /\.(png|jpe?g|bmp)$/i;

const KINDS: Readonly<Record<Value['kind'], ArgKind>> = {
  unknown: 'unknown',
  optional: 'unknown',
  builtin: 'unknown',
  undefined: 'missing',
  null: 'missing',
  number: 'number',
  bigint: 'bigint',
  string: 'string',
  boolean: 'boolean',
  tensor: 'tensor',
  array: 'array',
  object: 'object',
  module: 'object',
  generator: 'object',
  closure: 'function',
  class: 'function',
  native: 'function',
  instance: 'instance',
  promise: 'promise',
};

const SHAPELESS: ReadonlySet<ArgKind> = new Set(['missing', 'object', 'function', 'instance', 'promise']);

export class Argument implements Arg {
  readonly value: Value;
  readonly optional: boolean;
  private readonly m: Machine;
  private nested: NestedData | undefined;

  /** @param position What to call it if its text is too long. */
  constructor(
    private readonly call: ModelCall,
    given: Value,
    readonly node: TS.Expression | undefined,
    private readonly position: string,
  ) {
    this.m = call.m;
    const inner = present(given);
    // A missing layer or model would throw before any shape mattered.
    const isUsable = inner.kind === 'tensor' || inner.kind === 'instance';
    this.value = given.kind === 'unknown' ? certainTensor(given) : isUsable ? inner : given;
    this.optional = isUsable && given.kind === 'optional';
  }

  get kind(): ArgKind {
    return KINDS[this.value.kind];
  }

  get label(): string {
    const text = this.node && unwrap(this.m.ts, this.node).getText();
    return text && text.length <= MAX_LABEL && !/[\r\n]/.test(text) ? text : this.position;
  }

  get library(): Library | undefined {
    return this.value.kind === 'tensor' ? this.value.library : undefined;
  }

  get dtype(): string | undefined {
    return this.value.kind === 'tensor' ? this.value.cell.content.dtype : undefined;
  }

  get arrayType(): string | undefined {
    return this.value.kind === 'array' ? this.value.type : undefined;
  }

  get contentsOf(): FileReference | undefined {
    return fileOf(this.value);
  }

  get picture(): Picture | undefined {
    const value = present(this.value);
    const { type, state } = value.kind === 'instance' ? value.cell.content : {};
    if (state !== undefined && type && 'picture' in type) return (type as PictureType<unknown>).picture(state);
    const isStill = fileOf(value)?.paths.every((path) => STILL_IMAGE.test(path));
    return pictures.get(value) ?? (isStill ? { isStill } : undefined);
  }

  private giveUp(): never {
    const { value } = this;
    return this.call.giveUp(value.kind === 'unknown' ? value.reason : `an argument of ${this.call.name} is not known`);
  }

  private part(value: Value, node: TS.Expression | undefined, position: string): Argument {
    return new Argument(this.call, value, node, position);
  }

  private get literal(): TS.Expression | undefined {
    return this.node && unwrap(this.m.ts, this.node);
  }

  or(fallback: Literal): Arg {
    if (this.value.kind === 'optional') return this.part(unknown('it may be left out'), this.node, this.position);
    return this.kind === 'missing' ? this.part(this.call.toValue(fallback), undefined, this.position) : this;
  }

  required(): Arg {
    return this.value.kind === 'optional' ? this.part(present(this.value), this.node, this.position) : this;
  }

  typed(): Arg {
    const { value, node } = this;
    const tensor = value.kind === 'unknown' && node ? typedTensor(this.m, value, node) : undefined;
    return tensor ? this.part(tensor, node, this.position) : this;
  }

  asList(): Arg {
    return this.kind === 'array' || this.kind === 'unknown'
      ? this
      : new ListOfOne(this.call, listOf(this.m, [this.value]), this, this.position);
  }

  get(name: string): Arg {
    const { m, value, literal } = this;
    const owner = present(value);
    const isReadable = owner.kind === 'object' || owner.kind === 'unknown' || owner.kind === 'instance';
    const field = isReadable
      ? readMember(m, owner, name)
      : this.kind === 'unknown'
        ? unknown('it is not known')
        : UNDEFINED;
    const properties = literal && m.ts.isObjectLiteralExpression(literal) ? literal.properties : [];
    if (properties.length > 0) this.call.lookups.push({ properties, name, isMissing: isNullish(field) });
    const property = properties.findLast(
      (candidate) => m.ts.isSpreadAssignment(candidate) || memberName(m.ts, candidate.name) === name,
    );
    const node =
      property &&
      (m.ts.isPropertyAssignment(property)
        ? property.initializer
        : m.ts.isShorthandPropertyAssignment(property)
          ? property.name
          : undefined);
    return this.part(value.kind === 'optional' && !isNullish(field) ? optional(field) : field, node, name);
  }

  data(): NestedData {
    return (this.nested ??= readNestedData(this.m, this.value));
  }

  anyShape(): TensorShape {
    const { m, value, call } = this;
    if (!call.operands.includes(this)) call.operands.push(this);
    if (value.kind === 'unknown' && value.views?.number === undefined) {
      // An assertion takes any library's tensors, so it does not tell whose this one is.
      if (call.isAssertion) viewsOf(value).assertedBy = call.library;
      else if (!value.views?.tensor) tensorView(m, value, call.library);
    }
    return this.data().shape;
  }

  shape(least?: number, most?: number): Shape {
    if (SHAPELESS.has(this.kind)) this.giveUp();
    const shape = this.anyShape();
    return isOpen(shape) ? this.call.choices.shapeFor(shape, least, most) : shape;
  }

  size(): Size {
    const size = sizeOf(this.m, this.value) ?? this.giveUp();
    // Left out, it would get a default that this number says nothing about.
    return this.value.kind === 'optional' && typeof size === 'number' ? this.giveUp() : size;
  }

  number(): number {
    return constantOf(this.m, this.value) ?? this.giveUp();
  }

  string(): string {
    return (this.value.kind === 'string' ? this.value.value : undefined) ?? this.giveUp();
  }

  texts(): readonly string[] {
    const value = present(this.value);
    return value.kind === 'string' ? readTexts(this.m, value) : textsOf(this.m, value);
  }

  flag(): boolean {
    return truthOf(this.m, this.value) ?? this.giveUp();
  }

  length(): Size {
    const value = present(this.value);
    if (value.kind === 'unknown') return lengthView(this.m, value);
    if (value.kind === 'array') return lengthOf(stateOf(this.m, value));
    return this.string().length;
  }

  items(): Arg[] {
    const { m, literal } = this;
    const value = present(this.value);
    const state = value.kind === 'array' ? stateOf(m, value) : this.giveUp();
    const open = state.items ? undefined : state.shapeOf;
    if (this.value.kind === 'optional' && value.kind === 'array' && value.type !== undefined) this.giveUp();
    const items = open
      ? this.call.choices.shapeFor(open).map((size) => number(size))
      : (itemsOf(m, state) ?? this.giveUp());
    const nodes =
      literal && m.ts.isArrayLiteralExpression(literal) && !literal.elements.some(m.ts.isSpreadElement)
        ? literal.elements
        : [];
    return items.map((item, index) => this.part(item, nodes[index], `item ${index}`));
  }

  element(): Arg {
    const value = present(this.value);
    const isList = value.kind === 'array' || value.kind === 'generator' || value.kind === 'unknown';
    return this.part(
      isList ? elementOf(this.m, iterate(this.m, value, this.call.node)) : this.giveUp(),
      undefined,
      'an item',
    );
  }

  sizes(): Size[] {
    return this.items().map(({ value }) => sizeOf(this.m, value) ?? this.giveUp());
  }

  asShape(): TensorShape {
    const value = present(this.value);
    const state = value.kind === 'array' ? stateOf(this.m, value) : undefined;
    return (state?.items ? undefined : state?.shapeOf) ?? this.sizes();
  }

  numbers(): number[] {
    return this.items().map((item) => item.number());
  }

  keys(): string[] {
    const fields = this.value.kind === 'object' ? ownFields(this.m, this.value) : undefined;
    return fields ? [...fields.keys()] : this.giveUp();
  }

  state<State>(type: InstanceType<State>): State | undefined {
    const { value } = this;
    return value.kind === 'instance' && value.type === type
      ? (value.cell.content.state as State | undefined)
      : undefined;
  }
}

/** Keeps the item's own expression, for messages and repairs. */
class ListOfOne extends Argument {
  constructor(
    call: ModelCall,
    list: Value,
    private readonly item: Arg,
    position: string,
  ) {
    super(call, list, undefined, position);
  }

  override items(): Arg[] {
    return [this.item];
  }
}
