// The files that the plugin reads itself in ESLint, since the parser's program does not show them as they run.
import path from 'node:path';
import { libraries } from '../libraries/index.js';
import { hasModuleSyntax, markupKindOf } from '../sources/kinds.js';
import type { ParsedFiles } from '../sources/project/program.js';
import type { Project, Script } from '../sources/project/project.js';
import { Workspace } from '../sources/workspace.js';
import type { AnyContext } from './linted-file.js';
import type { TensorSettings } from './settings.js';

/** ESLint goes from file to file without a pause; an editor does not, and files may change meanwhile. */
const MAX_IDLE_MS = 2000;

const parsed: ParsedFiles = new Map();
let latest: { key: string; workspace: Workspace; linted: Set<string>; usedAt: number } | undefined;

/** Tells the workspace that ESLint is still at work. */
export function keepAlive(): void {
  if (latest) latest.usedAt = Date.now();
}

function projectFor(file: string, cwd: string, settings: TensorSettings): Project {
  const key = JSON.stringify([cwd, settings]);
  if (latest?.key !== key || latest.linted.has(file) || Date.now() - latest.usedAt > MAX_IDLE_MS)
    latest = { key, workspace: new Workspace({ cwd, libraries, settings, parsed }), linted: new Set(), usedAt: 0 };
  latest.linted.add(file);
  keepAlive();
  return latest.workspace.projectOf(file);
}

const mayBeClassicScript = (file: string, text: string): boolean =>
  /\.js$/i.test(file) && !hasModuleSyntax(text) && !/\brequire\s*\(/.test(text);

/**
 * The scripts of a page or component, whose parsers give TypeScript other text than the file's; or a script that
 * shares its globals with a page or worker. Undefined for any other file.
 */
export function readOwnScripts(context: AnyContext, settings: TensorSettings, force: boolean): Script[] | undefined {
  const { cwd, filename, physicalFilename, sourceCode } = context;
  const file = path.resolve(cwd, filename);
  const isMarkup = markupKindOf(file) !== undefined;
  if (!isMarkup && (filename !== physicalFilename || !mayBeClassicScript(file, sourceCode.text))) return undefined;
  const project = projectFor(file, cwd, settings);
  project.edit(file, sourceCode.text);
  if (!isMarkup && !project.graph.sharesGlobals(file)) return undefined;
  return force || project.mayHaveTensors(file) ? project.scriptsOf(file) : [];
}
