// Names of inputs and outputs that a model lacks, and promises that are used as what they will give.
import type TS from 'typescript';
import { type Arg, type Call, type Literal, op, type Repair, type Value } from '../../analysis/index.js';
import { isProbed } from './absent.js';
import { listNames, type Objection, quoted, refuse } from './model-files.js';
import { suggestion } from './repairs.js';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** The name that was most likely meant: the only one, or the only one that is spelled much alike. */
export function likelyName(given: string, names: readonly string[]): string | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/:0$|[^a-z\d]/g, '');
  const tests = [
    (): boolean => true,
    (name: string): boolean => plain(name) === plain(given),
    (name: string): boolean => plain(name).includes(plain(given)) || plain(given).includes(plain(name)),
  ];
  return tests.map((test) => names.filter(test)).find(({ length }) => length === 1)?.[0];
}

/** A string literal, in the quotes that the file's first one has. */
function literalIn(file: TS.SourceFile, text: string): string {
  const literal = JSON.stringify(text).replace(
    /[<\u2028\u2029]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return /['"]/.exec(file.text)?.[0] === "'" && !/['"]/.test(text) ? `'${literal.slice(1, -1)}'` : literal;
}

/** Renames the key that `node` is, has or reads: a string, a property of a literal or a pattern, or an access. */
export function renameRepair({ ts }: Call, node: TS.Node | undefined, name: string): Repair | undefined {
  if (!node) return undefined;
  const literal = literalIn(node.getSourceFile(), name);
  const key = IDENTIFIER.test(name) && name !== '__proto__' ? name : name === '__proto__' ? `[${literal}]` : literal;
  const replace = (target: TS.Node, text: string): Repair | undefined =>
    suggestion(`Use ${quoted(name)}.`, { kind: 'replace', node: target, text });
  if (ts.isStringLiteralLike(node)) return replace(node, literal);
  if (ts.isElementAccessExpression(node))
    return ts.isStringLiteralLike(node.argumentExpression) ? replace(node.argumentExpression, literal) : undefined;
  if (ts.isPropertyAccessExpression(node)) {
    const owner = `${node.expression.getText()}${node.questionDotToken ? '?.' : ''}`;
    return key === name ? replace(node.name, name) : replace(node, `${owner}[${literal}]`);
  }
  if (ts.isPropertyAssignment(node)) return ts.isComputedPropertyName(node.name) ? undefined : replace(node.name, key);
  if (ts.isBindingElement(node) && node.propertyName) return replace(node.propertyName, key);
  const isShorthand = ts.isShorthandPropertyAssignment(node) || ts.isBindingElement(node);
  return isShorthand ? replace(node.name, `${key}: ${node.name.getText()}`) : undefined;
}

/** The property that gives `record` a key: in the literal that it is, or that its constant was declared as. */
export function propertyOf({ ts }: Call, record: Arg, key: string): TS.Node | undefined {
  const direct = record.get(key).node;
  if (direct) return direct.parent;
  const { node } = record;
  if (!node || !ts.isIdentifier(node)) return undefined;
  const block = ts.findAncestor(node, (one) => ts.isBlock(one) || ts.isSourceFile(one)) as TS.Block;
  const declarations = block.statements
    .filter(ts.isVariableStatement)
    .flatMap((one) => one.declarationList.declarations);
  const literal = declarations.find(({ name }) => name.getText() === node.text)?.initializer;
  if (!literal || !ts.isObjectLiteralExpression(literal)) return undefined;
  return literal.properties.findLast(({ name }) => name && 'text' in name && name.text === key);
}

/** "Did you mean", with its repair, or else all the names. `rivals` are those that the code does not use yet. */
export function adviseOnName(
  call: Call,
  given: string,
  node: TS.Node | undefined,
  side: 'input' | 'output',
  names: readonly string[],
  rivals: readonly string[] = names,
): Pick<Objection, 'advice' | 'repairs'> {
  const meant = likelyName(given, rivals);
  if (meant !== undefined)
    return { advice: `Did you mean ${quoted(meant)}?`, repairs: [renameRepair(call, node, meant)] };
  return { advice: `Its ${side}${names.length === 1 ? ' is' : 's are'} ${listNames(names)}.` };
}

/** Whether the code asks if a member is there: at once, by a default, or of the variable that it is put in. */
function isProbedMember(ts: typeof TS, node: TS.Node): boolean {
  if (!ts.isBindingElement(node)) return isProbed(ts, node);
  const { name, initializer } = node;
  const uses: TS.Node[] = [];
  const collect = (one: TS.Node): void =>
    void (ts.isIdentifier(one) && one !== name && one.text === name.getText()
      ? uses.push(one)
      : ts.forEachChild(one, collect));
  collect(ts.findAncestor(node, ts.isBlock) ?? node.getSourceFile());
  const isUnused = ts.isIdentifier(name) && uses.length === 0;
  return initializer !== undefined || isUnused || uses.some((use) => isProbed(ts, use));
}

/** A model's outputs by name. Reading another name is reported, unless the code only asks whether it is there. */
export function outputRecord(call: Call, outputs: ReadonlyMap<string, Value>, file: string): Value {
  const names = [...outputs.keys()];
  const onMissing = op((read) => {
    // Whatever is awaited, or returned from an async function, is asked for `then`.
    if (read.name === 'then' || isProbedMember(read.ts, read.node)) return undefined;
    const text = `This run of ${file} gives no output called ${quoted(read.name)}, so this is undefined`;
    return refuse(read, { text, verbatim: true, ...adviseOnName(read, read.name, read.node, 'output', names) });
  });
  return call.watchMembers(call.record(Object.fromEntries(outputs)), onMissing);
}

/** The promise that a call gives. Using it as if it were its value is reported. */
export function pending(call: Call, value: Value | Literal, what: 'the model' | 'the outputs'): Value {
  const { name: maker } = call;
  const onMissing = op((use) => {
    const { ts } = use;
    const node = ts.isCallExpression(use.node) ? use.node.expression : use.node;
    if (isProbedMember(ts, node)) return undefined;
    const isAccess = ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
    const source = ts.isBindingElement(node) ? node.parent.parent.initializer : undefined;
    const promise = isAccess ? node.expression : source;
    return refuse(use, {
      text: `${maker} gives a promise of ${what}, and a promise has no ${quoted(use.name)}`,
      verbatim: true,
      advice: 'An await is missing.',
      repairs: [suggestion('Await it.', promise && { kind: 'await', node: promise })],
    });
  });
  return call.watchMembers(call.promise(value), onMissing);
}
