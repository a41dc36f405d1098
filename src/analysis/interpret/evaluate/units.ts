// Runs a function, a class's construction or a file's top level, with nothing known of who runs it.
import { Target } from '../../domain/state/paths.js';
import { UNDEFINED } from '../../domain/values/make.js';
import type { Value } from '../../contract/value.js';
import { isClassNode } from '../../syntax/class-index.js';
import { hasBody } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { constructAlone } from './classes.js';
import { evaluate } from './expressions.js';
import { bindParameters, runBody } from './functions.js';
import { classOfMember, declaredClass, selfOfMember } from './self.js';
import { executeAll } from './statements.js';

/** Gives what the function returns, or the instance. */
export function runUnit(m: Machine): Value {
  const { ts } = m;
  const { unit } = m.frame;
  if (isClassNode(ts, unit)) return constructAlone(m, declaredClass(m, unit));
  if (ts.isSourceFile(unit)) {
    m.scope = m.topLevel = m.newScope(unit, undefined);
    m.frame.exit = new Target(m);
    executeAll(m, unit.statements);
    return m.frame.exit.arrive();
  }
  const isMember = !ts.isArrowFunction(unit) && !m.project.places.holderOf(unit);
  m.scope = m.newScope(
    unit,
    m.scope,
    isMember ? { self: selfOfMember(m, unit), home: classOfMember(m, unit) } : undefined,
  );
  if (hasBody(ts, unit)) {
    bindParameters(m, unit, undefined);
    return runBody(m, unit);
  }
  if (ts.isClassStaticBlockDeclaration(unit)) executeAll(m, unit.body.statements);
  else if (ts.isPropertyDeclaration(unit) && unit.initializer) {
    const value = evaluate(m, unit.initializer);
    m.watcher?.bound(unit.name, value);
  }
  return UNDEFINED;
}
