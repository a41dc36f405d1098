import type TS from 'typescript';
import { indexOf } from '../syntax/binder.js';
import type { ClassNode } from '../syntax/class-index.js';
import { lookUp } from '../syntax/file-index.js';
import type { Project } from './project.js';

/** The class of the project that a parameter, variable or field is annotated with. */
export function annotatedClass({ ts, origins }: Project, declaration: TS.Node | undefined): ClassNode | undefined {
  const { type } = (declaration ?? {}) as Partial<TS.ParameterDeclaration>;
  if (!type || !ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName) || ts.isFunctionLike(declaration))
    return undefined;
  const binding = lookUp(indexOf(ts, type.getSourceFile()), type.typeName.text, type);
  const origin = binding && origins.of(binding);
  return origin?.kind === 'class' ? origin.node : undefined;
}
