// Where the code that the rules check comes from.
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as TypescriptParser from '@typescript-eslint/parser';
import type { ParserServicesWithTypeInformation, TSESLint, TSESTree } from '@typescript-eslint/utils';
import type TS from 'typescript';
import { libraries } from '../libraries/index.js';
import { markupKindOf } from '../sources/kinds.js';
import type { ParsedFiles } from '../sources/project/program.js';
import type { Script } from '../sources/project/project.js';
import { Workspace } from '../sources/workspace.js';
import type { AnyContext } from './linted-file.js';
import type { TensorSettings } from './settings.js';

/** A script with its ESTree, whose offsets are those of ESLint's text. */
export interface ParsedScript extends Script {
  readonly sourceCode: Readonly<TSESLint.SourceCode>;
  readonly services: ParserServicesWithTypeInformation;
}

/** What the command's parser adds to its services. */
export interface GivenScripts {
  readonly tensorScripts?: readonly Script[];
}

const require = createRequire(import.meta.url);

/** ESLint goes from file to file without a pause; an editor does not, and files may change meanwhile. */
const MAX_IDLE_MS = 2000;

const parsed: ParsedFiles = new Map();
let latest: { key: string; workspace: Workspace; linted: Set<string>; usedAt: number } | undefined;

/** The parsers of pages and components give TypeScript other text than the file's, so the plugin reads these itself. */
function scriptsOfMarkup(
  { cwd, filename, sourceCode }: AnyContext,
  settings: TensorSettings,
  force: boolean,
): Script[] {
  const file = path.resolve(cwd, filename);
  const key = JSON.stringify([cwd, settings]);
  if (latest?.key !== key || latest.linted.has(file) || Date.now() - latest.usedAt > MAX_IDLE_MS)
    latest = { key, workspace: new Workspace({ cwd, libraries, settings, parsed }), linted: new Set(), usedAt: 0 };
  latest.linted.add(file);
  const project = latest.workspace.projectOf(file);
  project.edit(file, sourceCode.text);
  const scripts = force || project.mayHaveTensors(file) ? project.scriptsOf(file) : [];
  latest.usedAt = Date.now();
  return scripts;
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

function withTree(script: Script, { sourceCode: outer }: AnyContext): ParsedScript {
  const { program, file } = script;
  const { parseForESLint } = require('@typescript-eslint/parser') as typeof TypescriptParser;
  // A page's scripts all have its name, so the parser could not look one up.
  const holder = { getSourceFile: () => file, getTypeChecker: () => program.getTypeChecker() };
  const { ast, scopeManager, visitorKeys, ...result } = parseForESLint(file.text, {
    filePath: file.fileName,
    programs: [{ ...program, ...holder } as TS.Program],
    tsconfigRootDir: path.resolve(file.fileName, '..'),
    sourceType: 'module',
    allowInvalidAST: true,
    onUnsupportedTypeScriptVersion: 'ignore',
  });
  setParents(ast, visitorKeys);
  const services = { ...result.services, program } as ParserServicesWithTypeInformation;
  const SourceCode = outer.constructor as typeof TSESLint.SourceCode;
  const sourceCode = new SourceCode({
    text: file.text,
    ast,
    scopeManager,
    visitorKeys,
    parserServices: services,
  } as never);
  return { ...script, sourceCode, services };
}

/** Undefined if the file has no type information. With `force`, also the scripts that show no sign of tensors. */
export function scriptsOf(context: AnyContext, settings: TensorSettings, force: boolean): ParsedScript[] | undefined {
  const { sourceCode } = context;
  const services = (sourceCode.parserServices ?? {}) as Partial<ParserServicesWithTypeInformation> & GivenScripts;
  const own = services.tensorScripts ?? (markupKindOf(context.filename) && scriptsOfMarkup(context, settings, force));
  if (own) return own.map((script) => withTree(script, context));
  const { program } = services;
  if (!program) return undefined;
  const file = services.esTreeNodeToTSNodeMap?.get(sourceCode.ast);
  // A parser for some other kind of markup has given TypeScript other text, in which no offset is ESLint's.
  if (file?.text?.length !== sourceCode.text.length) return [];
  return [{ program, file, sourceCode, services: services as ParserServicesWithTypeInformation }];
}
