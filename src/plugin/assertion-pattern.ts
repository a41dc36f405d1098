// Turns what a body demands of a parameter into the pattern that a person would write.
import type TS from 'typescript';
import type { DemandedSize, SizeReference, SizeSpelling, TensorParameter } from '../analysis/index.js';
import type { Slot } from '../edits/assertion.js';

export interface Compiler {
  readonly ts: typeof TS;
  readonly program: TS.Program;
}

function mayBeMissing(ts: typeof TS, type: TS.Type): boolean {
  return type.isUnion() && type.types.some(({ flags }) => flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Null));
}

function isAccessible(ts: typeof TS, member: TS.Symbol, from: TS.Node, isOwn: boolean): boolean {
  const declaration = member.valueDeclaration;
  const flags = declaration ? ts.getCombinedModifierFlags(declaration) : 0;
  const owner = ts.findAncestor(declaration, ts.isClassLike);
  if (ts.findAncestor(from, (node) => node === owner)) return true;
  return !(flags & ts.ModifierFlags.Private) && (isOwn || !(flags & ts.ModifierFlags.Protected));
}

function typeOfRoot({ ts, program }: Compiler, name: string, at: TS.Identifier): TS.Type | undefined {
  const checker = program.getTypeChecker();
  const owner = name === 'this' ? ts.findAncestor(at, ts.isClassLike) : undefined;
  if (owner)
    return (
      checker.getTypeAtLocation(owner).getConstructSignatures()[0]?.getReturnType() ?? checker.getTypeAtLocation(owner)
    );
  const symbol = checker.resolveName(name, at, ts.SymbolFlags.Value, false);
  return symbol && checker.getTypeOfSymbol(symbol);
}

/** The reference as code that compiles beside the parameter `at`; undefined if there is none. */
function referenceText(compiler: Compiler, { path, axis }: SizeReference, at: TS.Identifier): string | undefined {
  const { ts, program } = compiler;
  const text = path.join('.') + (axis === undefined ? '' : `[${axis}]`);
  if (at.flags & ts.NodeFlags.JavaScriptFile) return text;
  const checker = program.getTypeChecker();
  let type = typeOfRoot(compiler, path[0]!, at);
  for (const [index, name] of path.slice(1).entries()) {
    if (!type || type.flags & ts.TypeFlags.Any) break;
    const member = checker.getPropertiesOfType(type).find((candidate) => candidate.name === name);
    if (!member || !isAccessible(ts, member, at, index === 0 && path[0] === 'this')) return undefined;
    type = checker.getTypeOfSymbol(member);
  }
  if (!type || type.flags & ts.TypeFlags.Any) return type && text;
  if (axis === undefined) {
    const isNumber = checker.isTypeAssignableTo(type.getNonNullableType(), checker.getNumberType());
    return isNumber ? text + (mayBeMissing(ts, type) ? '!' : '') : undefined;
  }
  const isThere = (list: TS.Type): boolean =>
    checker.isTupleType(list)
      ? list.getProperty(String(axis)) !== undefined
      : !program.getCompilerOptions().noUncheckedIndexedAccess;
  return text + ((type.isUnion() ? type.types : [type]).every(isThere) ? '' : '!');
}

function spelled(compiler: Compiler, { factor, references }: SizeSpelling, at: TS.Identifier): Slot | undefined {
  const texts = references.map((reference) => referenceText(compiler, reference, at));
  if (texts.includes(undefined)) return undefined;
  const [{ path, axis }] = references as [SizeReference];
  const isAxis = factor === 1 && references.length === 1 && path.length === 2 && axis !== undefined;
  return {
    text: [...(factor === 1 ? [] : [factor]), ...texts].join(' * '),
    axisOf: isAxis ? { name: path[0]!, axis } : undefined,
  };
}

function slotOf(compiler: Compiler, { value, spellings }: DemandedSize, at: TS.Identifier): Slot {
  for (const spelling of spellings) {
    const slot = spelled(compiler, spelling, at);
    if (slot) return slot;
  }
  return value ?? '_';
}

function isBlank(pattern: readonly Slot[]): boolean {
  return pattern.every((slot) => slot === '_' || slot === '...');
}

/**
 * What the body demands, or else what the type states.
 * @param doubtful The other parameters that may have no shape to read.
 */
export function patternOf(
  compiler: Compiler,
  parameter: TensorParameter,
  doubtful: readonly TensorParameter[],
): Slot[] {
  const { name, demand, declaredRank } = parameter;
  const isReadable = ({ references }: SizeSpelling): boolean =>
    references.every(({ path }) => !doubtful.some((other) => other.name.text === path[0]));
  const pattern = demand.map((size) =>
    size === '...' ? size : slotOf(compiler, { ...size, spellings: size.spellings.filter(isReadable) }, name),
  );
  const gap = pattern.indexOf('...');
  const spare = declaredRank === undefined ? -1 : declaredRank - pattern.length + 1;
  // Only a suggestion may rest on a rank that nothing enforces.
  return gap >= 0 && spare >= 0 && isBlank(pattern)
    ? pattern.toSpliced(gap, 1, ...Array<Slot>(spare).fill('_'))
    : pattern;
}

/** Whether a pattern tells more than a type that states `declaredRank`. */
export function addsToType(pattern: readonly Slot[], declaredRank: number | undefined): boolean {
  // That two parameters have one batch size goes without saying.
  const sharesBatch = typeof pattern[0] === 'object' && pattern[0].axisOf?.axis === 0;
  if (!isBlank(pattern.slice(Number(sharesBatch)))) return true;
  return declaredRank === undefined && !pattern.includes('...');
}
