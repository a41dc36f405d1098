import type { Linter } from 'eslint';
import { libraries } from '../../libraries/index.js';
import { listCheckedFiles } from '../../plugin/checked-files.js';
import { readSettings, type TensorSettings } from '../../plugin/settings.js';
import { markupKindOf } from '../../sources/kinds.js';
import { faultIn } from '../../sources/parse.js';
import type { Project } from '../../sources/project/project.js';
import { Workspace } from '../../sources/workspace.js';
import { describeNotice, displayPath, type Io } from '../io.js';
import { type LintFlags, settingsOf } from '../options.js';
import { findFiles, type FoundFiles } from '../project/files.js';
import { showStatus } from '../terminal.js';
import { Gaps } from './gaps.js';
import { TensorLinter } from './linter.js';
import { withRelatedLocations } from './places.js';
import { relatedFiles } from './related.js';
import { type Change, coverageOf, type FileReport, type Report } from './report.js';
import { concernsRules, rulesOf } from './rules.js';

export interface Outcome extends Report {
  /** What `--fix` wrote, or would write. */
  readonly changes: readonly Change[];
  /** How many files could not be checked. */
  readonly failures: number;
}

/** Lints one project at a time, and builds a program only for the files that may have tensors. */
export class Run {
  readonly #settings: TensorSettings;
  readonly #workspace: Workspace;
  readonly #linter: TensorLinter;
  readonly #gaps: Gaps;
  readonly #reports = new Map<string, FileReport>();
  readonly #changes: Change[] = [];
  readonly #notices = new Set<string>();
  #total = 0;

  constructor(
    private readonly flags: LintFlags,
    private readonly io: Io,
  ) {
    const settings = (this.#settings = settingsOf(flags, io.cwd));
    this.#linter = new TensorLinter(rulesOf(flags), settings);
    this.#workspace = new Workspace({ cwd: io.cwd, libraries, settings: readSettings(settings) });
    this.#gaps = new Gaps(io.cwd, settings);
  }

  async execute(found: FoundFiles): Promise<Outcome> {
    const { flags, io } = this;
    const all = flags.related ? findFiles([io.cwd, ...found.files, ...found.others], io.cwd, flags).files : [];
    const related = flags.related ? relatedFiles(this.#workspace, all, found, this.#settings) : [];
    const files = [...new Set([...found.files, ...related])].sort();
    this.#total = files.length;
    for (const group of this.#workspace.projectsOf(files)) await this.#lintProject(group.project, group.files, found);
    showStatus(io.stderr, '');
    const ofConfigs = this.#workspace.notices.map((notice) => describeNotice(io.cwd, notice));
    return {
      files: files.flatMap((file) => this.#reports.get(file) ?? []),
      notices: [...ofConfigs, ...this.#gaps.notices, ...this.#notices],
      changes: this.#changes,
      failures: files.length - this.#reports.size,
    };
  }

  async #lintProject(project: Project, files: readonly string[], named: FoundFiles): Promise<void> {
    const relevant = files.filter((file) => this.#attempt(file, () => this.#screen(project, file)));
    if (relevant.length === 0) return;
    this.#showProgress('Loading the project of', relevant[0]!);
    project.include(relevant);
    const checked = new Set(relevant);
    const checkAll = (): void =>
      relevant.forEach((file) => this.#attempt(file, () => this.#check(project, file, checked)));
    checkAll();
    if (!this.flags.fix && !this.flags.diff) return;

    const { fixFile, NotSaved } = await import('./fix.js');
    const before = this.#changes.length;
    // A hook would leave the repair of a file that is only related out of the commit.
    const isFixable = (file: string): boolean =>
      this.#reports.get(file)?.messages.some(({ fix }) => fix) === true && named.files.includes(file);
    for (const file of relevant.filter(isFixable)) {
      this.#showProgress('Fixing', file);
      try {
        const change = fixFile(file, project, this.#linter, this.flags.fix === true);
        if (change) this.#changes.push(change);
      } catch (error) {
        const reason = error instanceof NotSaved ? error.message : `tensor-lint failed on it with ${String(error)}`;
        this.#notices.add(`Did not fix ${displayPath(this.io.cwd, file)}: ${reason}.`);
      }
    }
    // A repair in one file can reveal a fault in another, and the report should be what the next run would give.
    if (this.flags.fix && this.#changes.length > before) checkAll();
  }

  /** Reports a file that needs no program, and says whether this one does. */
  #screen(project: Project, file: string): boolean {
    this.#showProgress('Checking', file);
    const source = this.#workspace.sources.get(file);
    const fault = source && !markupKindOf(file) ? faultIn(file, source.text) : undefined;
    if (!source || fault === 'too deep') {
      this.#skip(file, source ? 'it is nested too deeply for TypeScript to read' : 'it cannot be read');
      return false;
    }
    if (fault && /@flow\b/.test(source.text)) {
      this.#skip(file, 'TypeScript cannot read its Flow types');
      return false;
    }
    if (!fault && (project.mayHaveTensors(file) || concernsRules(source.text))) return true;
    const messages: Linter.LintMessage[] = fault
      ? [{ ruleId: null, fatal: true, severity: 2, ...fault, message: `Parsing error: ${fault.message}` }]
      : [];
    this.#reports.set(file, { filePath: file, source: source.text, messages, coverage: coverageOf([]) });
    return false;
  }

  #check(project: Project, file: string, checked: ReadonlySet<string>): void {
    this.#showProgress('Checking', file);
    const { text, notices } = this.#workspace.sources.get(file)!;
    const given = project.scriptsOf(file);
    for (const { program } of given) listCheckedFiles(program, checked);
    const { scripts, messages } = this.#linter.check(file, text, given);
    // A bug of ours is no fault in the user's code.
    const isOurs = ({ messageId }: Linter.LintMessage): boolean => messageId === 'internalError';
    const failures = messages.filter(isOurs).map(({ line, message }) => ({ file, line, text: message }));
    for (const notice of [...notices, ...failures]) this.#notices.add(describeNotice(this.io.cwd, notice));
    this.#gaps.record(project, file, scripts);
    const coverage = coverageOf(scripts);
    this.#reports.set(file, {
      filePath: file,
      source: text,
      messages: withRelatedLocations(
        messages.filter((one) => !isOurs(one)),
        scripts,
      ),
      coverage,
    });
  }

  /** Whatever goes wrong costs one file. */
  #attempt<Result>(file: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.#skip(file, `tensor-lint failed on it with ${String(error)}`);
      return undefined;
    }
  }

  #skip(file: string, reason: string): void {
    this.#notices.add(`Skipped ${displayPath(this.io.cwd, file)}: ${reason}.`);
  }

  #showProgress(action: string, file: string): void {
    if (!this.io.stderr.isTTY) return;
    showStatus(this.io.stderr, `[${this.#reports.size}/${this.#total}] ${action} ${displayPath(this.io.cwd, file)}`);
  }
}
