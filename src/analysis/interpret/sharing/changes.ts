// Lays a summary of effects over a value, and finds the parts of it that they change.
import type TS from 'typescript';
import { ownMember } from '../../contract/library.js';
import { hasEscaped, isMutable } from '../../domain/state/escape.js';
import { heldValues } from '../../domain/values/arrays.js';
import { awaited, present } from '../../domain/values/make.js';
import { lastSeen } from '../../domain/values/stale.js';
import type {
  ArrayValue,
  HeapValue,
  InstanceValue,
  ObjectValue,
  TensorValue,
  UnknownValue,
  Value,
} from '../../contract/value.js';
import { builtinMethod } from '../../graph/builtin-effects.js';
import { ANY, isOutside, type Path, type Summary, summaryOfEffects } from '../../graph/effects.js';
import type { Project } from '../../graph/project.js';
import { memoised } from '../../memo.js';
import { indexOf } from '../../syntax/binder.js';
import { mentionsWithin } from '../../syntax/file-index.js';
import { thisContainerOf } from '../../syntax/nodes.js';

export type Change =
  /** Anything may become of it. */
  | { readonly kind: 'escape'; readonly value: Value }
  /** What it holds changes: its items, its entries, or a library's state. */
  | { readonly kind: 'content'; readonly value: HeapValue | UnknownValue; readonly path: Path }
  /** Markup replaces items of a list that was filled up front, which is a table and keeps its length. */
  | { readonly kind: 'items'; readonly value: ArrayValue }
  | { readonly kind: 'field'; readonly value: ObjectValue; readonly path: Path; readonly name: string }
  /** A library's method changes it, but leaves what `spares` gives of its state. */
  | { readonly kind: 'partial'; readonly value: InstanceValue; readonly spares: (state: never) => unknown };

/** What is left to lose of a value; undefined if nothing is. */
export function changeableIn(given: Value): Value | undefined {
  const seen = lastSeen(given);
  const value = seen && present(awaited(seen));
  if (!value || !isMutable(value) || hasEscaped(value)) return undefined;
  if (value.kind === 'closure' || value.kind === 'class') return value.escaped ? undefined : value;
  return value.kind === 'object' && value.symbolic ? undefined : value;
}

/** Whether a value has parts that belong to whichever place holds it, as those of a class's instance do not. */
export function isData(value: Value | undefined): boolean {
  return value !== undefined && 'cell' in value && !(value.kind === 'object' && value.class);
}

/** The uses of a function's own `this`. */
export function selvesIn(ts: typeof TS, fn: TS.Node): TS.Node[] {
  return mentionsWithin(indexOf(ts, fn.getSourceFile()), fn)
    .filter(({ kind, node }) => kind === 'this' && thisContainerOf(ts, node) === fn)
    .map(({ node }) => node);
}

/** Whether an effect writes, or calls one of JavaScript's methods that do. */
const altersData = memoised((summary: Summary) =>
  summary.effects.some(({ kind, path }) =>
    kind === 'write' ? path.length > 0 : kind === 'call' && builtinMethod(path.at(-1))?.mutates,
  ),
);

const MAX_DEPTH = 8;

export class ChangeFinder {
  readonly changes: Change[] = [];
  private readonly seen = new Map<Value, Set<Summary>>();
  private readonly lost: Value[] = [];

  /** @param hasOwnMethods What the methods of a place's object do with `this` is among the effects already. */
  constructor(
    private readonly project: Project,
    private readonly hasOwnMethods: boolean = false,
  ) {}

  find(given: Value, summary: Summary, path: Path = []): this {
    if (summary.effects.length === 0) return this;
    const value = changeableIn(given);
    if (!value) this.lost.push(present(awaited(lastSeen(given) ?? given)));
    if (!value || this.seen.get(value)?.has(summary)) return this;
    this.seen.set(value, (this.seen.get(value) ?? new Set<Summary>()).add(summary));
    if (summary.has('escape') || path.length > MAX_DEPTH) this.escape(value);
    else if (value.kind === 'unknown')
      void (altersData(summary) && this.changes.push({ kind: 'content', value, path }));
    else if (value.kind === 'tensor' || value.kind === 'instance') this.inLibraryObject(value, summary, path);
    else if (value.kind === 'array' || (value.kind === 'object' && value.isMap))
      this.inCollection(value, summary, path);
    else if (value.kind === 'object' && !value.class) this.inObject(value, summary, path);
    // Code may be run, and the fields of an instance are places of their own.
    else this.escape(value);
    return this;
  }

