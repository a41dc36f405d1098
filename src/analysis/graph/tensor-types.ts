import type TS from 'typescript';
import type { Library, TensorType } from '../contract/library.js';
import { memoised } from '../memo.js';
import type { Project } from './project.js';

export interface DeclaredTensor extends TensorType {
  readonly library: Library;
  readonly nullable: boolean;
}

/** The tensor that an expression is by its type, or that an annotation names. */
export function declaredTensor({ checker, libraries }: Project, node: TS.Node): DeclaredTensor | undefined {
  const { declared, nullable } = checker.describe(node);
  for (const library of declared ? libraries : []) {
    const type = library.tensorType(declared!);
    if (type) return { ...type, library, nullable };
  }
  return undefined;
}

const TENSOR_WORD = /Tensor|Scalar|\.Array|\bArray\b(?!<)|NdArray/;

export function mentionsTensorType(type: TS.Node): boolean {
  return TENSOR_WORD.test(type.getSourceFile().text.slice(type.pos, type.end));
}

/** Whether an annotation names a type, so that asking the checker about it can tell anything. */
export function namesType(ts: typeof TS, type: TS.TypeNode): boolean {
  return ts.isUnionTypeNode(type)
    ? type.types.some((part) => namesType(ts, part)) && !type.types.some(ts.isArrayTypeNode)
    : ts.isTypeReferenceNode(type) || ts.isImportTypeNode(type);
}

/** Whether an annotation says, in so many words, that a value is a tensor or a list of them. */
export function isTensorType(project: Project, type: TS.TypeNode): boolean {
  const { ts } = project;
  if (ts.isTypeOperatorNode(type)) return isTensorType(project, type.type);
  if (ts.isArrayTypeNode(type)) return isTensorType(project, type.elementType);
  return namesType(ts, type) && mentionsTensorType(type) && declaredTensor(project, type) !== undefined;
}

/** Looking for a node's tags is slow, and much JavaScript has none. */
const hasTypeTags = memoised((file: TS.SourceFile) => /@(param|arg|type)/.test(file.text));

export function annotationOf(
  ts: typeof TS,
  node: TS.ParameterDeclaration | TS.VariableDeclaration,
): TS.TypeNode | undefined {
  return (
    node.type ??
    (node.flags & ts.NodeFlags.JavaScriptFile && hasTypeTags(node.getSourceFile()) ? ts.getJSDocType(node) : undefined)
  );
}

export function isTensorParameter(project: Project, parameter: TS.ParameterDeclaration): boolean {
  const { ts } = project;
  const type = annotationOf(ts, parameter);
  return (
    type !== undefined &&
    (ts.isIdentifier(parameter.name)
      ? isTensorType(project, type)
      : type === parameter.type && mentionsTensorType(type))
  );
}
