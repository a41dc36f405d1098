// The ESTree of a script that ESLint's parser has not read. Most scripts never need one, so it is made on first use.
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as TypescriptParser from '@typescript-eslint/parser';
import type { ParserServicesWithTypeInformation, TSESLint, TSESTree } from '@typescript-eslint/utils';
import { once } from '../analysis/index.js';
import type { Script } from '../sources/project/project.js';

type SourceCode = Readonly<TSESLint.SourceCode>;

export interface Tree {
  /** Its offsets are those of ESLint's text. */
  readonly sourceCode: SourceCode;
  readonly services: ParserServicesWithTypeInformation;
}

/**
 * A path in this package, defined by the build, which binds a copy of the parser to this package's TypeScript.
 * Package managers hoist the installed one, or parts of it, beside the project's TypeScript, which may be any version.
 */
declare const BUNDLED_PARSER: string | undefined;

function loadParser(): typeof TypescriptParser {
  const require = createRequire(import.meta.url);
  if (typeof BUNDLED_PARSER !== 'string') return require('@typescript-eslint/parser') as typeof TypescriptParser;
  const root = path.dirname(require.resolve('eslint-plugin-tensor/package.json'));
  return require(path.join(root, BUNDLED_PARSER)) as typeof TypescriptParser;
}

function setParents(node: TSESTree.Node, keys: Readonly<Record<string, readonly string[] | undefined>>): void {
  for (const key of keys[node.type] ?? []) {
    for (const child of [node[key as keyof TSESTree.Node]].flat() as (TSESTree.Node | null | undefined)[]) {
      if (!child) continue;
      child.parent = node;
      setParents(child, keys);
    }
  }
}

function convert({ typed, file }: Script, outer: SourceCode): Tree {
  const program = typed();
  // A page's scripts all have its name, so the parser could not look one up.
  const holder = { getSourceFile: () => file, getTypeChecker: () => program.getTypeChecker() };
  const { ast, scopeManager, visitorKeys, ...result } = loadParser().parseForESLint(file.text, {
    filePath: file.fileName,
    programs: [{ ...program, ...holder }],
    tsconfigRootDir: path.resolve(file.fileName, '..'),
    sourceType: 'module',
    allowInvalidAST: true,
    onUnsupportedTypeScriptVersion: 'ignore',
  });
  setParents(ast, visitorKeys);
  const services = { ...result.services, program } as ParserServicesWithTypeInformation;
  const SourceCode = outer.constructor as typeof TSESLint.SourceCode;
  const parts = { text: file.text, ast, scopeManager, visitorKeys, parserServices: services };
  return { sourceCode: new SourceCode(parts as never), services };
}

/** An object that has the members of `known` at once, and makes the real one when another is read. */
function deferred<Real extends object>(known: Partial<Real>, real: () => Real): Real {
  return new Proxy(known as Real, {
    get(_, key): unknown {
      if (key in known) return known[key as keyof Real];
      const member: unknown = real()[key as keyof Real];
      return typeof member === 'function' ? member.bind(real()) : member;
    },
  });
}

export function treeOf(script: Script, outer: SourceCode): Tree {
  const tree = once(() => convert(script, outer));
  const places = { text: script.file.text, getLocFromIndex: (index: number) => outer.getLocFromIndex(index) };
  return {
    sourceCode: deferred<SourceCode>(places, () => tree().sourceCode),
    services: deferred(
      {
        get program() {
          return script.typed();
        },
      },
      () => tree().services,
    ),
  };
}
