import { formats } from '../formats/index.js';
import { displayPath, ExitCode, type Io } from '../io.js';
import type { LintFlags } from '../options.js';
import { findFiles } from '../project/files.js';
import { colorsFor, countOf, printNotices } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { countMessages, describeCoverage } from './report.js';
import { Run } from './run.js';

export async function lint(paths: readonly string[], flags: LintFlags, io: Io): Promise<ExitCode> {
  if (flags.diff && flags.format !== 'stylish') throw new UsageError(`--diff cannot go with --format ${flags.format}`);
  const found = findFiles(paths, io.cwd, flags);
  const { files, changes, ...outcome } = await new Run(flags, io).execute(found);
  const notices = [...found.notices, ...outcome.notices];
  if (files.length === 0 && outcome.failures > 0) {
    printNotices(notices, io.stderr);
    throw new UsageError('no file could be checked');
  }

  const format = formats[flags.format];
  io.stdout.write(format.render({ files, notices }, io));
  for (const { filePath, before, after } of flags.diff ? changes : []) {
    const { formatDiff } = await import('../diff.js');
    io.stdout.write(`${formatDiff(displayPath(io.cwd, filePath), before, after, io.stdout)}\n`);
  }
  if (!format.showsNotices) printNotices(notices, io.stderr);

  const { errorCount, warningCount } = countMessages(files);
  const tooManyWarnings = warningCount > (flags.maxWarnings ?? Infinity);
  const footer = format.isDocument ? io.stderr : io.stdout;
  if (flags.fix && changes.length > 0) footer.write(`Fixed ${countOf(changes.length, 'file')}.\n`);
  if (tooManyWarnings) footer.write(`Too many warnings: ${warningCount}, with --max-warnings ${flags.maxWarnings}.\n`);
  footer.write(`${colorsFor(footer).dim(describeCoverage(files))}\n`);
  return errorCount > 0 || tooManyWarnings ? ExitCode.findings : ExitCode.clean;
}