  /** The parts that it looked at, and those that it found had escaped. */
  visited(): Value[] {
    return [...this.seen.keys(), ...this.lost];
  }

  private escape(value: Value): void {
    this.changes.push({ kind: 'escape', value });
  }

  private inLibraryObject(value: TensorValue | InstanceValue, summary: Summary, path: Path): void {
    const { methods, setters = {} } = value.kind === 'tensor' ? value.library.tensor : value.type;
    for (const name of summary.keys()) {
      const member = summary.at(name);
      const op = ownMember(member.has('write') ? setters : methods, name);
      const mutates = op?.options.mutates;
      if (!member.has('write') && !member.has('call')) {
        if (member.effects.some((effect) => effect.kind === 'call' && builtinMethod(effect.path[0])?.mutates))
          this.escape(value);
      } else if (!op) void (builtinMethod(name)?.passes || this.escape(value));
      else if (typeof mutates === 'function' && value.kind === 'instance')
        this.changes.push({ kind: 'partial', value, spares: mutates });
      else if (mutates) this.changes.push({ kind: 'content', value, path });
    }
  }

  private inCollection(value: ArrayValue | ObjectValue, summary: Summary, path: Path): void {
    const items = value.kind === 'array' ? heldValues(value.cell.content) : fieldsOf(value);
    for (const item of items) this.find(item, summary.items(), [...path, ANY]);
    if (summary.has('lend')) this.inLent(items);
    for (const name of summary.keys()) {
      const member = summary.at(name);
      const isMethod = member.has('call') && name !== ANY && !/^\d/.test(name);
      if (isMethod && !builtinMethod(name)) return this.escape(value);
      if (
        value.kind === 'array' &&
        value.prefilled &&
        name === ANY &&
        member.has('write') &&
        member.effects.every(isOutside)
      )
        this.changes.push({ kind: 'items', value });
      else if (member.has('write') || (isMethod && builtinMethod(name)!.mutates))
        return void this.changes.push({ kind: 'content', value, path });
    }
  }

  /** A library may call the functions in what it is given. */
  private inLent(parts: readonly Value[], depth: number = 0): void {
    for (const part of parts.map(changeableIn)) {
      if (part?.kind === 'closure' || (part?.kind === 'object' && part.class)) this.escape(part);
      else if (part?.kind === 'object' && depth < 2) this.inLent(fieldsOf(part), depth + 1);
    }
  }

  private inObject(value: ObjectValue, summary: Summary, path: Path): void {
    const { fields, rest } = value.cell.content;
    if (summary.has('lend')) this.inLent(fieldsOf(value));
    if (rest) this.find(rest, summary.member(ANY), [...path, ANY]);
    const keys = [...summary.keys()];
    for (const name of keys.includes(ANY) ? new Set([...fields.keys(), ...keys]) : keys) {
      const member = summary.member(name);
      const field = fields.get(name);
      if (field) this.find(field, member, [...path, name]);
      if (member.has('call') && name !== ANY) this.inMethod(value, name, field && lastSeen(field), path);
      if (summary.at(name).has('write'))
        this.changes.push(name === ANY ? { kind: 'content', value, path } : { kind: 'field', value, path, name });
    }
  }

  private inMethod(owner: ObjectValue, name: string, given: Value | undefined, path: Path): void {
    const { ts, flows, places } = this.project;
    const method = given && present(given);
    if (method?.kind === 'closure') {
      const isCounted = this.hasOwnMethods && path.length === 0 && places.holderOf(method.node);
      if (!isCounted)
        for (const self of selvesIn(ts, method.node)) this.find(owner, summaryOfEffects(flows.of(self)), path);
    } else if (method ? method.kind === 'unknown' : owner.cell.content.open && !builtinMethod(name)) this.escape(owner);
  }
}

export function fieldsOf({ cell: { content } }: ObjectValue): Value[] {
  return [...content.fields.values(), ...(content.rest ? [content.rest] : [])];
}

/** What a list or an object holds. */
export function partsOf(value: Value): readonly Value[] {
  return value.kind === 'array' ? heldValues(value.cell.content) : value.kind === 'object' ? fieldsOf(value) : [];
}
