import type TS from 'typescript';
import { outermost } from '../../analysis/index.js';
import { type Callee, mayDispatchTo } from './dispatch.js';
import { ts } from './morph.js';
import type { Snapshot } from './workspace.js';

/** A mention of a function that may lead to its being run. */
export interface Use {
  readonly node: TS.Node;
  /** Undefined where it is passed on as a value. */
  readonly call: TS.CallExpression | undefined;
}

/** `receiver.name`, `receiver['name']` or `{ name } = receiver`. */
interface MemberRead {
  readonly name: TS.Node;
  readonly receiver: TS.Node;
}

function memberReadAt(node: TS.Node): MemberRead | undefined {
  if (ts.isPropertyAccessExpression(node)) return { name: node.name, receiver: node.expression };
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression)) {
    return { name: node.argumentExpression, receiver: node.expression };
  }
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    const holder = node.parent.parent;
    // A pattern that is set from `require` has no type of its own.
    const source = ts.isVariableDeclaration(holder) && !holder.type ? holder.initializer : undefined;
    return { name: node.propertyName ?? node.name, receiver: source ?? node.parent };
  }
  return undefined;
}

const readsByProgram = new WeakMap<TS.Program, Map<string, MemberRead[]>>();

function memberReads(program: TS.Program, name: string): MemberRead[] {
  const byName = readsByProgram.get(program) ?? new Map<string, MemberRead[]>();
  readsByProgram.set(program, byName);
  if (byName.has(name)) return byName.get(name)!;
  const reads: MemberRead[] = [];
  const pending: TS.Node[] = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && file.text.includes(name));
  for (const node of pending) {
    ts.forEachChild(node, (child) => void pending.push(child));
    const read = memberReadAt(node);
    if (read && (read.name as Partial<TS.Identifier>).text === name) reads.push(read);
  }
  byName.set(name, reads);
  return reads;
}

function isAssignedBy(node: TS.Node, side: 'left' | 'right'): boolean {
  const { parent } = node;
  return (
    ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken && parent[side] === node
  );
}

/** `module.exports = f`, `exports.f = f` or `module.exports = { f }`: the search for references follows these. */
function isCommonJsExport(node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent)) {
    return parent.name.getText() === node.getText() && isCommonJsExport(parent.parent);
  }
  return isAssignedBy(node, 'right') && /^(module\.)?exports\b/.test((parent as TS.BinaryExpression).left.getText());
}

/** Whether a mention only declares, imports, exports or describes the function. */
function isInert(node: TS.Node): boolean {
  const { parent } = node;
  if (isCommonJsExport(node) || isAssignedBy(node, 'left')) return true;
  if (ts.isShorthandPropertyAssignment(parent)) return false;
  return (
    (parent as TS.NamedDeclaration).name === node ||
    ts.isImportOrExportSpecifier(parent) ||
    ts.isExportAssignment(parent) ||
    ts.isTypeOfExpression(parent) ||
    ts.findAncestor(node, (each) => ts.isTypeQueryNode(each) || ts.isLiteralTypeNode(each) || ts.isJSDoc(each)) !==
      undefined
  );
}

function nameNodeOf(holder: TS.Node): TS.Node | undefined {
  const target = ts.isBinaryExpression(holder) ? holder.left : (holder as TS.NamedDeclaration).name;
  return target && ts.isPropertyAccessExpression(target) ? target.name : target;
}

/** Every place in a project that calls the function, may call it, or passes it on. */
export function usesOf(snapshot: Snapshot, callee: Callee, isExported: boolean): Use[] {
  const { holder, fn } = callee;
  const name = nameNodeOf(holder);
  if (!name) return [{ node: fn, call: undefined }];

  // A reference search on a method would add the callers of every other class that implements the same interface.
  const mentions = new Set(ts.isClassElement(holder) ? [] : snapshot.referencesTo(name));
  const isVariable = ts.isFunctionDeclaration(holder) || ts.isVariableDeclaration(holder);
  if (!isVariable || isExported) {
    const spelling = ts.isPrivateIdentifier(name) ? name.text : callee.name;
    for (const read of memberReads(snapshot.program, spelling)) {
      const reaches = ts.isPrivateIdentifier(name)
        ? ts.findAncestor(read.name, (node) => node === holder.parent)
        : mayDispatchTo(snapshot.checker, read.receiver, callee);
      if (reaches) mentions.add(read.name);
    }
  }

  const uses: Use[] = [];
  for (const mention of mentions) {
    const { parent } = mention;
    if (ts.isBindingElement(parent) && parent.initializer !== mention) {
      for (const local of snapshot.referencesTo(parent.name)) mentions.add(local);
      continue;
    }
    const node = outermost(ts, memberReadAt(parent)?.name === mention ? parent : mention);
    if (ts.isCallExpression(node.parent) && node.parent.expression === node)
      uses.push({ node: mention, call: node.parent });
    else if (!isInert(node)) uses.push({ node: mention, call: undefined });
  }
  return uses;
}
