// Whether code means something to throw: a test of bad input, or a handler that recovers. Only syntax decides.
import type TS from 'typescript';
import type { Project } from '../graph/project.js';
import { memoised, remembered } from '../memo.js';
import { referencesOf } from '../syntax/binder.js';
import {
  accessedName,
  calleeName,
  hasBody,
  hasModifier,
  isAccess,
  memberName,
  outermost,
  runtimeParameters,
} from '../syntax/nodes.js';
import { functionAt, type Handling, handlingOf, handlingOfCallback, namesIn } from './handlers.js';

/** What becomes of a throw at one place. A `handled` one is only logged or shown. */
type Fate = 'expected' | 'handled' | 'uncaught';

/** The fields of object literals that a function or promise was put in on its way. */
type Keys = readonly (string | undefined)[];

const SETTLES = /^(allSettled|any)$/;
const ITERATES = /^(forEach|map|flatMap|filter|every|some)$/;

const importsOf = memoised((file: TS.SourceFile, ts: typeof TS): string[] =>
  ts.preProcessFile(file.text, true, true).importedFiles.map(({ fileName }) => fileName.replace(/^(node|npm):/, '')),
);

export function isInTest({ ts, hosts: { throws } }: Project, node: TS.Node): boolean {
  const file = node.getSourceFile();
  const isCase = ({ parent }: TS.Node): boolean =>
    parent !== undefined &&
    ts.isCallExpression(parent) &&
    parent.arguments.some((argument) => hasBody(ts, argument)) &&
    namesIn(ts, parent.expression).some((name) => throws.testCases.includes(name));
  return (
    throws.testFiles.some((pattern) => pattern.test(file.fileName)) ||
    ts.findAncestor(node, isCase) !== undefined ||
    importsOf(file, ts).some((specifier) => throws.testModules.includes(specifier))
  );
}

/** The fate of a throw that several places may meet. */
function together(fates: readonly Fate[]): Fate[] {
  return (['uncaught', 'handled', 'expected'] as const).filter((fate) => fates.includes(fate)).slice(0, 1);
}

class Fates {
  private readonly ts: typeof TS;
  private readonly open = new Set<TS.Node>();
  private readonly ofValues = new Map<TS.Node, Fate[]>();

  constructor(private readonly project: Project) {
    this.ts = project.ts;
  }

  /** Of a throw in `site`, by the code around it and by what is done with the functions and promises that hold it. */
  at(site: TS.Node): Fate {
    const { ts } = this;
    for (let node = site; node.parent; node = node.parent) {
      const { parent } = node;
      const carries = ts.isCallExpression(node) || hasBody(ts, node);
      const [fate] =
        ts.isTryStatement(parent) && parent.tryBlock === node ? this.ofTry(parent) : carries ? this.ofValue(node) : [];
      if (fate && fate !== 'uncaught') return fate;
    }
    return 'uncaught';
  }

  private ofHandler(handling: Handling, place: TS.Node): Fate[] {
    if (handling === 'rethrows') return [];
    return [handling === 'recovers' || isInTest(this.project, place) ? 'expected' : 'handled'];
  }

  private ofTry({ tryBlock, catchClause }: TS.TryStatement): Fate[] {
    const { ts, project } = this;
    if (!catchClause) return [];
    const last = tryBlock.statements.at(-1)!;
    const call = ts.isExpressionStatement(last) && ts.isCallExpression(last.expression) ? last.expression : undefined;
    const mustNotGetThere =
      ts.isThrowStatement(last) ||
      project.hosts.throws.failures.includes((call && calleeName(ts, call.expression)) ?? '');
    return mustNotGetThere ? ['expected'] : this.ofHandler(handlingOf(project, catchClause.block), catchClause);
  }

  /** Of a function's throw or a promise's rejection, wherever the value goes. Nothing, if that is not known. */
  private ofValue(node: TS.Node): Fate[] {
    return remembered(this.ofValues, node, () => {
      const isFunction = hasBody(this.ts, node);
      return together(
        this.ts.isFunctionDeclaration(node) ? this.ofName(node.name, [], true) : this.follow(node, [], isFunction),
      );
    });
  }

  private ofName(name: TS.BindingName | undefined, keys: Keys, isFunction: boolean): Fate[] {
    const { ts } = this;
    if (!name) return [];
    if (!ts.isIdentifier(name))
      return name.elements.flatMap((element) =>
        ts.isBindingElement(element) ? this.ofName(element.name, keys, isFunction) : [],
      );
    const statement = ts.isVariableDeclaration(name.parent) ? name.parent.parent.parent : name.parent;
    if (hasModifier(ts, statement, ts.SyntaxKind.ExportKeyword) && keys.length === 0) return ['uncaught'];
    return referencesOf(ts, name).flatMap((use) => this.follow(use, keys, isFunction));
  }

