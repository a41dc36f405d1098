// Frees what a function loses: a scope around an expression for its intermediates, and a call after a variable's last use.
import type TS from 'typescript';
import type { Library } from '../../contract/library.js';
import type { Repair, Rewrite } from '../../contract/repair.js';
import type { Loss } from '../../interpret/lifetimes/losses.js';
import type { Tracker } from '../../interpret/lifetimes/tracker.js';
import { nameInScope } from '../../interpret/ops/names-in-scope.js';
import { append } from '../../memo.js';
import { indexOf, referencesOf } from '../../syntax/binder.js';
import { contains, isAccess, isInvocation, outermost, unwrap } from '../../syntax/nodes.js';
import { Proofs } from './proofs.js';
import { lookUp } from '../../syntax/file-index.js';

interface Step {
  readonly rewrite: Rewrite;
  readonly safe: boolean;
}

class LeakRepairs {
  private readonly ts: typeof TS;
  private readonly proofs: Proofs;

  constructor(
    private readonly tracker: Tracker,
    private readonly library: Library,
  ) {
    this.ts = tracker.m.ts;
    this.proofs = new Proofs(tracker, library);
  }

  private nameOf(role: 'scope' | 'free', node: TS.Node): string | undefined {
    return nameInScope(this.tracker.m, this.library, [this.library.lifetimes!.names![role]!], node);
  }

  /** The op that takes the value of `node` as its receiver, its argument or an item of one, and is done when it returns. */
  private consumerOf(node: TS.Node): TS.Node | undefined {
    const { ts } = this;
    const { parent } = outermost(ts, node);
    if (ts.isArrayLiteralExpression(parent)) return this.consumerOf(parent);
    const call = isAccess(ts, parent) ? outermost(ts, parent).parent : parent;
    return isInvocation(ts, call) && this.proofs.isPlainOp(call) ? call : undefined;
  }

  scopes(sites: readonly TS.Node[]): Step[] {
    const wholes = new Set<TS.Node>();
    for (const site of sites) {
      let whole = this.consumerOf(site);
      for (let next = whole; next; next = this.consumerOf(next)) whole = next;
      if (whole) wholes.add(whole);
    }
    return [...wholes].flatMap((whole) => {
      const scope = this.nameOf('scope', whole);
      const isNested = [...wholes].some((other) => other !== whole && contains(other, whole));
      if (!scope || isNested || this.proofs.suspends(whole) || this.ts.isOptionalChain(whole)) return [];
      const rewrite = { kind: 'wrap', node: whole as TS.Expression, before: `${scope}(() => `, after: ')' } as const;
      return { rewrite, safe: this.proofs.canScope(whole) };
    });
  }

  private freeName(statement: TS.Statement, taken: readonly string[], count: number = 1): string {
    const name = `output${count > 1 ? count : ''}`;
    const isUsed =
      taken.includes(name) ||
      lookUp(indexOf(this.ts, statement.getSourceFile()), name, statement) ||
      new RegExp(`\\b${name}\\b`).test(statement.parent.getText());
    return isUsed ? this.freeName(statement, taken, count + 1) : name;
  }

  /** `await x.neg().data()` loses a tensor that has no name to free it by, and that a scope cannot hand on. */
  reads(sites: readonly TS.Node[]): (Step & { readonly node: TS.Node })[] {
    const { ts, proofs } = this;
    const taken: string[] = [];
    return sites.flatMap((site) => {
      const statement = proofs.statementStartingWithReadOf(site);
      const scope = this.nameOf('scope', site);
      if (!statement || !scope || proofs.suspends(site) || ts.isOptionalChain(site)) return [];
      const name = this.freeName(statement, taken);
      taken.push(name);
      const needsScope = sites.some((other) => other !== site && contains(site, other));
      const [before, after] = needsScope ? [`${scope}(() => `, ')'] : ['', ''];
      const { parent } = outermost(ts, site);
      const receiver = (parent as TS.PropertyAccessExpression).expression;
      const node = ts.isParenthesizedExpression(receiver) ? receiver.expression : receiver;
      const statements = [`${name}.${this.library.lifetimes!.names!.free}()`];
      const rewrites: Rewrite[] = [
        { kind: 'declare', node, name, before, after },
        { kind: 'clean-up', node: statement, statements, isNeeded: true },
      ];
      return {
        node: site,
        rewrite: { kind: 'all', rewrites },
        safe: proofs.isFresh(node) && (!needsScope || proofs.canScope(node)),
      };
    });
  }

  /** The statement after which a variable is done with, or the jump that it is lost at before that. */
  private endOf(name: TS.Identifier, { exit }: Loss): TS.Statement | undefined {
    const { ts } = this;
    const own = ts.findAncestor(name, ts.isVariableStatement);
    if (!own || !(ts.isBlock(own.parent) || ts.isSourceFile(own.parent))) return undefined;
    const uses = [name, ...referencesOf(ts, name)];
    const last = own.parent.statements.findLast((statement) => uses.some((use) => contains(statement, use)))!;
    return exit && exit.pos >= own.end && exit.end <= last.end ? (exit as TS.Statement) : last;
  }

