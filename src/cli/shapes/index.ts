import fs from 'node:fs';
import path from 'node:path';
import { analyse, type Settings } from '../../analysis/index.js';
import { hosts } from '../../hosts/index.js';
import { libraries } from '../../libraries/index.js';
import { ts } from '../../plugin/typescript.js';
import type { Io } from '../io.js';
import { isSourceFile } from '../project/files.js';
import { LiveProgram } from '../project/programs.js';
import { groupIntoProjects } from '../project/projects.js';
import { describeUnresolved, unresolvedLibraries } from '../project/unresolved.js';
import { colorsFor, printNotices } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { renderJson, renderSource } from './render.js';
import { placeTensors } from './tensors.js';

interface ShapesRequest {
  readonly file: string;
  readonly json: boolean;
  readonly settings: Settings;
}

export function shapes({ file: name, json, settings }: ShapesRequest, io: Io): void {
  const filePath = path.resolve(io.cwd, name);
  if (!fs.existsSync(filePath)) throw new UsageError(`no such file: ${name}`);
  if (!isSourceFile(filePath) || !fs.statSync(filePath).isFile()) {
    throw new UsageError(`${name} is not a JavaScript or TypeScript file`);
  }
  fs.accessSync(filePath, fs.constants.R_OK);

  const program = new LiveProgram(groupIntoProjects([filePath], io.cwd)[0]!).current;
  const file = program.getSourceFile(filePath)!;
  const analysis = analyse({ ts, program, file, libraries, hosts, settings, force: true, observes: true });
  const listing = { file, tensors: placeTensors(file, analysis), interruptions: analysis.interruptions };
  io.stdout.write(json ? renderJson(listing, filePath) : renderSource(listing, colorsFor(io.stdout)));

  const notices = unresolvedLibraries(program, file, settings).map((specifier) =>
    describeUnresolved(specifier, [name]),
  );
  const [syntaxError] = program.getSyntacticDiagnostics(file);
  if (syntaxError) {
    const line = file.getLineAndCharacterOfPosition(syntaxError.start).line + 1;
    const text = ts.flattenDiagnosticMessageText(syntaxError.messageText, ' ');
    notices.push(`${name}:${line} does not parse, so shapes may be missing or wrong: ${text}`);
  }
  if (listing.tensors.length === 0) notices.push(`No tensors were seen in ${name}.`);
  printNotices(notices, io.stderr);
}
