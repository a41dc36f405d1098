import { libraries } from '../../libraries/index.js';
import { analyseScript } from '../../plugin/linted-file.js';
import { readSettings, type TensorSettings } from '../../plugin/settings.js';
import { Workspace } from '../../sources/workspace.js';
import { ExitCode, type Io } from '../io.js';
import { colorsFor, oneLine } from '../terminal.js';
import { renderJson, renderText } from './render.js';
import { type LoadSite, LoadSites } from './uses.js';

export interface SignaturesRequest {
  readonly files: readonly string[];
  readonly write: boolean;
  readonly json: boolean;
  readonly settings: TensorSettings;
}

function findLoads({ files, settings: given }: SignaturesRequest, cwd: string): LoadSite[] {
  const settings = readSettings(given);
  const sites = new LoadSites();
  for (const script of new Workspace({ cwd, libraries, settings }).scriptsWithTensors(files))
    sites.record(analyseScript(script, settings));
  return sites.all;
}

/** Lists each place that loads a model. With `write`, it first records the signatures that linting cannot read. */
export async function signatures(request: SignaturesRequest, io: Io): Promise<ExitCode> {
  let sites = findLoads(request, io.cwd);
  let failures: string[] = [];
  if (request.write) {
    const { recordSignatures } = await import('./record.js');
    failures = await recordSignatures(sites, io);
    sites = findLoads(request, io.cwd);
  }
  io.stdout.write(request.json ? renderJson(sites) : renderText(sites, io.cwd, colorsFor(io.stdout)));
  for (const failure of failures) io.stderr.write(`tensor-lint: ${oneLine(failure)}\n`);
  return failures.length > 0 ? ExitCode.findings : ExitCode.clean;
}
