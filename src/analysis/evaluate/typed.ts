// What declared types add to values that the interpreter knows nothing of.
import type TS from 'typescript';
import { freshSize } from '../../shape/index.js';
import { isTypedArray } from '../builtins/typed-arrays.js';
import type { Library, TensorType } from '../contract/library.js';
import type { Machine } from '../machine.js';
import { memberName } from '../program/syntax.js';
import { TENSOR } from '../state/join.js';
import { listOf, makeArray, someNumbers } from '../values/arrays.js';
import { number, optional, present, SOME_BOOLEAN, SOME_STRING, unknown } from '../values/make.js';
import { isOpen } from '../values/open-shape.js';
import { shapeOf, shapeView, symbolicShape } from '../values/tensors.js';
import type { TensorValue, UnknownValue, Value } from '../values/value.js';
import { namespaceOf } from './modules.js';

interface DeclaredTensor extends TensorType {
  readonly library: Library;
  readonly nullable: boolean;
}

function declaredTensor({ session }: Machine, node: TS.Node): DeclaredTensor | undefined {
  const { declared, nullable } = session.checker.describe(node);
  for (const library of declared ? session.libraries : []) {
    const type = library.tensorType(declared!);
    if (type) return { ...type, library, nullable };
  }
  return undefined;
}

/** Takes an unknown value for a tensor from now on. */
export function viewAsTensor(m: Machine, value: UnknownValue, library: Library, type: TensorType = {}): TensorValue {
  const shape =
    type.rank !== undefined && !value.views?.shape ? symbolicShape(type.rank, value.name) : shapeView(value);
  if (type.rank !== undefined && isOpen(shape)) m.facts.assumeEqual(shape.rank, type.rank);
  const tensor: TensorValue = { kind: 'tensor', library, cell: m.store.cell(TENSOR, { shape, dtype: type.dtype }, 0) };
  Object.assign((value.views ??= {}), { shape, tensor, typed: true });
  return tensor;
}

/** The tensor that an unknown value is, if the type of its expression or annotation says so. */
export function typedTensor(m: Machine, value: UnknownValue, node: TS.Node): TensorValue | undefined {
  if (value.views?.typed) return value.views.tensor;
  const type = declaredTensor(m, node);
  return type && viewAsTensor(m, value, type.library, type);
}

/** The library whose namespace an unknown value is, by its type. */
export function typedNamespace(m: Machine, node: TS.Node): Value | undefined {
  const { module } = m.session.checker.describe(node);
  return module && namespaceOf(m, module);
}

/** Whether an annotation names a type, so that asking the checker about it can tell anything. */
function namesType(ts: typeof TS, type: TS.TypeNode): boolean {
  return ts.isUnionTypeNode(type)
    ? type.types.some((part) => namesType(ts, part))
    : ts.isTypeReferenceNode(type) || ts.isImportTypeNode(type);
}

function valueOfType(m: Machine, type: TS.TypeNode, value: UnknownValue): Value {
  const { ts } = m;
  const length = (): ReturnType<typeof freshSize> => freshSize(value.name && `${value.name}.length`);
  if (type.kind === ts.SyntaxKind.NumberKeyword) return number();
  if (type.kind === ts.SyntaxKind.StringKeyword) return SOME_STRING;
  if (type.kind === ts.SyntaxKind.BooleanKeyword) return SOME_BOOLEAN;
  if (ts.isTypeOperatorNode(type) && type.operator === ts.SyntaxKind.ReadonlyKeyword)
    return valueOfType(m, type.type, value);
  if (ts.isArrayTypeNode(type) && type.elementType.kind === ts.SyntaxKind.NumberKeyword)
    return makeArray(m, someNumbers(length()), undefined);
  if (ts.isTupleTypeNode(type)) {
    const parts = type.elements.map((part) =>
      ts.isNamedTupleMember(part) && !part.questionToken && !part.dotDotDotToken ? part.type : part,
    );
    return parts.every((part) => part.kind === ts.SyntaxKind.NumberKeyword)
      ? listOf(
          m,
          parts.map(() => number()),
        )
      : value;
  }
  if (ts.isTypeQueryNode(type) || (ts.isImportTypeNode(type) && type.isTypeOf)) return typedNamespace(m, type) ?? value;
  const name = ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) ? type.typeName.text : '';
  if (isTypedArray(name)) return makeArray(m, someNumbers(length()), name);
  const declared = namesType(ts, type) ? declaredTensor(m, type) : undefined;
  const tensor = declared && viewAsTensor(m, value, declared.library, declared);
  return !tensor ? value : declared.nullable ? optional(tensor) : tensor;
}

export function annotationOf(
  ts: typeof TS,
  node: TS.ParameterDeclaration | TS.VariableDeclaration,
): TS.TypeNode | undefined {
  return node.type ?? (node.flags & ts.NodeFlags.JavaScriptFile ? ts.getJSDocType(node) : undefined);
}

/** What a parameter is when its function is analysed alone. A default is only one of the values it may take. */
export function symbolicParameter(m: Machine, parameter: TS.ParameterDeclaration): Value {
  const name = memberName(m.ts, parameter.name);
  const value = unknown(`${name ?? 'it'} is a parameter`, name);
  const type = annotationOf(m.ts, parameter);
  const typed = type ? valueOfType(m, type, value) : value;
  const bracketed =
    !parameter.type && type !== undefined && m.ts.getJSDocParameterTags(parameter).some((tag) => tag.isBracketed);
  return parameter.questionToken || bracketed ? optional(typed) : typed;
}

/** Applies a cast or an annotation. It can name a library, but only an annotation can be trusted for a rank. */
export function applyType(m: Machine, value: Value, type: TS.TypeNode, how: 'cast' | 'annotation'): Value {
  const known = present(value);
  if (!namesType(m.ts, type)) return value;
  if (known.kind === 'unknown' && !known.views?.typed) {
    const declared = declaredTensor(m, type);
    if (declared) viewAsTensor(m, known, declared.library, how === 'cast' ? {} : declared);
  } else if (known.kind === 'tensor' && m.recorder && m.frame.inRoot) {
    const shape = shapeOf(m, known);
    const declared = isOpen(shape) ? undefined : declaredTensor(m, type);
    const claimed = declared?.library === known.library ? (declared.rank ?? declared.claimedRank) : undefined;
    if (claimed !== undefined && !isOpen(shape)) m.recorder.rankClaimed(type, known.library, shape, claimed);
  }
  return value;
}
