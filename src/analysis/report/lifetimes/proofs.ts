// What a repair of a leak must prove from the text, since it has to hold for every caller and not only for those run.
import type TS from 'typescript';
import type { Library } from '../../contract/library.js';
import { onlyBorrows } from '../../graph/borrowing.js';
import { onlyReads } from '../../graph/builtin-effects.js';
import type { Project } from '../../graph/project.js';
import type { Tracker } from '../../interpret/lifetimes/tracker.js';
import type { SeenOp } from '../../interpret/lifetimes/transfers.js';
import { indexOf } from '../../syntax/binder.js';
import { isExportedDeclaration } from '../../syntax/exports.js';
import {
  assignmentTo,
  contains,
  containerOf,
  hasBody,
  type Invocation,
  isAccess,
  isAssignment,
  isAsync,
  isCallee,
  isInvocation,
  isWrapper,
  outermost,
  unwrap,
} from '../../syntax/nodes.js';

const MAX_DEPTH = 6;
const FRESH: readonly string[] = ['new', 'view', 'outputs'];

export class Proofs {
  private readonly ts: typeof TS;
  private readonly project: Project;
  private readonly seen: ReadonlyMap<TS.Node, SeenOp>;

  constructor(
    { m, transfers }: Tracker,
    private readonly library: Library,
  ) {
    ({ ts: this.ts, project: this.project } = m);
    this.seen = transfers.seen;
  }

  private some(node: TS.Node, test: (node: TS.Node) => boolean, entersFunctions: boolean = true): boolean {
    const isSkipped = (child: TS.Node): boolean =>
      this.ts.isTypeNode(child) || (!entersFunctions && this.ts.isFunctionLike(child));
    return (
      test(node) ||
      this.ts.forEachChild(node, (child) => !isSkipped(child) && this.some(child, test, entersFunctions)) === true
    );
  }

  frees(call: TS.Node): boolean {
    return this.seen.get(call)?.column.takes === 'frees';
  }

  /** Whether a variable holds one tensor, and no list of them. */
  isOneTensor({ parent }: TS.Identifier): boolean {
    const isOne = ({ givesTensor, column }: SeenOp): boolean =>
      givesTensor && column.gives !== 'outputs' && !column.runs;
    return this.ts.isVariableDeclaration(parent) && this.isFresh(parent.initializer!, isOne);
  }

  /** An op that is done with its operands when it returns, and whose result a scope can hand on. */
  isPlainOp(call: TS.Node): boolean {
    const op = this.seen.get(call);
    if (!op || op.givesPromise || op.givesObject || op.column.runs) return false;
    return (op.column.takes === 'borrows' || op.column.takes === 'inspects') && FRESH.includes(op.column.gives);
  }

  /** The statement that, before all else, starts to read back the tensor that `site` gives. */
  statementStartingWithReadOf(site: TS.Node): TS.Statement | undefined {
    const { ts } = this;
    const { parent: access } = outermost(ts, site);
    const read = isAccess(ts, access) ? this.seen.get(access.parent) : undefined;
    if (!read?.isReadBack || !read.givesPromise || ts.isOptionalChain(access)) return undefined;
    for (let node = access.parent; ; node = node.parent) {
      const { parent } = node;
      if (ts.isExpressionStatement(parent) || ts.isVariableStatement(parent) || ts.isReturnStatement(parent))
        return ts.isBlock(parent.parent) || ts.isSourceFile(parent.parent) ? parent : undefined;
      const isFirst = ts.isCallExpression(parent)
        ? parent.expression === node ||
          (parent.arguments[0] === node && this.project.callees.denotationOf(parent.expression)?.kind === 'global')
        : ts.isVariableDeclarationList(parent)
          ? parent.declarations[0] === node
          : ts.isBinaryExpression(parent)
            ? assignmentTo(ts, parent.left) !== undefined && ts.isIdentifier(parent.left)
            : ts.isVariableDeclaration(parent)
              ? parent.initializer === node
              : (isAccess(ts, parent) || isWrapper(ts, parent) || ts.isAwaitExpression(parent)) &&
                parent.expression === node;
      if (!isFirst) return undefined;
    }
  }

  suspends(node: TS.Node): boolean {
    return this.some(node, (one) => this.ts.isAwaitExpression(one) || this.ts.isYieldExpression(one), false);
  }

  /** Inside a callback, the compiler forgets what a test has shown of a field or of a variable that is assigned. */
  private mayLoseType(node: TS.Node): boolean {
    const { ts, project } = this;
    const isAssigned = indexOf(ts, node.getSourceFile()).bindings.get(node)?.writes.length;
    if (node.flags & ts.NodeFlags.JavaScriptFile || !(ts.isPropertyAccessExpression(node) || isAssigned)) return false;
    if (this.seen.has(node) || isCallee(ts, node) || ts.isNonNullExpression(node.parent)) return false;
    const { name } = (project.checker.valueDeclarationOf(ts.isPropertyAccessExpression(node) ? node.name : node) ??
      {}) as TS.NamedDeclaration;
    const [here, declared] = [node, name].map((one) => one && project.checker.describe(one));
    return (
      declared !== undefined &&
      (declared.nullable !== here!.nullable || declared.declared?.name !== here!.declared?.name)
    );
  }

