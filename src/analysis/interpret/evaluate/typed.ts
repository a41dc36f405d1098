// What declared types add to values that the interpreter knows nothing of.
import type TS from 'typescript';
import { freshSize, nextSymbolId, type Size } from '../../../shape/index.js';
import { isTypedArray, makeImageData } from '../builtins/typed-arrays.js';
import type { Library } from '../../contract/library.js';
import { injectedClass } from '../../graph/injection.js';
import { declaredClass } from './self.js';
import type { Machine } from '../machine.js';
import type { ClassNode } from '../../syntax/class-index.js';
import { memberName, unwrap } from '../../syntax/nodes.js';
import {
  annotationOf,
  type DeclaredTensor,
  declaredTensor,
  mentionsTensorType,
  namesType,
} from '../../graph/tensor-types.js';
import { ON_EVERY_PATH, TENSOR } from '../../domain/state/join.js';
import { listOf, makeArray, someNumbers } from '../../domain/values/arrays.js';
import { number, optional, SOME_BOOLEAN, SOME_STRING, unknown, viewsOf } from '../../domain/values/make.js';
import { isOpen } from '../../contract/open-shape.js';
import { certainTensor, shapeOf, shapeView, symbolicShape } from '../../domain/values/tensors.js';
import type { TensorValue, UnknownValue, Value } from '../../contract/value.js';
import { namespaceOf } from './modules.js';
import { readName } from './variables.js';

/** The tensor that an unknown value is if it is one of this library's. */
export function tensorView(m: Machine, value: UnknownValue, library: Library, dtype?: string): TensorValue {
  const views = viewsOf(value);
  if (views.tensor?.library !== library || (dtype && views.tensor.cell.content.dtype !== dtype)) {
    views.tensor = { kind: 'tensor', library, cell: m.store.cell(TENSOR, { shape: shapeView(value), dtype }, 0) };
  }
  return views.tensor;
}

/** A type may be narrowed by a guard, so what it says holds only on the current path. */
function believe(m: Machine, value: UnknownValue, { library, rank, dtype }: DeclaredTensor): TensorValue {
  const tensor = tensorView(m, value, library, dtype);
  const shape = shapeView(value);
  if (rank !== undefined && isOpen(shape)) m.facts.assumeEqual(shape.rank, rank);
  m.store.write((value.views!.typed ??= m.store.cell(ON_EVERY_PATH, false, 0)), true);
  return tensor;
}

/**
 * The tensor that an unknown value is, if the type of its expression says so. A cast to `any` hides nothing.
 * @param isConfirmed A tensor's method is called on it, which bears a claim out.
 */
export function typedTensor(
  m: Machine,
  value: UnknownValue,
  node: TS.Expression,
  isConfirmed: boolean = false,
): TensorValue | undefined {
  const known = certainTensor(value);
  if (known.kind === 'tensor') return known;
  const { isClaimed, claimedBy } = value.views ?? {};
  if (isClaimed && !isConfirmed) return undefined;
  const type = claimedBy ? { library: claimedBy, nullable: false } : declaredTensor(m.project, unwrap(m.ts, node));
  // In JavaScript, a rank or a dtype may come from a comment on any declaration on the way.
  const isStated = !isClaimed && !(node.flags & m.ts.NodeFlags.JavaScriptFile);
  return type && believe(m, value, isStated ? type : { library: type.library, nullable: type.nullable });
}

/** The bundled runtime's types give the rank of a field whose value is not known. */
export function applyFieldType(m: Machine, value: Value, owner: ClassNode, name: string): Value {
  const { ts, project } = m;
  const shape = value.kind === 'tensor' ? shapeOf(m, value) : undefined;
  if (
    !(shape ? isOpen(shape) : value.kind === 'unknown') ||
    !project.reach.includes(m.file, project.vocabulary.withTypedRanks)
  )
    return value;
  const { members, declarations } = project.classes.indexOf(owner);
  const { type, questionToken } = (members.get(name)?.find(ts.isPropertyDeclaration) ??
    declarations.get(name) ??
    {}) as Partial<TS.PropertyDeclaration>;
  const declared = type && !questionToken && namesType(ts, type) ? declaredTensor(project, type) : undefined;
  if (declared?.rank === undefined || declared.nullable) return value;
  if (value.kind === 'unknown') believe(m, value, declared);
  else if (shape && isOpen(shape)) m.facts.assumeEqual(shape.rank, declared.rank);
  return value;
}

/** Whether the type of a value could by itself lead to a finding about this member of it. Asking costs much. */
export function typeMayTell({ project, file }: Machine, member: string): boolean {
  const { reach, vocabulary } = project;
  return reach.includes(file, vocabulary.withTypedRanks) || reach.mayLack(file, member);
}

/** The library whose namespace an unknown value is, by its type. */
export function typedNamespace(m: Machine, node: TS.Node): Value | undefined {
  const { module } = m.project.checker.describe(node);
  return module && namespaceOf(m, module);
}

