import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import type TS from 'typescript';
import { libraryOfSpecifier } from '../../analysis/index.js';
import { assertionEditsForFile } from '../../edits/assertion.js';
import type { Edit } from '../../edits/edit.js';
import { libraries } from '../../libraries/index.js';
import { readSettings, type TensorSettings } from '../../plugin/settings.js';
import { formatDiff } from '../diff.js';
import { displayPath, type Io } from '../io.js';
import { NotSaved, save } from '../save.js';
import { countOf, oneLine, printNotices } from '../terminal.js';
import { ts } from './morph.js';
import { type Locate, type Plan, planFile } from './plan.js';
import { type Change, pathOf, type Snapshot, Workspace } from './workspace.js';

export interface AnnotateOptions {
  /** Absolute paths of the files that may be changed. */
  readonly files: readonly string[];
  readonly write: boolean;
  readonly settings: TensorSettings;
}

interface Outcome {
  /** The parameters that were asserted, for each function that has any. */
  readonly asserted: ReadonlyMap<string, ReadonlySet<string>>;
  readonly leftAlone: readonly string[];
}

/** The edits for a file's plans, or why the file cannot take them. */
function editsFor(plans: readonly Plan[], home: Snapshot, settings: TensorSettings): Edit[] | string {
  const file = plans[0]!.fn.getSourceFile();
  if (!isUtf8(fs.readFileSync(file.fileName))) return 'its file is not UTF-8';
  if (home.hasSyntaxErrors(file)) return 'its file has syntax errors';
  const { edits, isScript } = assertionEditsForFile(ts, file, plans, {
    runtimeModule: settings.runtimeModule,
    isRuntime: (specifier) => libraryOfSpecifier(specifier, libraries, settings)?.library.id === 'runtime',
  });
  return isScript ? 'its file is no module, so it cannot import assertShape' : edits;
}

/** An assertion makes shapes known to the functions called after it, so this repeats until nothing is added. */
function assertUntilSettled(
  files: readonly string[],
  workspace: Workspace,
  settings: TensorSettings,
  locate: Locate,
): Outcome {
  const asserted = new Map<string, Set<string>>();
  for (;;) {
    const snapshots = workspace.snapshots();
    const changes = new Map<string, Edit[]>();
    const leftAlone: string[] = [];
    for (const file of files) {
      const plans = planFile(file, snapshots, locate).map((plan, index) => {
        const key = `${index} ${file}`;
        const isNew = ({ name }: { name: string }): boolean => !asserted.get(key)?.has(name);
        return { ...plan, key, assertions: plan.assertions.filter(isNew), omissions: plan.omissions.filter(isNew) };
      });
      const due = plans.filter(({ assertions }) => assertions.length > 0);
      const edits =
        due.length > 0
          ? editsFor(
              due,
              snapshots.find((each) => each.owns(file))!,
              settings,
            )
          : [];
      for (const { fn, name, key, assertions, omissions } of plans) {
        const names = assertions.map((assertion) => assertion.name);
        const refused = typeof edits === 'string' ? names.map((each) => ({ name: each, reason: edits })) : [];
        if (names.length > refused.length) asserted.set(key, new Set([...(asserted.get(key) ?? []), ...names]));
        for (const omission of [...omissions, ...refused]) {
          leftAlone.push(`${locate(fn)}: left ${omission.name} of ${name} alone: ${omission.reason}.`);
        }
      }
      if (typeof edits !== 'string' && edits.length > 0) changes.set(file, edits);
    }
    if (changes.size === 0) return { asserted, leftAlone };
    for (const [file, edits] of changes) workspace.edit(file, edits);
  }
}

function summary({ asserted }: Outcome, changes: readonly Change[], write: boolean): string {
  if (asserted.size === 0) return 'Nothing to annotate.';
  const changed = new Set(changes.map(({ file }) => file));
  const functions = [...asserted.keys()].filter((key) => changed.has(key.slice(key.indexOf(' ') + 1)));
  const extent = `${countOf(functions.length, 'function')} in ${countOf(changed.size, 'file')}`;
  return write ? `Annotated ${extent}.` : `Would annotate ${extent}. Run again with --write to do so.`;
}

/** Saves a change or prints it, and says whether it could. */
function carryOut({ file, before, after }: Change, write: boolean, io: Io): boolean {
  const name = displayPath(io.cwd, file);
  try {
    if (write) save(file, after, before);
    else io.stdout.write(formatDiff(name, before, after, io.stdout));
    return true;
  } catch (error) {
    if (!(error instanceof NotSaved)) throw error;
    printNotices([`Did not annotate ${name}: ${error.message}.`], io.stderr);
    return false;
  }
}

/** Asserts, at each entry function, the shapes that all its callers agree on. */
export function annotate({ files, write, settings: flags }: AnnotateOptions, io: Io): void {
  const settings = readSettings(flags);
  const workspace = new Workspace(files, io.cwd, settings);
  // Lines count in the files as this command leaves them on disk.
  const locate = (node: TS.Node): string => {
    const file = pathOf(node.getSourceFile());
    const { line } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
    return `${displayPath(io.cwd, file)}:${(write ? line : workspace.originalLine(file, line)) + 1}`;
  };
  const outcome = assertUntilSettled(
    files.filter((file) => workspace.has(file)),
    workspace,
    settings,
    locate,
  );

  const changes = workspace.changes().filter((change) => carryOut(change, write, io));
  for (const line of [...outcome.leftAlone, summary(outcome, changes, write)]) io.stderr.write(`${oneLine(line)}\n`);
  if (changes.length === 0) return;
  printNotices(
    [
      'Callers outside this project were not seen. One that passes another shape will now throw.',
      `The assertions run in production, so ${settings.runtimeModule ?? 'eslint-plugin-tensor'} must be available there.`,
    ],
    io.stderr,
  );
}