  private follow(given: TS.Node, keys: Keys, isFunction: boolean): Fate[] {
    if (this.open.has(given)) return [];
    this.open.add(given);
    const fates = this.step(outermost(this.ts, given), keys, isFunction);
    this.open.delete(given);
    return together(fates);
  }

  private step(node: TS.Node, keys: Keys, isFunction: boolean): Fate[] {
    const { ts } = this;
    const { parent } = node;
    if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent)) return this.follow(parent, keys, isFunction);
    if (ts.isMethodDeclaration(node) && ts.isObjectLiteralExpression(parent))
      return this.follow(parent, [...keys, memberName(ts, node.name)], isFunction);
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      return this.follow(parent.parent, [...keys, memberName(ts, parent.name)], isFunction);
    if (ts.isVariableDeclaration(parent) && parent.initializer === node)
      return this.ofName(parent.name, keys, isFunction);
    if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer))
      return this.ofName(parent.initializer.declarations[0]?.name, keys, isFunction);
    if (isAccess(ts, parent) && parent.expression === node) return this.ofMember(parent, keys, isFunction);
    const isPassedUp = ts.isAwaitExpression(parent) || ts.isReturnStatement(parent);
    if (isPassedUp && ts.isIdentifier(node) && !isFunction) return [this.at(parent)];
    if (!ts.isCallExpression(parent)) return [];
    if (parent.expression === node) return isFunction ? [this.at(parent)] : [];
    return this.ofArgument(parent, parent.arguments.indexOf(node as TS.Expression), keys, isFunction);
  }

  /** Whether the members and calls that follow `node` ask for a throw: `.should.throw()`, `.rejects.toThrow()`. */
  private isMatchedWithThrow(node: TS.Node): boolean {
    const { ts } = this;
    const { expectations, negations } = this.project.hosts.throws;
    const names: string[] = [];
    for (let link = node.parent; ts.isPropertyAccessExpression(link); link = link.parent) names.push(link.name.text);
    const index = names.findIndex((name) => expectations.some((pattern) => pattern.test(name)));
    return index >= 0 && !names.slice(0, index).some((name) => negations.includes(name));
  }

  private ofMember(
    access: TS.PropertyAccessExpression | TS.ElementAccessExpression,
    keys: Keys,
    isFunction: boolean,
  ): Fate[] {
    const { ts, project } = this;
    if (this.isMatchedWithThrow(access.expression)) return ['expected'];
    const name = accessedName(ts, access);
    if (name === undefined || keys.includes(name)) return this.follow(access, keys, isFunction);
    const call = access.parent;
    if (!ts.isCallExpression(call) || call.expression !== access) return [];
    if (ITERATES.test(name)) return this.ofParameters(call.arguments[0], keys, isFunction);
    const handler = call.arguments[name === 'catch' ? 0 : name === 'then' ? 1 : -1];
    const fates = handler ? this.ofHandler(handlingOfCallback(project, handler), handler) : [];
    return fates.length === 0 && /^(then|catch|finally)$/.test(name) ? this.follow(call, keys, false) : fates;
  }

  private ofParameters(callback: TS.Expression | undefined, keys: Keys, isFunction: boolean): Fate[] {
    const parameters = (callback && functionAt(this.project, callback)?.parameters) ?? [];
    return parameters.flatMap(({ name }) => this.ofName(name, keys, isFunction));
  }

  private ofArgument(call: TS.CallExpression, index: number, keys: Keys, isFunction: boolean): Fate[] {
    const { ts, project } = this;
    const { expectations, testCases } = project.hosts.throws;
    const names = namesIn(ts, call.expression);
    const name = names.at(-1) ?? '';
    if (expectations.some((pattern) => pattern.test(name)) || this.isMatchedWithThrow(call)) return ['expected'];
    if (names[0] === 'Promise') return SETTLES.test(name) ? ['expected'] : this.follow(call, keys, isFunction);
    if (names[0] === 'Object') return this.follow(call, keys, isFunction);
    // `it.each(table)(title, test)`
    if (testCases.includes(names[0] ?? '') && ts.isCallExpression(call.parent) && call.parent.expression === call)
      return this.ofParameters(call.parent.arguments.at(-1), keys, isFunction);
    const helper = functionAt(project, call.expression);
    return this.ofName(helper && runtimeParameters(ts, helper)[index]?.name, keys, isFunction);
  }
}

/** Whether a throw is meant to happen. `sites` are the op, and then the calls that led to it, innermost first. */
export function throwIsExpected(project: Project, sites: readonly TS.Node[]): boolean {
  const fates = new Fates(project);
  for (const site of sites) {
    const fate = fates.at(site);
    if (fate === 'expected') return true;
    if (fate === 'handled') return sites.some((other) => isInTest(project, other));
  }
  return false;
}
