import type TS from 'typescript';
import { analyse, type FileAnalysis } from '../analysis/index.js';
import { openAssets } from '../assets/index.js';
import { hosts } from '../hosts/index.js';
import { libraries } from '../libraries/index.js';
import { readSettings } from '../plugin/settings.js';
import { shapeHints } from './hints.js';
import { shapeHover } from './hover.js';

/** The project's language service, with shapes added to its inlay hints and hover text. */
export function withShapes(ts: typeof TS, info: TS.server.PluginCreateInfo): TS.LanguageService {
  const service = info.languageService;
  const { runtimeModule, modules, globals, models } = info.config as Record<string, unknown>;
  // Each edit makes a new program, so only a model or data file can make one stale.
  const analyses = new WeakMap<TS.Program, Map<TS.SourceFile, FileAnalysis>>();

  function logFailure(fileName: string, error: unknown): void {
    const detail = error instanceof Error ? error.stack : String(error);
    info.project.projectService.logger.info(`eslint-plugin-tensor: failed on ${fileName}: ${detail}`);
  }

  function analysisOf(program: TS.Program, file: TS.SourceFile): FileAnalysis {
    const byFile = analyses.get(program) ?? new Map<TS.SourceFile, FileAnalysis>();
    analyses.set(program, byFile);
    let analysis = byFile.get(file);
    if (!analysis || analysis.models?.areStale()) {
      const settings = readSettings({ runtimeModule, modules, globals, ...(models === undefined ? {} : { models }) });
      analysis = analyse({ ts, program, file, libraries, hosts, settings, assets: openAssets });
      byFile.set(file, analysis);
    }
    return analysis;
  }

  /** Reads something from a file's analysis. A failure goes to the log, so the server's own answer still stands. */
  function read<T>(fileName: string, reader: (file: TS.SourceFile, analysis: FileAnalysis) => T): T | undefined {
    try {
      const program = service.getProgram();
      const file = program?.getSourceFile(fileName);
      if (!program || !file) return undefined;
      const analysis = analysisOf(program, file);
      // A function is analysed when it is first asked about, so a hover costs one function and hints one screen.
      const earlier = analysis.interruptionsSoFar().length;
      const answer = reader(file, analysis);
      for (const { error } of analysis.interruptionsSoFar().slice(earlier)) {
        if (error !== undefined) logFailure(fileName, error);
      }
      return answer;
    } catch (error) {
      logFailure(fileName, error);
      return undefined;
    }
  }

  return {
    ...service,
    provideInlayHints(fileName, span, preferences) {
      const own = service.provideInlayHints(fileName, span, preferences);
      const shapes = read(fileName, (file, analysis) => shapeHints(ts, file, analysis, span));
      return [...own, ...(shapes ?? [])].sort((a, b) => a.position - b.position);
    },
    getQuickInfoAtPosition(fileName, ...rest) {
      const own = service.getQuickInfoAtPosition(fileName, ...rest);
      const text = own && read(fileName, (file, analysis) => shapeHover(ts, file, analysis, own.textSpan));
      if (!text) return own;
      // Editors render the documentation as Markdown, which would garble names and `*`. The signature is shown as code.
      const displayParts = [...(own.displayParts ?? []), { kind: 'lineBreak', text: '\n' }, { kind: 'text', text }];
      return { ...own, displayParts };
    },
  };
}
