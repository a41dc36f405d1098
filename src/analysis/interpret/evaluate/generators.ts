// A generator's body runs bit by bit, at times that are not tracked. Only what it yields is kept.
import type TS from 'typescript';
import { nextSymbolId } from '../../../shape/index.js';
import type { Machine, Yield } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import { joinAll } from '../../domain/state/join.js';
import { elementOf } from '../../domain/values/arrays.js';
import { UNDEFINED, unknown } from '../../domain/values/make.js';
import { HOST } from '../../contract/host.js';
import { deploymentOf } from '../../graph/deployment.js';
import type { Value } from '../../contract/value.js';
import { evaluate } from './expressions.js';
import { suspend } from '../sharing/deferral.js';
import { runBody } from './functions.js';
import { iterate } from './iteration.js';

function contentOf(value: Value): unknown {
  return 'cell' in value ? value.cell.content : undefined;
}

function isEndless(ts: typeof TS, loop: TS.Node): boolean {
  if (ts.isForStatement(loop)) return !loop.condition;
  return ts.isWhileStatement(loop) && loop.expression.kind === ts.SyntaxKind.TrueKeyword;
}

export function evaluateYield(m: Machine, { expression, asteriskToken }: TS.YieldExpression): Value {
  const given = expression ? evaluate(m, expression) : UNDEFINED;
  if (m.live) {
    const value = asteriskToken ? elementOf(m, iterate(m, given, expression!)) : given;
    m.frame.yields?.push({ value, content: contentOf(value) });
    // Only its consumer ends an endless loop, and may do so here.
    if (m.frame.jumps.some(({ node }) => isEndless(m.ts, node))) m.skipped++;
  }
  suspend(m);
  const { project } = m;
  const isAwaited =
    given.kind === 'promise' &&
    project.hosts.coroutineRunners.some((name) => deploymentOf(project, HOST, expression!.getSourceFile()).uses(name));
  return isAwaited ? given.value : unknown('it is sent into a generator');
}

/** The caller defers it, which undoes what it does. */
export function runGenerator(m: Machine, node: TS.FunctionLikeDeclaration): Value {
  const floor = nextSymbolId();
  const yields: Yield[] = (m.frame.yields = []);
  suspend(m);
  runBody(m, node);
  m.live = true;
  for (const { value, content } of yields) if (contentOf(value) !== content) escape(m, value);
  const element = joinAll(
    m,
    yields.map(({ value }) => value),
  );
  return { kind: 'generator', element: element ?? unknown('the generator yields nothing'), floor };
}