function valueOfType(m: Machine, type: TS.TypeNode, value: UnknownValue): Value {
  const { ts } = m;
  const length = (): Size => freshSize(value.name && `${value.name}.length`);
  if (type.kind === ts.SyntaxKind.NumberKeyword) return number();
  if (type.kind === ts.SyntaxKind.StringKeyword) return SOME_STRING;
  if (type.kind === ts.SyntaxKind.BooleanKeyword) return SOME_BOOLEAN;
  if (ts.isTypeOperatorNode(type) && type.operator === ts.SyntaxKind.ReadonlyKeyword)
    return valueOfType(m, type.type, value);
  if (ts.isArrayTypeNode(type)) {
    const [size, floor] = [length(), nextSymbolId()];
    return makeArray(
      m,
      { length: size, floor, element: valueOfType(m, type.elementType, unknown(value.reason)) },
      undefined,
    );
  }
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
  if (name === 'ImageData')
    return makeImageData(m, freshSize(`${value.name}.width`), freshSize(`${value.name}.height`));
  if (isTypedArray(name)) return makeArray(m, someNumbers(length()), name);
  const isWorthAsking = namesType(ts, type) && (m.budget.hasTensors || mentionsTensorType(type));
  const declared = isWorthAsking ? declaredTensor(m.project, type) : undefined;
  if (!declared) return value;
  const shape = declared.rank === undefined ? shapeView(value) : symbolicShape(declared.rank, value.name);
  const tensor: TensorValue = {
    kind: 'tensor',
    library: declared.library,
    cell: m.store.cell(TENSOR, { shape, dtype: declared.dtype }, 0),
  };
  return declared.nullable ? optional(tensor) : tensor;
}

/** What a parameter is when its function is analysed alone. A default is only one of the values it may take. */
export function symbolicParameter(m: Machine, parameter: TS.ParameterDeclaration): Value {
  const service = injectedClass(m.project, parameter);
  if (service) return m.selfOf(declaredClass(m, service));
  const name = memberName(m.ts, parameter.name);
  const value = unknown(`${name ?? 'it'} is a parameter`, name);
  const type = annotationOf(m.ts, parameter);
  if (type && (type !== parameter.type || mayBeList(m, parameter))) return claim(m, value, type);
  const typed = type ? valueOfType(m, type, value) : value;
  return parameter.questionToken ? optional(typed) : typed;
}

/** A library may hand a list to some methods of its classes' subclasses, as it does to a layer's `call`. */
function mayBeList({ ts, project }: Machine, { parent: method }: TS.ParameterDeclaration): boolean {
  const name = ts.isMethodDeclaration(method) ? memberName(ts, method.name) : undefined;
  const owner =
    name && project.libraries.some(({ takesLists }) => takesLists?.includes(name)) && project.classes.ofMember(method);
  return !!owner && project.classes.hasForeignBase(owner);
}

/** A comment or a cast only says what a value is taken for. That it is a tensor shows once it is used as one. */
function claim(m: Machine, value: UnknownValue, type: TS.TypeNode): Value {
  const views = viewsOf(value);
  const declared =
    namesType(m.ts, type) && (m.budget.hasTensors || mentionsTensorType(type))
      ? declaredTensor(m.project, type)
      : undefined;
  views.isClaimed = true;
  views.claimedBy = declared?.library ?? views.claimedBy;
  return (m.ts.isTypeQueryNode(type) || m.ts.isImportTypeNode(type) ? typedNamespace(m, type) : undefined) ?? value;
}

/** Gives the names of a destructured parameter their types, and lists them. */
export function typeDestructured(
  m: Machine,
  pattern: TS.BindingPattern,
  isAnnotated: boolean,
): [TS.BindingElement, Value][] {
  const { ts } = m;
  return pattern.elements.flatMap((element): [TS.BindingElement, Value][] => {
    if (!ts.isBindingElement(element)) return [];
    if (!ts.isIdentifier(element.name)) return typeDestructured(m, element.name, isAnnotated);
    const value = readName(m, element.name);
    const type = isAnnotated && value.kind === 'unknown' ? declaredTensor(m.project, element.name) : undefined;
    if (type && !type.nullable && value.kind === 'unknown') m.watcher?.bound(element.name, believe(m, value, type));
    return [[element, value]];
  });
}

export function applyDeclaredType(m: Machine, value: Value, declaration: TS.VariableDeclaration): Value {
  const type =
    declaration.type ??
    (value.kind === 'tensor' || value.kind === 'unknown' ? annotationOf(m.ts, declaration) : undefined);
  return type ? applyType(m, value, type, declaration.type ? 'annotation' : 'claim') : value;
}

/** A caller that may pass a tensor of any rank is not to blame for a type further on that leaves its own out. */
function hasRankOfCallersChoice({ ts, project, frame: { inRoot, unit, args } }: Machine): boolean {
  const isStated = (index: number): boolean => {
    const type = ts.isFunctionLike(unit) ? unit.parameters[index]?.type : undefined;
    const declared = type && declaredTensor(project, type);
    return (declared?.rank ?? declared?.claimedRank) !== undefined;
  };
  return !inRoot && !(args.length > 0 && args.every(({ value }, index) => value.kind !== 'tensor' || isStated(index)));
}

/** Applies a cast or an annotation. Only an annotation, which the compiler checks, proves anything. */
export function applyType(m: Machine, value: Value, type: TS.TypeNode, how: 'claim' | 'annotation'): Value {
  const known = certainTensor(value);
  if (!namesType(m.ts, type)) return value;
  if (known.kind === 'unknown') {
    const declared = declaredTensor(m.project, type);
    if (how === 'claim' || known.views?.isClaimed) return declared ? claim(m, known, type) : value;
    if (declared && !declared.nullable) believe(m, known, declared);
  } else if (known.kind === 'tensor' && m.recorder && !m.unsure) {
    const shape = shapeOf(m, known);
    const declared = isOpen(shape) ? undefined : declaredTensor(m.project, type);
    const claimed = declared?.library === known.library ? (declared.rank ?? declared.claimedRank) : undefined;
    if (claimed !== undefined && !isOpen(shape) && !hasRankOfCallersChoice(m))
      m.recorder.rankClaimed(type, known.library, shape, claimed);
  }
  return value;
}
