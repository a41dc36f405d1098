import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../analysis/index.js';
import { libraries } from '../../libraries/index.js';
import { analyseScript } from '../../plugin/linted-file.js';
import { isSourceFile, markupKindOf } from '../../sources/kinds.js';
import { faultIn } from '../../sources/parse.js';
import { Workspace } from '../../sources/workspace.js';
import { describeNotice, type Io } from '../io.js';
import { KINDS_OF_SOURCE } from '../project/files.js';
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
  if (!isSourceFile(filePath) || !fs.statSync(filePath).isFile())
    throw new UsageError(`${name} is not a ${KINDS_OF_SOURCE} file`);
  fs.accessSync(filePath, fs.constants.R_OK);

  const workspace = new Workspace({ cwd: io.cwd, libraries, settings });
  const source = workspace.sources.get(filePath)!;
  const fault = markupKindOf(filePath) ? undefined : faultIn(filePath, source.text);
  if (fault === 'too deep') throw new UsageError(`${name} is nested too deeply for TypeScript to read`);
  const project = workspace.projectOf(filePath);
  const scripts = project
    .scriptsOf(filePath)
    .map((script) => ({ ...script, analysis: analyseScript(script, settings, { force: true, observes: true }) }));
  const listing = {
    text: source.text,
    tensors: scripts.flatMap(({ file, analysis }) => placeTensors(file, analysis)),
    interruptions: scripts.flatMap(({ analysis }) => analysis.interruptions),
  };
  io.stdout.write(json ? renderJson(listing, filePath) : renderSource(listing, colorsFor(io.stdout)));

  const unresolved = new Set(scripts.flatMap((script) => unresolvedLibraries(project, script, settings)));
  const notices = [
    ...[...workspace.notices, ...source.notices].map((notice) => describeNotice(io.cwd, notice)),
    ...[...unresolved].map((specifier) => describeUnresolved(specifier, [name])),
  ];
  if (fault) notices.push(`${name}:${fault.line} does not parse, so shapes may be missing or wrong: ${fault.message}`);
  if (listing.tensors.length === 0) notices.push(`No tensors were seen in ${name}.`);
  printNotices(notices, io.stderr);
}
