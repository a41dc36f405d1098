import type TS from 'typescript';
import type { ClassNode } from '../syntax/class-index.js';
import type { Binding, Mention } from '../syntax/file-index.js';
import type { Origin } from './origins.js';
import type { Project } from './project.js';
import { annotatedClass } from './annotated-class.js';
import { namesGlobalObject } from './builtin-effects.js';
import { literalHolding } from './components.js';
import { isWriteTarget, thisContainerOf } from '../syntax/nodes.js';
import { isTensorType } from './tensor-types.js';
import { isCommonMethod } from './vocabulary.js';

/** A class may extend itself through a cycle of imports. */
const MAX_BASES = 32;

/** Repeats come close together, and a long list would make the search for one quadratic. */
const RECENT = 64;

function addOnce<T>(list: T[], item: T): void {
  if (!list.includes(item, -RECENT)) list.push(item);
}

/** What the text of one piece of code shows of the code that it runs and the values that it reads. */
export class Dependencies {
  /** It calls a library itself. */
  usesLibrary = false;
  /** That, or it has another sign of a tensor: a method, a type. */
  hasOp = false;
  /** The functions that it calls, and the code that gives their values to the variables and fields that it reads. */
  readonly runs: TS.Node[] = [];
  /** The classes and functions that it gets hold of, whose code runs only if something calls it. */
  readonly classes: ClassNode[] = [];
  readonly tabled: TS.Node[] = [];
  /** It gets hold of the whole of a module that reaches a library. */
  holdsModule = false;
  /** The methods that it calls on values of no known class. Undefined stands for calling or constructing the value. */
  readonly calls: (string | undefined)[] = [];
  /** The methods that it calls on what its caller gives it: a parameter, or `this`. */
  readonly callsOnGiven: (string | undefined)[] = [];

  /** @param isLocal Whether the code that gives a variable its value is accounted for already. */
  constructor(
    private readonly project: Project,
    readonly file: TS.SourceFile,
    mentions: readonly Mention[],
    private readonly isLocal: (binding: Binding) => boolean,
  ) {
    for (let index = 0; index < mentions.length; index++) {
      const mention = mentions[index]!;
      const { kind, use } = mention;
      if (kind === 'type') this.hasOp ||= isTensorType(project, mention.node as TS.TypeNode);
      else if (kind === 'member') this.addMember(mention);
      else if (use === 'declared' || use === 'written') continue;
      else if (kind === 'name') this.addName(mention);
      else this.addSelf(mention);
    }
  }

  private isHousekeeping(name: string): boolean {
    return this.project.vocabulary.housekeeping.test(name);
  }

  addCode(code: readonly TS.Node[]): void {
    for (let index = 0; index < code.length; index++) addOnce(this.runs, code[index]!);
  }

  private addName(mention: Mention): void {
    const { project } = this;
    const { text, use, member, node } = mention;
    const binding =
      mention.binding?.isAmbient === false ? mention.binding : project.globals.bindingOf(node as TS.Identifier);
    const isOnGlobal = !binding && member !== undefined && namesGlobalObject(text);
    const origin = binding
      ? project.origins.of(binding)
      : project.origins.ofGlobal(isOnGlobal ? member : text, this.file);
    if (origin.kind === 'library') {
      if (use !== 'read' && !this.isHousekeeping(text) && !this.isHousekeeping(member ?? ''))
        this.usesLibrary = this.hasOp = true;
    } else if (!binding) {
      if (text === 'require' || text === 'import') this.addInlineImport(mention);
      else if (origin.kind === 'variable') this.addCode(origin.code);
    } else if (origin.kind === 'host') {
      return;
    } else if (origin.kind !== 'variable') {
      this.addOrigin(origin, mention, member);
    } else {
      if (member === undefined && (use === 'called' || use === 'constructed')) this.addCall(origin, undefined);
      if (!this.isLocal(binding)) this.addCode(origin.code);
    }
  }

  private addCall(receiver: Origin | undefined, name: string | undefined): void {
    addOnce(this.calls, name);
    // A receiver that is no plain name may be a field, which the constructor's caller gave.
    if (!receiver || (receiver.kind === 'variable' && receiver.isParameter)) addOnce(this.callsOnGiven, name);
  }

  /** One that a variable is declared with is found by way of that variable. */
  private addInlineImport(mention: Mention): void {
    const { ts, origins } = this.project;
    const call = mention.node.parent;
    const user = ts.isAwaitExpression(call.parent) ? call.parent.parent : call.parent;
    if (
      ts.isCallExpression(call) &&
      call.arguments[0] &&
      !ts.isVariableDeclaration(user) &&
      !ts.isExpressionStatement(user)
    )
      this.addOrigin(origins.somewhereIn(call.arguments[0]), mention, undefined);
  }

