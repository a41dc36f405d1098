import type TS from 'typescript';
import { unwrap } from '../../analysis/index.js';
import { ts } from './morph.js';

/** A name that a function binds to an argument, or to a property of one. */
export interface Input {
  readonly name: TS.Identifier;
  readonly position: number;
  readonly property?: string;
}

const keyOf = (name: TS.Node | undefined): string | undefined =>
  name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;

export function inputsOf(fn: TS.FunctionLikeDeclaration): Input[] {
  return fn.parameters
    .filter(({ name }) => keyOf(name) !== 'this')
    .flatMap(({ name, dotDotDotToken }, position): Input[] => {
      if (dotDotDotToken || ts.isArrayBindingPattern(name)) return [];
      if (ts.isIdentifier(name)) return [{ name, position }];
      return name.elements.flatMap((element) => {
        const property = keyOf(element.propertyName ?? element.name);
        const isPlain = property !== undefined && !element.dotDotDotToken;
        return isPlain && ts.isIdentifier(element.name) ? [{ name: element.name, position, property }] : [];
      });
    });
}

/** The expression that a call passes for an input; undefined if it passes none, or a spread hides which. */
export function argumentFor({ position, property }: Input, call: TS.CallExpression): TS.Node | undefined {
  const argument = call.arguments[position];
  if (!argument || call.arguments.slice(0, position + 1).some(ts.isSpreadElement)) return undefined;
  if (property === undefined) return argument;
  const object = unwrap(ts, argument);
  if (!ts.isObjectLiteralExpression(object)) return undefined;
  const last = object.properties.findLast(({ name }) => (keyOf(name) ?? property) === property);
  if (!last || keyOf(last.name) === undefined) return undefined;
  return ts.isPropertyAssignment(last) ? last.initializer : last.name;
}

/** Whether its declared type lets it be passed to `assertShape`. An optional tensor, or one that may be a list, cannot. */
export function isAssertable(checker: TS.TypeChecker, { name }: Input): boolean {
  const type = checker.getTypeAtLocation(name);
  if (type.flags & ts.TypeFlags.Any) return true;
  return (type.isUnion() ? type.types : [type]).every((part) =>
    ['shape', 'dims'].some((key) => checker.getApparentType(part).getProperty(key)),
  );
}
