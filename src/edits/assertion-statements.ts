// The statements that assert a function's parameters, with names for the sizes that tie them together.
import type TS from 'typescript';
import type { Edit } from './edit.js';
import { insertStatements, isDirective, prependToBody } from './statements.js';
import { indentAt, quoted, type Style } from './style.js';

interface NamedSlot {
  readonly text: string;
  /** The tensor variable of which `text` reads an axis. A name for that axis is better, if there can be one. */
  readonly axisOf?: { readonly name: string; readonly axis: number } | undefined;
}

export type Slot = number | '_' | '...' | NamedSlot;

export interface Assertion {
  /** The parameter. */
  readonly name: string;
  readonly pattern: readonly Slot[];
  /** The condition under which the parameter is a tensor, if it is not always one. */
  readonly guard?: string;
}

/** A statement at the top of a body that only reads or asserts a shape: `const [batch, tokens] = x.shape`. */
interface Heading {
  readonly statement: TS.Statement;
  readonly tensor: string;
  /** The variable for each axis. */
  readonly names: readonly (string | undefined)[];
  /** Its `x.shape`, which an assertion can stand in for. */
  readonly shape: TS.Expression | undefined;
}

function headingOf(ts: typeof TS, statement: TS.Statement): Heading | undefined {
  const [declaration, ...others] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  const source = ts.isExpressionStatement(statement) ? statement.expression : declaration?.initializer;
  const elements = declaration && ts.isArrayBindingPattern(declaration.name) ? declaration.name.elements : undefined;
  if (!source || others.length > 0 || (declaration && !elements)) return undefined;
  const isRead = ts.isPropertyAccessExpression(source) && /^(shape|dims)$/.test(source.name.text);
  const isCheck = ts.isCallExpression(source) && /assert(Tensor)?Shape$/i.test(source.expression.getText());
  const tensor = isRead ? source.expression : isCheck ? source.arguments[0] : undefined;
  if (!tensor || !ts.isIdentifier(tensor)) return undefined;
  const names = (elements ?? []).map((element) =>
    ts.isBindingElement(element) && !element.dotDotDotToken && ts.isIdentifier(element.name)
      ? element.name.text
      : undefined,
  );
  return { statement, tensor: tensor.text, names, shape: isRead && !declaration?.type ? source : undefined };
}

function headingsOf(ts: typeof TS, { body }: TS.FunctionLikeDeclaration): Heading[] {
  const statements = ts.isBlock(body!) ? body.statements.filter((statement) => !isDirective(ts, statement)) : [];
  const all = statements.map((statement) => headingOf(ts, statement));
  return all.slice(0, all.concat(undefined).indexOf(undefined)) as Heading[];
}

function wordsIn(ts: typeof TS, fn: TS.Node): Set<string> {
  const pending = [fn];
  for (const node of pending) ts.forEachChild(node, (child) => void pending.push(child));
  return new Set(pending.filter(ts.isIdentifier).map(({ text }) => text));
}

/** What people call an axis, where its place alone tells. */
function usualName(axis: number, rank: number): string {
  if (rank === 1) return 'length';
  if (axis === 0) return rank === 2 ? 'rows' : 'batch';
  if (rank === 2) return 'columns';
  return rank > 3 ? `size${axis}` : axis === 1 ? 'tokens' : 'width';
}

/** For each assertion that a later one is tied to, a new variable for each such axis. */
function inventNames(assertions: readonly Assertion[], taken: Set<string>): Map<string, string[]> {
  const invented = new Map<string, string[]>();
  const slots = assertions.flatMap(({ pattern }) => pattern.filter((slot) => typeof slot === 'object'));
  for (const { text } of slots) taken.add(text.split('.')[0]!);
  for (const { name, axis } of slots.flatMap(({ axisOf }) => axisOf ?? [])) {
    const source = assertions.find((assertion) => assertion.name === name && !assertion.guard);
    const names = invented.get(name) ?? [];
    if (!source || source.pattern.includes('...') || names[axis]) continue;
    const usual = usualName(axis, source.pattern.length);
    const free = [usual, name + usual[0]!.toUpperCase() + usual.slice(1)].find((word) => !taken.has(word));
    if (!free) continue;
    taken.add(free);
    names[axis] = free;
    invented.set(name, names);
  }
  return invented;
}

/** Makes the assertions the first thing that a function does, or part of the lines that already name its sizes. */
export function assertAtEntry(
  ts: typeof TS,
  fn: TS.FunctionLikeDeclaration,
  assertions: readonly Assertion[],
  callee: string,
  style: Style,
): Edit[] {
  const known = new Map<string, readonly (string | undefined)[]>();
  const call = ({ name, pattern }: Assertion): string => {
    const slots = pattern.map((slot) => {
      if (typeof slot !== 'object') return typeof slot === 'number' ? slot : quoted(slot, style);
      return (slot.axisOf && known.get(slot.axisOf.name)?.[slot.axisOf.axis]) ?? slot.text;
    });
    return `${callee}(${name}, [${slots.join(', ')}], ${quoted(name, style)})`;
  };

  const edits: Edit[] = [];
  const left = new Set(assertions);
  const headings = headingsOf(ts, fn);
  for (const { tensor, names, shape } of headings) {
    const assertion = [...left].find(({ name, guard }) => name === tensor && !guard);
    if (assertion && shape && (names.length <= assertion.pattern.length || assertion.pattern.includes('...'))) {
      edits.push({ start: shape.getStart(), end: shape.end, text: call(assertion) });
      left.delete(assertion);
    }
    if (names.length > 0) known.set(tensor, names);
  }
  const invented = inventNames([...left], wordsIn(ts, fn));
  const statements = [...left].map((assertion) => {
    const { name, guard } = assertion;
    const names = known.has(name) ? undefined : invented.get(name);
    const text = call(assertion);
    if (!names) return guard ? `if (${guard}) ${text}` : text;
    known.set(name, names);
    return `const [${Array.from(names).join(', ')}] = ${text}`;
  });
  if (statements.length === 0) return edits;
  const last = headings.at(-1)?.statement;
  if (!last) return prependToBody(ts, fn, statements, style);
  const [file, all] = [fn.getSourceFile(), (fn.body as TS.Block).statements];
  const place = { offset: last.end, next: all[all.indexOf(last) + 1], indent: indentAt(file, last.getStart()) };
  return [...edits, insertStatements(ts, file, place, statements, style)];
}