  /** `dispose(a, b)` frees only `a`. */
  private listed(end: TS.Statement, names: readonly TS.Identifier[]): Rewrite | undefined {
    const { ts } = this;
    const call = ts.isExpressionStatement(end) && ts.isCallExpression(end.expression) ? end.expression : undefined;
    const [first, ...ignored] = call && this.proofs.frees(call) ? call.arguments : [];
    const isLost = (argument: TS.Expression): boolean =>
      names.some(({ text }) => text === unwrap(ts, argument).getText());
    if (!first || ignored.length !== names.length || !ignored.every(isLost)) return undefined;
    const rewrites: Rewrite[] = [
      { kind: 'wrap', node: first, before: '[', after: '' },
      { kind: 'wrap', node: ignored.at(-1)!, before: '', after: ']' },
    ];
    return { kind: 'all', rewrites };
  }

  disposals(losses: readonly Loss[], onlySafe: boolean): Step[] {
    const { ts, proofs } = this;
    const byEnd = new Map<TS.Statement, TS.Identifier[]>();
    for (const loss of losses) {
      const name = loss.handle.names.find(({ parent }) =>
        contains(ts.findAncestor(parent, ts.isVariableDeclaration)!, loss.site),
      );
      const end = name && proofs.canDispose(name, loss.site, onlySafe) && this.endOf(name, loss);
      if (!end || byEnd.get(end)?.includes(name)) continue;
      append(byEnd, end, name);
    }
    return [...byEnd].flatMap(([end, names]) => {
      const [first] = names as [TS.Identifier];
      const free = this.nameOf('free', end);
      const list = names.length > 1 ? `[${names.map(({ text }) => text).join(', ')}]` : first.text;
      const statements =
        names.every((name) => proofs.isOneTensor(name)) && (names.length === 1 || !free)
          ? names.map(({ text }) => `${text}.${this.library.lifetimes!.names!.free}()`)
          : free && [`${free}(${list})`];
      if (!statements) return [];
      const isNeeded = names.some((name) => referencesOf(ts, name).some((use) => contains(end, use)));
      return {
        rewrite: this.listed(end, names) ?? { kind: 'clean-up', node: end, statements, isNeeded },
        safe: onlySafe,
      };
    });
  }
}

/** One statement is cleaned up after once, since a `return` is rewritten for that. */
function merged(rewrites: readonly Rewrite[]): Rewrite[] {
  const all = rewrites.flatMap((rewrite) => (rewrite.kind === 'all' ? rewrite.rewrites : rewrite));
  const cleanUps = new Map<TS.Node, Extract<Rewrite, { kind: 'clean-up' }>>();
  for (const next of all.filter((rewrite) => rewrite.kind === 'clean-up')) {
    const { statements = [], isNeeded = false } = cleanUps.get(next.node) ?? {};
    cleanUps.set(next.node, {
      ...next,
      statements: [...statements, ...next.statements],
      isNeeded: isNeeded || next.isNeeded,
    });
  }
  return [...all.filter(({ kind }) => kind !== 'clean-up'), ...cleanUps.values()];
}

function repairOf(scopes: readonly Step[], disposals: readonly Step[], safe: boolean): Repair {
  const title = [scopes.length > 0 && 'wrap the ops in tidy', disposals.length > 0 && 'dispose after the last use']
    .filter(Boolean)
    .join(', and ');
  const rewrites = merged([...scopes, ...disposals].map(({ rewrite }) => rewrite));
  return { title: `${title[0]!.toUpperCase()}${title.slice(1)}.`, rewrite: { kind: 'all', rewrites }, safe };
}

/** A fix for the losses that one can be proved safe for, or else a suggestion. */
export function repairsOfLeak(tracker: Tracker, losses: readonly Loss[]): Repair[] {
  const repairs = new LeakRepairs(tracker, losses[0]!.handle.library);
  const sites = [...new Set(losses.map(({ site }) => site))];
  const reads = repairs.reads(sites);
  const scopes = repairs.scopes(sites.filter((site) => !reads.some(({ node }) => contains(node, site))));
  const isLeanedOn = losses.some(({ handle }) =>
    handle.storage.handles.some((other) => other !== handle && other.mayOutlive),
  );
  for (const safe of isLeanedOn ? [false] : [true, false]) {
    const own = scopes.filter((step) => step.safe || !safe);
    const disposals = [...reads.filter((step) => step.safe || !safe), ...repairs.disposals(losses, safe)];
    if (own.length + disposals.length > 0) return [repairOf(own, disposals, safe)];
  }
  return [];
}
