import ts from 'typescript';
import { expect, it } from 'vitest';
import { applyEdits } from '../../src/edits/edit.js';
import { editsOf } from '../../src/edits/rewrite.js';

/** Applies a rewrite of the expression between « and ». */
function rewritten(marked: string, rewrite: (node: any) => any) {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  const code = marked.replace(/[«»]/g, '');
  const file = ts.createSourceFile('main.ts', code, ts.ScriptTarget.Latest, true);
  const find = (node: ts.Node): ts.Node | undefined =>
    ts.isExpression(node) && node.getStart() === start && node.end === end ? node : ts.forEachChild(node, find);
  const edits = editsOf(ts, file, rewrite(find(file)));
  return edits && applyEdits(code, edits);
}

it.each([
  ['f(«a.b[0]»)', 'f(a.b[0].m())'],
  ['f(«a?.b»)', 'f(a?.b.m())'],
  ['f(«a!»)', 'f(a!.m())'],
  ['f(«a ?? b»)', 'f((a ?? b).m())'],
  ['f(«a as T»)', 'f((a as T).m())'],
  ['f(«new A»)', 'f((new A).m())'],
  ['f({ «a» })', 'f({ a: a.m() })'],
  ['let b = c\n«await a»', 'let b = c\n;(await a).m()'],
  ['if (c)\n«await a»', 'if (c)\n(await a).m()'],
  ['f(«...a»)', undefined],
])('chains a method in %j', (before, after) => {
  expect(rewritten(before, (node) => ({ kind: 'chain', node, text: '.m()' }))).toBe(after);
});

it("wraps with the file's quotes", () => {
  const wrap = (node: ts.Node) => ({ kind: 'wrap', node, before: 'cast(', after: ", 'int32')" });
  expect(rewritten('f("s", «a»)', wrap)).toBe('f("s", cast(a, "int32"))');
});

it.each([
  ['async () => «p»[0]', 'async () => (await p)[0]'],
  ['async () => f(«p»)', 'async () => f(await p)'],
  ['async () => «p» ** 2', 'async () => (await p) ** 2'],
  ['export {}\n«p».length', 'export {}\n;(await p).length'],
  ['async () => () => «p»[0]', undefined],
  ['async (a = «p»[0]) => a', undefined],
  ['«p»[0]', undefined],
])('awaits in %j where that is allowed', (before, after) => {
  expect(rewritten(before, (node) => ({ kind: 'await', node }))).toBe(after);
});

it.each([
  ['y = «a + b»', 'y = a.add(b)'],
  ['y = «-a + (b, c)»', 'y = (-a).add((b, c))'],
  ['y = /* 0 */ «a /* 1 */ + /** 2 */ f(/* 3 */)» // 4', 'y = /* 0 */ a.add(f(/* 3 */) /* 1 */ /** 2 */) // 4'],
  ['  y = «a + // 1\r\n  // 2\r\n  b»', '  y = a.add(b // 1\r\n   // 2\r\n  )'],
  ['y = «a + "// no comment"»', 'y = a.add("// no comment")'],
])('rebuilds %j, keeping every comment', (before, after) => {
  const rebuild = (node: ts.BinaryExpression) => ({
    kind: 'rebuild',
    node,
    parts: [{ receiver: node.left }, '.add(', { argument: node.right }, ')'],
  });
  expect(rewritten(before, rebuild)).toBe(after);
});

it('keeps a keyword apart from what follows it', () => {
  const negate = (node: ts.PrefixUnaryExpression) => ({
    kind: 'rebuild',
    node,
    parts: [{ receiver: node.operand }, '.neg()'],
  });
  expect(rewritten('() => { return«-a» }', negate)).toBe('() => { return a.neg() }');
});
