import { libraryOfSpecifier } from '../analysis/index.js';
import { libraries } from '../libraries/index.js';
import type { AnyContext, LintedFile } from './linted-file.js';
import { locationOf } from './report.js';
import { readSettings } from './settings.js';
import { ts } from './typescript.js';

/** Messages about the file as a whole. Whichever rule runs first gives them. */
export const NOTICES = {
  noTypeInformation:
    "This file uses {{library}}, but its tensors cannot be checked without type information. Extend 'tensor/setup' in " +
    'your ESLint config, and make sure that a tsconfig.json or jsconfig.json (holding just {}) covers the file.',
  internalError:
    'eslint-plugin-tensor could not check this function because of a bug of its own. Please report it: {{error}}',
};

const notified = new WeakSet<object>();

function reportMissingTypes(context: AnyContext): void {
  const { sourceCode } = context;
  const settings = readSettings(context.settings.tensor);
  for (const { fileName, pos } of ts.preProcessFile(sourceCode.text, true, true).importedFiles) {
    const library = libraryOfSpecifier(fileName, libraries, settings)?.library;
    if (!library) continue;
    const loc = locationOf(context, { start: pos, end: pos + fileName.length + 2 });
    context.report({ loc, messageId: 'noTypeInformation', data: { library: library.title } });
    return;
  }
}

function reportInternalError(context: AnyContext, { analysis, file }: LintedFile): void {
  const failure = analysis.interruptions.find(({ error }) => error !== undefined);
  if (!failure) return;
  const start = failure.node.getSourceFile() === file ? failure.node.getStart() : 0;
  const loc = context.sourceCode.getLocFromIndex(start);
  context.report({ loc, messageId: 'internalError', data: { error: String(failure.error) } });
}

/** Says, once for each file, why some or all of it could not be checked. */
export function reportNotices(context: AnyContext, linted: LintedFile | undefined): void {
  if (notified.has(context.sourceCode)) return;
  notified.add(context.sourceCode);
  if (linted) reportInternalError(context, linted);
  else reportMissingTypes(context);
}
