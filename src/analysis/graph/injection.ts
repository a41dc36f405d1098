import type TS from 'typescript';
import type { ClassNode } from '../syntax/class-index.js';
import { calleeName, isDecorated } from '../syntax/nodes.js';
import { annotatedClass } from './annotated-class.js';
import type { Project } from './project.js';

/** The class whose instance a framework passes for a parameter of a constructor. */
export function injectedClass(project: Project, parameter: TS.ParameterDeclaration): ClassNode | undefined {
  const { ts, hosts } = project;
  const { parent: constructor } = parameter;
  // A decorator on the parameter names something else to pass.
  if (!ts.isConstructorDeclaration(constructor) || isDecorated(ts, parameter)) return undefined;
  const isInjected = ts
    .getDecorators(constructor.parent)
    ?.some(
      ({ expression }) =>
        ts.isCallExpression(expression) && hosts.injectors.includes(calleeName(ts, expression.expression) ?? ''),
    );
  return isInjected ? annotatedClass(project, parameter) : undefined;
}
