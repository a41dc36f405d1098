import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { displayPath, type Io } from '../io.js';
import { type LintFlags, settingsOf } from '../options.js';
import { LiveProgram } from '../project/programs.js';
import { groupIntoProjects, type Project } from '../project/projects.js';
import { showStatus } from '../terminal.js';
import { Gaps } from './gaps.js';
import { TensorLinter } from './linter.js';
import { type Change, coverageOf, type FileReport, type Report } from './report.js';

export interface Outcome extends Report {
  /** What `--fix` wrote, or would write. */
  readonly changes: readonly Change[];
}

/** Lints one project at a time, so that a monorepo's programs are not all in memory at once. */
export class Run {
  readonly #linter: TensorLinter;
  readonly #gaps: Gaps;
  readonly #reports = new Map<string, FileReport>();
  readonly #changes: Change[] = [];
  readonly #unfixed: string[] = [];

  constructor(
    private readonly files: readonly string[],
    private readonly flags: LintFlags,
    private readonly io: Io,
  ) {
    this.#linter = new TensorLinter(flags);
    this.#gaps = new Gaps(io.cwd, settingsOf(flags));
  }

  execute(): Outcome {
    for (const project of groupIntoProjects(this.files, this.io.cwd)) this.#lintProject(project);
    showStatus(this.io.stderr, '');
    return {
      files: this.files.map((file) => this.#reports.get(file)!),
      notices: [...this.#gaps.notices, ...this.#unfixed],
      changes: this.#changes,
    };
  }

  #lintProject(project: Project): void {
    this.#showProgress('Loading the project of', project.files[0]!);
    const program = new LiveProgram(project);
    for (const file of project.files) this.#check(file, program);
    if (!this.flags.fix && !this.flags.diff) return;

    const fixable = project.files.filter((file) => this.#reports.get(file)!.messages.some(({ fix }) => fix));
    const changes = fixable.flatMap((file) => this.#fix(file, program) ?? []);
    this.#changes.push(...changes);
    if (!this.flags.fix || changes.length === 0) return;

    for (const { filePath, after } of changes) fs.writeFileSync(filePath, after);
    // A repair in one file can reveal a fault in another, and the report should be what the next run would give.
    const repaired = new LiveProgram(project);
    for (const file of project.files) this.#check(file, repaired);
  }

  #check(filePath: string, { current: program }: LiveProgram): void {
    this.#showProgress('Checking', filePath);
    const file = program.getSourceFile(filePath)!;
    const checked = this.#linter.check(filePath, file.text, program);
    this.#gaps.record(program, file, checked);
    const coverage = coverageOf(checked.analysis);
    this.#reports.set(filePath, { filePath, source: file.text, messages: checked.messages, coverage });
  }

  #fix(filePath: string, program: LiveProgram): Change | undefined {
    this.#showProgress('Fixing', filePath);
    const bytes = fs.readFileSync(filePath);
    if (!isUtf8(bytes)) {
      this.#unfixed.push(
        `Did not fix ${displayPath(this.io.cwd, filePath)}: it is not UTF-8, and saving would garble it.`,
      );
      return undefined;
    }
    const before = bytes.toString();
    const after = this.#linter.fix(filePath, before, (text) => program.withText(filePath, text));
    return after === before ? undefined : { filePath, before, after };
  }

  #showProgress(action: string, file: string): void {
    const done = `[${this.#reports.size}/${this.files.length}]`;
    showStatus(this.io.stderr, `${done} ${action} ${displayPath(this.io.cwd, file)}`);
  }
}
