// Finds the tensors in a value.
import type TS from 'typescript';
import type { ClosureValue, Scope, Value } from '../../contract/value.js';
import { heldValues } from '../../domain/values/arrays.js';
import { certainTensor } from '../../domain/values/tensors.js';
import { memberName, unwrap } from '../../syntax/nodes.js';
import type { Owned } from './handles.js';

/** How far a library looks for tensors. Each takes in those before it. */
export type Depth = 'lists' | 'objects' | 'maps';

export interface Content {
  readonly value: Value;
  /** It is there on every path, and is one value. Otherwise it may be missing, or stand for several. */
  readonly isCertain: boolean;
  /** It may be null or undefined. */
  readonly isOptional: boolean;
  readonly node: TS.Expression | undefined;
}

export function isOwned(value: Value): value is Owned {
  return value.kind === 'tensor' || value.kind === 'instance';
}

function partOfLiteral(
  ts: typeof TS,
  given: TS.Expression | undefined,
  key: number | string,
): TS.Expression | undefined {
  const node = given && unwrap(ts, given);
  if (node && ts.isArrayLiteralExpression(node))
    return node.elements.some(ts.isSpreadElement) ? undefined : node.elements[key as number];
  const property =
    node && ts.isObjectLiteralExpression(node)
      ? node.properties.find(({ name }) => memberName(ts, name) === key)
      : undefined;
  if (property && ts.isShorthandPropertyAssignment(property)) return property.name;
  return property && ts.isPropertyAssignment(property) ? property.initializer : undefined;
}

/** What is left of a value once the containers down to `depth` are taken apart, in order. */
export function leavesOf(ts: typeof TS, root: Value, depth: Depth, rootNode?: TS.Expression): Content[] {
  const leaves: Content[] = [];
  const open = new Set<object>();
  const visit = (given: Value, isCertain: boolean, isOptional: boolean, node: TS.Expression | undefined): void => {
    if (given.kind === 'optional') return visit(given.value, false, true, node);
    if (given.kind === 'unknown' && given.stale?.local) visit(given.stale.local, false, true, undefined);
    const value = certainTensor(given);
    const isContainer =
      value.kind === 'array' || (value.kind === 'object' && (value.isMap ? depth === 'maps' : depth !== 'lists'));
    if (!isContainer) return void leaves.push({ value, isCertain, isOptional, node });
    if (open.has(value.cell)) return;
    open.add(value.cell);
    const isOne = isCertain && value.cell.floor === undefined;
    if (value.kind === 'array') {
      const { content } = value.cell;
      heldValues(content).forEach((item, index) =>
        visit(item, isOne && !!content.items, isOptional, content.items && partOfLiteral(ts, node, index)),
      );
    } else {
      const { fields, rest } = value.cell.content;
      for (const [name, field] of fields)
        if (!value.class || !name.startsWith('#')) visit(field, isOne, isOptional, partOfLiteral(ts, node, name));
      if (rest) visit(rest, false, true, undefined);
    }
    open.delete(value.cell);
  };
  visit(root, true, false, rootNode);
  return leaves;
}

/** Everything that some values and scopes lead to. */
export class Reachable {
  readonly owned: Owned[] = [];
  readonly closures: ClosureValue[] = [];
  private readonly seen = new Set<object>();

  /** @param entersClosures A function leads to the variables that functions around it share. */
  constructor(private readonly entersClosures: boolean) {}

  addScope(innermost: Scope | undefined, onlyCaptured: boolean = false): this {
    for (let scope = innermost; scope && !this.seen.has(scope); scope = scope.parent) {
      if (!onlyCaptured) this.seen.add(scope);
      for (const [{ isCaptured }, { content }] of scope.variables) if (isCaptured || !onlyCaptured) this.add(content);
      this.add(scope.self);
    }
    return this;
  }

  add(root: Value | undefined): this {
    const pending = [root];
    while (pending.length > 0) {
      const value = pending.pop();
      if (!value || value.kind === 'number' || this.seen.has(value)) continue;
      this.seen.add(value);
      if (isOwned(value)) this.owned.push(value);
      else if (value.kind === 'array') pending.push(...heldValues(value.cell.content));
      else if (value.kind === 'object') pending.push(...value.cell.content.fields.values(), value.cell.content.rest);
      else if (value.kind === 'optional' || value.kind === 'promise') pending.push(value.value);
      else if (value.kind === 'unknown') pending.push(value.stale?.local, value.views?.tensor);
      else if (value.kind === 'generator') pending.push(value.element);
      else if (value.kind === 'native') pending.push(...(value.captured ?? []));
      else if (value.kind === 'closure') {
        this.closures.push(value);
        pending.push(value.boundThis);
      }
      const code = value.kind === 'object' ? value.class : value;
      if (this.entersClosures && (code?.kind === 'closure' || code?.kind === 'class')) this.addScope(code.scope, true);
    }
    return this;
  }
}
