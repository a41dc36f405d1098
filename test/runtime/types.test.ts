import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';

const fixture = fileURLToPath(new URL('types.fixture.ts', import.meta.url));

it('keeps rank and dtype in the types', () => {
  const program = ts.createProgram([fixture], {
    strict: true,
    noUncheckedIndexedAccess: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: [],
  });
  const diagnostics = program.getSemanticDiagnostics(program.getSourceFile(fixture));
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => process.cwd(), getNewLine: () => '\n' };
  expect(ts.formatDiagnostics(diagnostics, host)).toBe('');
});
