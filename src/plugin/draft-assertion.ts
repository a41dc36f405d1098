import type TS from 'typescript';
import type { TensorParameter } from '../analysis/index.js';
import type { Assertion, Slot } from '../edits/assertion.js';
import { ts } from './typescript.js';

const NULLISH = /^(null|undefined)$/;
const LIST = /\[\]$|^Array</;
const ASSERTABLE = /^any$|\b(Tensor(\dD)?|Scalar|NdArray|\w+\.Array)\b/;

/** The text of each member of a parameter's annotation. */
function typeMembers(parameter: TS.ParameterDeclaration | undefined): string[] {
  const type = parameter && (parameter.type ?? ts.getJSDocType(parameter));
  return (type && ts.isUnionTypeNode(type) ? type.types : type ? [type] : []).map((member) => member.getText());
}

/** An assertion for the author to complete, where none is proven. Undefined if the parameter's type rules one out. */
export function draftAssertion({ name, mayBeOther }: TensorParameter, pattern: readonly Slot[]): Assertion | undefined {
  const parameter = ts.isParameter(name.parent) ? name.parent : undefined;
  const members = typeMembers(parameter);
  const others = members.filter((member) => !NULLISH.test(member) && !LIST.test(member));
  const isTypeScript = /\.[cm]?tsx?$/.test(name.getSourceFile().fileName);
  const compiles =
    members.length === 0 ? !isTypeScript : others.length > 0 && others.every((type) => ASSERTABLE.test(type));
  if (mayBeOther && !compiles) return undefined;
  const guards = [
    ...(parameter?.questionToken || members.some((member) => NULLISH.test(member)) ? [name.text] : []),
    ...(members.some((member) => LIST.test(member)) ? [`!Array.isArray(${name.text})`] : []),
  ];
  return { name: name.text, pattern, guard: guards.join(' && ') || undefined };
}
