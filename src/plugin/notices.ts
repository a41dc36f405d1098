import { type Library, libraryOfSpecifier, type Span } from '../analysis/index.js';
import { libraries } from '../libraries/index.js';
import { type AnyContext, type LintedFile, passOf } from './linted-file.js';
import { locationOf } from './report.js';
import { readSettings } from './settings.js';
import { ts } from './typescript.js';

/** Messages about the file as a whole. Whichever rule runs first gives them. */
export const NOTICES = {
  noTypeInformation:
    "This file uses {{library}}, but its tensors cannot be checked without type information. Extend 'tensor/setup' in " +
    'your ESLint config, and make sure that a tsconfig.json or jsconfig.json (holding just {}) covers the file.',
  internalError:
    'eslint-plugin-tensor could not check this code because of a bug of its own. Please report it: {{error}}',
};

/** The first place where a file imports a tensor library, or uses a global that stands for one. */
function findLibraryUse({
  sourceCode,
  settings: allSettings,
}: AnyContext): { library: Library; span: Span } | undefined {
  const settings = readSettings(allSettings.tensor);
  for (const { fileName, pos } of ts.preProcessFile(sourceCode.text, true, true).importedFiles) {
    const library = libraryOfSpecifier(fileName, libraries, settings)?.library;
    if (library) return { library, span: { start: pos, end: pos + fileName.length + 2 } };
  }
  const globalScope = sourceCode.scopeManager?.globalScope;
  for (const [name, id] of Object.entries(settings.globals ?? {})) {
    const references = globalScope?.set.get(name)?.references ?? globalScope?.through ?? [];
    const [start, end] = references.find(({ identifier }) => identifier.name === name)?.identifier.range ?? [];
    if (start !== undefined && end !== undefined)
      return { library: libraries.find((library) => library.id === id)!, span: { start, end } };
  }
  return undefined;
}

function reportMissingTypes(context: AnyContext): void {
  const use = findLibraryUse(context);
  if (!use) return;
  context.report({
    loc: locationOf(context, use.span),
    messageId: 'noTypeInformation',
    data: { library: use.library.title },
  });
}

/** Says, once for each file, that a bug of ours kept some of it from being checked. */
export function reportFailure(context: AnyContext, error: unknown, offset = 0): void {
  const pass = passOf(context);
  if (pass.hasFailed) return;
  pass.hasFailed = true;
  const loc = context.sourceCode.getLocFromIndex(offset);
  context.report({ loc, messageId: 'internalError', data: { error: String(error) } });
}

/** Says, once for each file, why some or all of it could not be checked. */
export function reportNotices(context: AnyContext, scripts: readonly LintedFile[] | undefined): void {
  const pass = passOf(context);
  if (pass.hasGivenNotices) return;
  pass.hasGivenNotices = true;
  if (!scripts) return reportMissingTypes(context);
  for (const { analysis, file } of scripts) {
    const failure = analysis.interruptions.find(({ error }) => error !== undefined);
    if (failure)
      reportFailure(context, failure.error, failure.node.getSourceFile() === file ? failure.node.getStart() : 0);
  }
}
