import { Command, CommanderError } from 'commander';
import { ExitCode, type Io } from './io.js';
import { addFileFlags, addLibraryFlags, addLintFlags, addRuntimeFlag, settingsOf } from './options.js';
import type { FileFlags, LintFlags, SettingsFlags } from './options.js';
import { version } from './package-info.js';
import { oneLine, printNotices, showStatus } from './terminal.js';
import { UsageError } from './usage-error.js';

const HELP_FOOTER = `
Exit codes:
  0  no errors, and no more warnings than --max-warnings
  1  findings
  2  could not run`;

/** Runs `tensor-lint` with the arguments that follow its name. */
export async function main(args: readonly string[], io: Io): Promise<ExitCode> {
  let exitCode: ExitCode = ExitCode.clean;
  const program = createProgram(io, (code) => (exitCode = code));
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return ExitCode.clean;
    showStatus(io.stderr, '');
    io.stderr.write(`tensor-lint: ${describeFailure(error)}\n`);
    return ExitCode.couldNotRun;
  }
}

/** Each command loads its own code, so that `--help` and a mistyped flag answer at once. */
function createProgram(io: Io, finish: (code: ExitCode) => void): Command {
  const program = new Command('tensor-lint')
    .configureOutput({ writeOut: (text) => io.stdout.write(text), outputError: () => {} })
    .exitOverride()
    .enablePositionalOptions()
    .hook('preSubcommand', refuseEarlyFlags);

  program
    .description(
      'Finds shape, rank and dtype bugs in tensor code: JavaScript, TypeScript, HTML, Vue and Svelte. Needs no configuration.',
    )
    .argument('[paths...]', 'files, folders or quoted globs (default: the current folder)')
    .addHelpText('after', HELP_FOOTER)
    .action(async (paths: string[], flags: LintFlags) => {
      const { lint } = await import('./lint/index.js');
      finish(await lint(paths, flags, io));
    });

  const shapesCommand = program
    .command('shapes')
    .description("print a file with each tensor's shape and dtype beside it")
    .argument('<file>')
    .option('--json', 'print data instead of the source')
    .action(async (file: string, flags: SettingsFlags & { json?: boolean }) => {
      const { shapes } = await import('./shapes/index.js');
      shapes({ file, json: flags.json ?? false, settings: settingsOf(flags, io.cwd) }, io);
    });

  const annotateCommand = program
    .command('annotate')
    .description('assert, at each entry function, the shapes that all its callers agree on')
    .argument('[paths...]', 'files, folders or quoted globs (default: the current folder)')
    .option('--write', 'change the files instead of printing a diff')
    .action(async (paths: string[], flags: SettingsFlags & FileFlags & { write?: boolean }) => {
      const { findFiles } = await import('./project/files.js');
      const { files, notices } = findFiles(paths, io.cwd, flags);
      printNotices(notices, io.stderr);
      const { annotate } = await import('./annotate/index.js');
      annotate({ files, write: flags.write ?? false, settings: settingsOf(flags, io.cwd) }, io);
    });

  const signaturesCommand = program
    .command('signatures')
    .description("list each place that loads a model, with the model's inputs and outputs")
    .argument('[paths...]', 'files, folders or quoted globs (default: the current folder)')
    .option('--write', 'record remote, ignored and Git LFS models in tensor-signatures.json')
    .option('--json', 'print data instead of text')
    .action(async (paths: string[], flags: SettingsFlags & FileFlags & { write?: boolean; json?: boolean }) => {
      const { findFiles } = await import('./project/files.js');
      const { files, notices } = findFiles(paths, io.cwd, flags);
      printNotices(notices, io.stderr);
      const { signatures } = await import('./signatures/index.js');
      const { write = false, json = false } = flags;
      finish(await signatures({ files, write, json, settings: settingsOf(flags, io.cwd) }, io));
    });

  addLintFlags(program);
  [program, annotateCommand, signaturesCommand].forEach(addFileFlags);
  [program, shapesCommand, annotateCommand, signaturesCommand].forEach(addLibraryFlags);
  [program, annotateCommand].forEach(addRuntimeFlag);
  return program.version(version, '-v, --version', 'print the version');
}

/** A flag before a command's name would be parsed and then silently ignored. */
function refuseEarlyFlags(program: Command, command: Command): void {
  const early = program.options.find((option) => program.getOptionValueSource(option.attributeName()) === 'cli');
  if (early) throw new UsageError(`${early.long} stands before "${command.name()}", whose flags go after its name`);
}

/** One line for bad input and for what the system refuses; a stack trace only for a bug of ours. */
function describeFailure(error: unknown): string {
  if (error instanceof CommanderError) return oneLine(error.message.replace(/^error: /, ''));
  if (error instanceof UsageError || (error instanceof Error && 'syscall' in error)) return oneLine(error.message);
  return `this is a bug in tensor-lint ${version}.\n${error instanceof Error ? error.stack : String(error)}`;
}
