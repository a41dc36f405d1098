import type TS from 'typescript';
import type { LibraryId, Settings } from '../../analysis/index.js';
import { displayPath } from '../io.js';
import { describeUnresolved, unresolvedLibraries } from '../project/unresolved.js';
import { countOf } from '../terminal.js';
import type { Checked } from './linter.js';

/** The names under which libraries' script tags define them. */
const SCRIPT_GLOBALS: Readonly<Record<string, LibraryId>> = { tf: 'tfjs', ort: 'onnxruntime' };

/** Gathers the reasons why a quiet run may not mean correct code. */
export class Gaps {
  /** The files that each gap was seen in. */
  readonly #unresolved = new Map<string, Set<string>>();
  readonly #globals = new Map<string, Set<string>>();
  readonly #interrupted = new Map<string, number>();

  constructor(
    private readonly cwd: string,
    private readonly settings: Settings,
  ) {}

  record(program: TS.Program, file: TS.SourceFile, { analysis, globals }: Checked): void {
    const name = displayPath(this.cwd, file.fileName);
    for (const specifier of unresolvedLibraries(program, file, this.settings)) add(this.#unresolved, specifier, name);
    if (analysis?.interruptions.length) this.#interrupted.set(name, analysis.interruptions.length);
    if (analysis?.ops.length !== 0) return;
    for (const global of Object.keys(SCRIPT_GLOBALS)) {
      if (globals.includes(global) && !this.settings.globals?.[global]) add(this.#globals, global, name);
    }
  }

  get notices(): string[] {
    return [
      ...[...this.#unresolved].map(([specifier, files]) => describeUnresolved(specifier, [...files])),
      ...[...this.#globals].map(
        ([global, [file]]) =>
          `${file} uses a global \`${global}\`, which was not checked. ` +
          `If a script tag loads it, pass --global ${global}=${SCRIPT_GLOBALS[global]}.`,
      ),
      ...[...this.#interrupted].map(
        ([file, count]) =>
          `The analysis stopped early in ${countOf(count, 'function')} of ${file}; "tensor-lint shapes" says where.`,
      ),
    ];
  }
}

function add(gaps: Map<string, Set<string>>, key: string, file: string): void {
  gaps.set(key, (gaps.get(key) ?? new Set<string>()).add(file));
}