  private addOrigin(origin: Origin, mention: Mention, member: string | undefined): void {
    const { origins, reach } = this.project;
    const { use } = mention;
    if (origin.kind === 'library') {
      this.hasOp ||= !this.isHousekeeping(mention.member ?? '');
    } else if (origin.kind === 'module' && member !== undefined) {
      this.addOrigin(origins.ofExport(origin.file, member), mention, undefined);
    } else if (origin.kind === 'module' && use !== 'called' && use !== 'constructed') {
      this.holdsModule ||= reach.includes(origin.file);
    } else if ('file' in origin) {
      this.hasOp ||= reach.includes(origin.file);
    } else if ('code' in origin) {
      // A function that a file exports, or puts in a table, is not called by that.
      const isTabled = use === 'stored' && origin.kind === 'function' && mention.container === this.file;
      if (isTabled) this.tabled.push(...origin.code);
      else this.addCode(origin.code);
    } else if (origin.kind === 'host') {
      return;
    } else if (member !== undefined && member !== 'prototype') {
      this.addClassMember(origin.node, member);
    } else if (use !== 'read' || mention.member !== undefined) {
      addOnce(this.classes, origin.node);
      if (use === 'constructed') this.addClassMember(origin.node, undefined);
      if (use === 'constructed') this.addCode([...this.project.classes.indexOf(origin.node).getters]);
    }
  }

  private addSelf({ kind, node, member, use }: Mention): void {
    const { ts, origins } = this.project;
    const isReplaced = use === 'changed' && isWriteTarget(ts, node.parent);
    if (isReplaced) return;
    const owner = this.project.classes.ofThis(node);
    if (!owner) return this.addHolder(node);
    const base = kind === 'super' ? origins.baseOf(owner) : undefined;
    if (base?.kind === 'class') this.addClassMember(base.node, member);
    if (base) return;
    if (member === undefined && use !== 'passed') addOnce(this.classes, owner);
    if (member !== undefined || use === 'stored') this.addClassMember(owner, member);
    // The method may be that of a class which extends this one.
    if (use === 'called' || use === 'constructed') addOnce(this.callsOnGiven, member);
  }

  /** The `this` of an object literal's method is that object. */
  private addHolder(self: TS.Node): void {
    const method = thisContainerOf(this.project.ts, self);
    const literal = method.parent && literalHolding(this.project.ts, method);
    if (literal) addOnce(this.runs, literal);
  }

  /** Without a name, it is about constructing an instance. */
  addClassMember(owner: ClassNode, name: string | undefined, depth: number = 0): void {
    const { origins, reach, classes } = this.project;
    const { code, isFunction } = classes.sourcesOf(owner, name);
    this.addCode(code);
    if (isFunction || depth > MAX_BASES) return;
    const base = origins.baseOf(owner);
    if (base.kind === 'class') this.addClassMember(base.node, name, depth + 1);
    else if ('file' in base) this.hasOp ||= reach.includes(base.file);
    else if ('code' in base) this.addCode(base.code);
    else this.hasOp ||= base.kind === 'library' && name !== undefined && this.project.vocabulary.modelCalls.has(name);
  }

  /** A method that only tensors have is a sign, as are a `shape` that they may lack and a library kept in a field. */
  private addMember({ text, use, member, owner }: Mention): void {
    const { vocabulary, reach, origins } = this.project;
    if (text === 'shape') this.hasOp ||= reach.mayLack(this.file, text);
    else if (member !== undefined) this.hasOp ||= vocabulary.namespaces.has(text) && !this.isHousekeeping(member);
    else if (use === 'called' || use === 'constructed') {
      // What is called on `this`, a module, a class or a global is found by way of that.
      const receiver = owner?.binding && origins.of(owner.binding);
      const isOnValue = receiver ? receiver.kind === 'variable' : !owner;
      if (isOnValue) this.addCall(receiver, use === 'called' ? text : undefined);
      const annotated = isOnValue ? annotatedClass(this.project, owner?.binding?.name.parent) : undefined;
      if (annotated) this.addClassMember(annotated, text);
      const isOnGlobal = owner?.kind === 'name' && !receiver && !/^([A-Z]|console)/.test(owner.text);
      this.hasOp ||= (isOnValue || isOnGlobal) && !isCommonMethod(text) && reach.hasTensorMethod(this.file, text);
      this.hasOp ||= use === 'called' && reach.hasModelCall(this.file, text);
    }
  }
}
