// The code that the event loop starts: no scope is open there, so a tensor that it loses is gone for good.
import type TS from 'typescript';
import { ownMember } from '../contract/library.js';
import type { Trigger } from '../contract/ownership.js';
import { memoised, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { lookUp } from '../syntax/file-index.js';
import {
  calleeName,
  containerOf,
  hasBody,
  isAccess,
  isAsync,
  isInlineCallback,
  memberName,
  outermost,
  unwrap,
} from '../syntax/nodes.js';
import type { Project } from './project.js';

/** Why a function runs again and again. */
export interface Recurrence {
  readonly occasion: string;
  /** What the program calls the cause: `setInterval`, `onClick`. */
  readonly name: string;
  /** Undefined if it is in markup. */
  readonly node: TS.Node | undefined;
  readonly isSure?: boolean;
}

/** A place where a function is handed to what will run it. */
interface Registration extends Recurrence {
  readonly unit: TS.Node;
  readonly repeats: boolean;
  /** It runs once more each time that `node` does. */
  readonly schedules?: boolean;
}

/** The functions that are searched for what repeats one call. */
const MAX_CALLERS = 36;
const HANDLER = /^on[A-Z]?[a-z]/;

class Entries {
  private readonly registrations = new Map<TS.SourceFile, readonly Registration[]>();

  constructor(private readonly project: Project) {}

  in(file: TS.SourceFile): readonly Registration[] {
    return remembered(this.registrations, file, () => [
      ...this.byCalls(file),
      ...this.byProperties(file),
      ...this.byNames(file),
      ...this.byAttributes(file),
      ...this.byMarkup(file),
    ]);
  }

  of(unit: TS.Node): Registration[] {
    const files = this.project.importers.dependantsOf(unit.getSourceFile());
    return files.flatMap((file) => this.in(file).filter((one) => one.unit === unit));
  }

  private functionsAt(given: TS.Expression): readonly TS.Node[] {
    const { ts, callees } = this.project;
    const node = unwrap(ts, given);
    const callee = ts.isCallExpression(node) ? unwrap(ts, node.expression) : undefined;
    if (callee && isAccess(ts, callee) && calleeName(ts, callee) === 'bind') return this.functionsAt(callee.expression);
    const found = callees.denotationOf(node);
    return found?.kind === 'function' ? found.nodes : [];
  }

  private isSingle(event: string): boolean {
    return this.project.hosts.triggers.singleEvents.includes(event.toLowerCase());
  }

  private callRepeats({ arguments: args }: TS.CallExpression, { repeats }: Trigger): boolean {
    const { ts } = this.project;
    const [first, second, third] = args;
    if (repeats === 'by-dependencies')
      return !second || !ts.isArrayLiteralExpression(second) || second.elements.length > 0;
    if (repeats !== 'by-event') return repeats === 'always';
    const isOnce =
      third &&
      ts.isObjectLiteralExpression(third) &&
      third.properties.some(({ name }) => memberName(ts, name) === 'once');
    return !isOnce && first !== undefined && ts.isStringLiteralLike(first) && !this.isSingle(first.text);
  }

  private byCalls(file: TS.SourceFile): Registration[] {
    const { ts, hosts, callees } = this.project;
    const index = indexOf(ts, file);
    return Object.entries(hosts.triggers.calls).flatMap(([name, trigger]) => {
      const uses = [
        ...(index.accesses.get(name) ?? []),
        ...(index.unbound.get(name) ?? []),
        ...(lookUp(index, name, file)?.references ?? []),
      ];
      return uses.flatMap((use) => {
        const { parent: call } = outermost(ts, use);
        if (!ts.isCallExpression(call) || unwrap(ts, call.expression) !== use) return [];
        const units = call.arguments.flatMap((argument) => this.functionsAt(argument));
        // The project's own function of such a name is followed like any other.
        if (units.length === 0 || callees.functionsCalledBy(call.expression)) return [];
        return this.callbacks(call, name, trigger, units);
      });
    });
  }

  private callbacks(
    call: TS.CallExpression,
    name: string,
    trigger: Trigger,
    units: readonly TS.Node[],
  ): Registration[] {
    const { ts } = this.project;
    const [first] = call.arguments;
    const text = first && ts.isStringLiteralLike(first) ? first.text : undefined;
    // A client's `get` takes a path and a callback too, but the callback of a route takes a response as well.
    const answers = units.some(
      (unit) => (unit as TS.FunctionLikeDeclaration).parameters.length > 1 || isAsync(ts, unit),
    );
    if (trigger.isRoute && !(text?.startsWith('/') && answers)) return [];
    const occasion = trigger.repeats === 'by-event' && text ? `${text} event` : trigger.occasion;
    const repeats = this.callRepeats(call, trigger);
    return units.map((unit) => ({ ...trigger, unit, name, node: call, occasion, repeats }));
  }

  private handlers(name: string, value: TS.Expression, node: TS.Node): Registration[] {
    const event = name.slice(2).toLowerCase();
    const repeats = !this.isSingle(event);
    return this.functionsAt(value).map((unit) => ({
      unit,
      name,
      node,
      occasion: `${event} event`,
      repeats,
      schedules: this.project.ts.isBinaryExpression(node),
    }));
  }

  /** `button.onclick = run` */
  private byProperties(file: TS.SourceFile): Registration[] {
    const { ts } = this.project;
    const { propertyWrites, unbound } = indexOf(ts, file);
    return [...propertyWrites, ...unbound].flatMap(([name, targets]) =>
      (/^on[a-z]{3,}$/.test(name) ? targets : []).flatMap((target) => {
        const { parent } = target;
        return ts.isBinaryExpression(parent) && parent.left === target ? this.handlers(name, parent.right, parent) : [];
      }),
    );
  }

  /** `{ onEpochEnd() {} }` */
  private byNames(file: TS.SourceFile): Registration[] {
    const { ts, hosts, flows } = this.project;
    return indexOf(ts, file).units.flatMap((unit) => {
      const named = (ts.isExpression(unit) ? outermost(ts, unit).parent : unit) as TS.NamedDeclaration;
      const name = hasBody(ts, unit) ? memberName(ts, named.name as TS.PropertyName) : undefined;
      const trigger = name === undefined ? undefined : ownMember(hosts.triggers.members, name);
      // One that the program calls itself only shares the name, and is judged through its callers.
      return trigger && !flows.callersOf(unit).sites.some(({ kind }) => kind === 'call')
        ? { unit, name: name!, node: named.name, occasion: trigger.occasion, repeats: trigger.repeats === 'always' }
        : [];
    });
  }

  /** `<button onClick={run}>` */
  private byAttributes(file: TS.SourceFile): Registration[] {
    const { ts } = this.project;
    const found: Registration[] = [];
    const visit = (node: TS.Node): void => {
      const value =
        ts.isJsxAttribute(node) &&
        node.initializer &&
        ts.isJsxExpression(node.initializer) &&
        node.initializer.expression;
      if (value && HANDLER.test(node.name.getText())) found.push(...this.handlers(node.name.getText(), value, node));
      ts.forEachChild(node, visit);
    };
    if (/\son[A-Z]\w*\s*=\s*\{/.test(file.text)) visit(file);
    return found;
  }

  private byMarkup(file: TS.SourceFile): Registration[] {
    const { ts, pages, classes, callees } = this.project;
    const index = indexOf(ts, file);
    const uses = pages.of(file).flatMap((page) => page.uses.filter(({ event, path }) => event && path.length === 0));
    return uses.flatMap(({ name, event }) => {
      const declaration = lookUp(index, name, file)?.name.parent;
      const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
      const found = value && callees.denotationOf(value as TS.Expression);
      const methods = index.units.filter((unit) => {
        const owner = hasBody(ts, unit) ? classes.ofMember(unit) : undefined;
        return owner && classes.indexOf(owner).members.get(name)?.includes(unit);
      });
      return (found?.kind === 'function' ? found.nodes : methods).map((unit) => ({
        unit,
        name: 'in the markup',
        node: undefined,
        occasion: `${event} event`,
        repeats: !this.isSingle(event!),
      }));
    });
  }

  /** Why a registered function runs more than once, and the places on the way at which that could be stopped. */
  recurrenceOf(registration: Registration): readonly [Recurrence, ...TS.Node[]] | undefined {
    const { node, repeats, schedules, unit } = registration;
    if (repeats) return [registration];
    return node && schedules ? this.recurrenceAt(node, registration, new Set([unit])) : undefined;
  }

  private recurrenceAt(
    site: TS.Node,
    origin: Registration,
    seen: Set<TS.Node>,
  ): readonly [Recurrence, ...TS.Node[]] | undefined {
    const { ts, flows } = this.project;
    const unit = containerOf(ts, site);
    if (unit === origin.unit) return [origin];
    if (seen.has(unit) || seen.size > MAX_CALLERS || !hasBody(ts, unit)) return undefined;
    seen.add(unit);
    const registered = this.of(unit);
    const repeating = registered.find(({ repeats }) => repeats);
    if (repeating) return [repeating, site];
    const callers = isInlineCallback(ts, unit)
      ? [outermost(ts, unit).parent]
      : [...registered.flatMap(({ node }) => node ?? []), ...flows.callersOf(unit).sites.map(({ node }) => node)];
    for (const caller of callers) {
      const found = caller.parent && this.recurrenceAt(caller, origin, seen);
      if (found) return found.length > 1 ? [...found, site] : found;
    }
    return undefined;
  }
}

export const entriesOf = memoised((project: Project) => new Entries(project));
