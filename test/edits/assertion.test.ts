import { ts as morphTs } from 'ts-morph';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { assertionEditsForFile } from '../../src/edits/assertion.js';
import { applyEdits } from '../../src/edits/edit.js';
import { entryFunctions } from '../../src/plugin/entry-functions.js';

function change(code: string, { fileName = 'main.ts', runtimeModule = 'rt', api = ts } = {}) {
  const file = api.createSourceFile(fileName, code, api.ScriptTarget.Latest, true);
  const functions = entryFunctions(api, file, { functions: ['f'], exported: false });
  const targets = functions.map((fn) => ({ fn, assertions: [{ name: 'x', pattern: ['_', 3] as const }] }));
  const result = assertionEditsForFile(api, file, targets, { runtimeModule, isRuntime: () => false });
  return { ...result, output: applyEdits(code, result.edits) };
}

const IMPORT = "import { assertShape } from 'rt';\n";
const CALL = "assertShape(x, ['_', 3], 'x')";

describe('the assertion', () => {
  it.each([
    ['function f(x) {\n  return x;\n}', `function f(x) {\n  ${CALL};\n  return x;\n}`],
    ['function f(x) { return x; }', `function f(x) { ${CALL}; return x; }`],
    ['function f(x) { // a\n  // b\n  return x;\n}', `function f(x) { // a\n  ${CALL};\n  // b\n  return x;\n}`],
    ['function f(x) { /* a */ return x; }', `function f(x) { ${CALL}; /* a */ return x; }`],
    [
      "function f(x) {\n  'use strict';\n  return x;\n}",
      `function f(x) {\n  'use strict';\n  ${CALL};\n  return x;\n}`,
    ],
    ['const f = (x) => ({ x });', `const f = (x) => {\n  ${CALL};\n  return ({ x });\n};`],
    ['const f = async (x) => // a\n  x;', `const f = async (x) => {\n  ${CALL};\n  // a\n  return x;\n};`],
  ])('goes first in %j', (before, after) => {
    expect(change(IMPORT + before).output).toBe(IMPORT + after);
  });

  it("follows the file's quotes, semicolons, tabs and line ends", () => {
    expect(change('import a from "a"\r\nclass A {\r\n\tf = (x) => x\r\n}').output).toBe(
      'import a from "a"\r\nimport { assertShape } from "rt"\r\nclass A {\r\n\tf = (x) => {\r\n\t\tassertShape(x, ["_", 3], "x")\r\n\t\treturn x\r\n\t}\r\n}',
    );
  });

  it('ends in a semicolon where the next line would continue it', () => {
    expect(change("import 'a'\nfunction f(x) {\n  [x] = [x]\n}").output).toContain(`${CALL};\n  [x]`);
  });

  it("can be made with ts-morph's compiler", () => {
    const code = 'export const f = (x) => x;';
    expect(change(code, { api: morphTs as unknown as typeof ts }).output).toBe(change(code).output);
  });
});

describe('the import', () => {
  const F = '\nfunction f(x) { x; }';

  it.each([
    ["import { assertShape as check } from 'rt';", "import { assertShape as check } from 'rt';", 'check'],
    ["import * as rt from 'rt';", "import * as rt from 'rt';", 'rt.assertShape'],
    ["const rt = require('rt');", "const rt = require('rt');", 'rt.assertShape'],
    ["import { Tensor } from 'rt';", "import { assertShape, Tensor } from 'rt';", 'assertShape'],
    ["import {} from 'rt';", "import { assertShape } from 'rt';", 'assertShape'],
    ["import { // a\n  Tensor,\n} from 'rt';", "import { // a\n  assertShape,\n  Tensor,\n} from 'rt';", 'assertShape'],
    [
      "const { Tensor, ...rest } = require('rt');",
      "const { assertShape, Tensor, ...rest } = require('rt');",
      'assertShape',
    ],
    ["import type { T } from 'rt';", `import type { T } from 'rt';\n${IMPORT.trim()}`, 'assertShape'],
    ["import 'a'; // a", `import 'a'; // a\n${IMPORT.trim()}`, 'assertShape'],
    [
      "'use strict';\nexports.a = 1;",
      "'use strict';\nconst { assertShape } = require('rt');\nexports.a = 1;",
      'assertShape',
    ],
    [
      '#!/bin/node\n// licence\n\n/** a */\nexport let a;',
      `#!/bin/node\n// licence\n\n${IMPORT}/** a */\nexport let a;`,
      'assertShape',
    ],
    ['// @ts-check\nexport let a;', `// @ts-check\n${IMPORT}export let a;`, 'assertShape'],
    [
      "import { assertShape } from 'other';",
      "import { assertShape } from 'other';\nimport { assertShape as assertTensorShape } from 'rt';",
      'assertTensorShape',
    ],
  ])('fits %j', (before, after, callee) => {
    expect(change(before + F).output).toBe(`${after}\nfunction f(x) { ${callee}(x, ['_', 3], 'x'); x; }`);
  });

  it.each([
    `${IMPORT}function f(x, assertShape) { x; }`,
    `${IMPORT}function f(x) { const { assertShape } = x; }`,
    `${IMPORT}{ let assertShape; const f = (x) => { x; }; }`,
    "import * as rt from 'rt';\nconst outer = (assertShape, rt) => function f(x) { x; };",
  ])('gets another name where its own is shadowed: %j', (code) => {
    expect(change(code).output).toMatch(/assertShape as assertTensorShape.*{ assertTensorShape\(x/s);
  });

  it('is made once for several functions', () => {
    expect(
      change('export class A { f(x) { x; } }\nexport class B { f(x) { x; } }').output.match(/import|assertShape\(/g),
    ).toHaveLength(3);
  });

  it('keeps a specifier as text', () => {
    expect(change(`export {};${F}`, { runtimeModule: 'it\'s\\"\n' }).output).toContain(String.raw`from 'it\'s\\"\n'`);
  });

  it('says what the file depended on, and whether it is a module', () => {
    expect(change(`import { type T } from 'rt';${F}`)).toMatchObject({ runtimeUse: 'types', isScript: false });
    expect(change(`import { T } from 'rt';${F}`)).toMatchObject({ runtimeUse: 'values' });
    expect(change(F, { fileName: 'main.js' })).toMatchObject({ runtimeUse: 'none', isScript: true });
    expect(change(F, { fileName: 'main.cjs' }).output).toContain('require(');
  });
});