  /** Whether no tensor that an expression makes can outlive it, but through its result. */
  canScope(whole: TS.Node): boolean {
    const { ts, project } = this;
    const isGetter = (name: string): boolean =>
      project.globals
        .filesAround(whole.getSourceFile())
        .some(
          ({ text }) =>
            text.includes(name) && new RegExp(String.raw`\bget\s+${name.replaceAll('$', '\\$')}\b`).test(text),
        );
    return !this.some(whole, (node) => {
      if (isInvocation(ts, node)) {
        const callee = project.callees.denotationOf(node.expression);
        return (
          !this.isPlainOp(node) &&
          !(callee?.kind === 'global' && (onlyReads(callee.path) || /^(Math\.|\w*Array\b)/.test(callee.path)))
        );
      }
      if (ts.isPropertyAccessExpression(node) && isGetter(node.name.text)) return true;
      if (ts.isFunctionLike(node) || ts.isTaggedTemplateExpression(node)) return true;
      return (ts.isBinaryExpression(node) && isAssignment(ts, node)) || this.mayLoseType(node);
    });
  }

  private resultsOf(fn: TS.Node | undefined): TS.Expression[] | undefined {
    const { ts } = this;
    if (!fn || !hasBody(ts, fn) || fn.asteriskToken) return undefined;
    if (!ts.isBlock(fn.body!)) return [fn.body!];
    const returns: TS.ReturnStatement[] = [];
    this.some(fn.body, (node) => ts.isReturnStatement(node) && returns.push(node) < 0, false);
    const isTotal =
      returns.includes(fn.body.statements.at(-1) as TS.ReturnStatement) &&
      returns.every(({ expression }) => expression);
    return isTotal ? returns.map(({ expression }) => expression!) : undefined;
  }

  /** Whether no other code has the tensors that an expression gives. */
  isFresh(given: TS.Expression, accepts: (op: SeenOp) => boolean = () => true, depth: number = 0): boolean {
    const { ts, project } = this;
    const node = unwrap(ts, given);
    const areFresh = (nodes: readonly TS.Expression[] | undefined): boolean =>
      depth < MAX_DEPTH && nodes !== undefined && nodes.every((one) => this.isFresh(one, accepts, depth + 1));
    if (ts.isAwaitExpression(node)) return this.isFresh(node.expression, accepts, depth);
    if (ts.isConditionalExpression(node)) return areFresh([node.whenTrue, node.whenFalse]);
    if (ts.isIdentifier(node)) {
      const binding = indexOf(ts, node.getSourceFile()).bindings.get(node);
      const declaration = binding?.name.parent;
      if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) return false;
      const isLocal = binding.writes.length === 0 && binding.container === containerOf(ts, node);
      return (
        isLocal &&
        binding.references.every((use) => use === node || this.isBorrowedAtOnce(use)) &&
        areFresh([declaration.initializer])
      );
    }
    if (!ts.isCallExpression(node) || ts.isOptionalChain(node)) return false;
    const column = this.seen.get(node)?.column;
    if (column?.runs === 'scoped') return areFresh(this.resultsOf(unwrap(ts, node.arguments.at(-1)!)));
    if (column) return FRESH.includes(column.gives) && column.takes !== 'holds' && accepts(this.seen.get(node)!);
    return project.callees.functionsCalledBy(node.expression)?.every((fn) => areFresh(this.resultsOf(fn))) === true;
  }

  private isBorrowedAtOnce(use: TS.Node): boolean {
    const { ts, project } = this;
    const isAwaited = (call: TS.Node): boolean => ts.isAwaitExpression(outermost(ts, call).parent);
    const isDone = (call: Invocation): boolean => {
      const op = this.seen.get(call);
      const functions = project.callees.functionsCalledBy(call.expression);
      if (functions) return functions.every((fn) => !fn.asteriskToken && (!isAsync(ts, fn) || isAwaited(call)));
      const isLogged = project.callees.denotationOf(call.expression)?.kind === 'global';
      return (
        isLogged || isAwaited(call) || (op !== undefined && !op.givesObject && (!op.givesPromise || op.isReadBack))
      );
    };
    return onlyBorrows(project, this.library, use, isDone);
  }

  /** Whether a variable can be freed after its last use. Unless it must be `certain`, the run's word is taken for its value. */
  canDispose(name: TS.Identifier, site: TS.Node, certain: boolean): boolean {
    const { ts } = this;
    const binding = indexOf(ts, name.getSourceFile()).bindings.get(name);
    if (!binding || binding.writes.length > 0 || isExportedDeclaration(ts, binding)) return false;
    const { initializer, parent: list } = ts.findAncestor(name, ts.isVariableDeclaration)!;
    const block = list.parent.parent;
    const isFreeing = (use: TS.Node): boolean => {
      const { parent } = outermost(ts, use);
      return this.frees(isAccess(ts, parent) || ts.isArrayLiteralExpression(parent) ? parent.parent : parent);
    };
    const isInFinally = (use: TS.Node): boolean =>
      ts.findAncestor(use, (node) =>
        node === block ? 'quit' : ts.isTryStatement(node.parent) && node.parent.finallyBlock === node,
      ) !== undefined;
    const staysHere = binding.references.every(
      (use) =>
        contains(block, use) &&
        use.pos >= name.pos &&
        !isInFinally(use) &&
        (isFreeing(use) || this.isBorrowedAtOnce(use)),
    );
    return staysHere && (!certain || (contains(initializer!, site) && this.isFresh(initializer!)));
  }
}
