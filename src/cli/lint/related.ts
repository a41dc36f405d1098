import path from 'node:path';
import { remembered } from '../../analysis/index.js';
import { closure } from '../../sources/project/graph.js';
import type { Workspace } from '../../sources/workspace.js';

const SIGNATURES = 'tensor-signatures.json';
/** Code gives the rest of such a path, if not all of it. */
const MODEL_EXTENSION = /\.(onnx|ort|tflite|safetensors)$/i;

function mayLoad(text: string, file: string): boolean {
  const name = path.basename(file);
  const clues = [name, MODEL_EXTENSION.exec(name)?.[0], /model\.json$/.test(name) && path.basename(path.dirname(file))];
  return name === SIGNATURES || clues.some((clue) => clue && text.includes(clue));
}

/** Those of `all` with tensors whose findings may change with some sources, models or data files. */
export function relatedFiles(
  workspace: Workspace,
  all: readonly string[],
  changed: { readonly files: readonly string[]; readonly others: readonly string[] },
): string[] {
  const dependents = new Map<string, string[]>();
  const starts = [...changed.files];
  const groups = [...workspace.projectsOf(all)];
  for (const { project, files } of groups) {
    const { graph } = project;
    for (const file of files) {
      const imported = graph.importsOf(file);
      for (const target of imported) remembered(dependents, target, () => []).push(file);
      // The scripts of a page call one another without importing.
      if (workspace.sources.get(file)?.scriptUrls().length) remembered(dependents, file, () => []).push(...imported);
    }
    const loaders = files.filter((file) => {
      const text = workspace.sources.get(file)?.text ?? '';
      return changed.others.some((other) => mayLoad(text, other));
    });
    // A model goes to the files that its loader imports, too.
    if (loaders.length > 0) starts.push(...graph.connectedTo(loaders));
  }
  const related = closure(starts, (file) => dependents.get(file) ?? []);
  return groups.flatMap(({ project, files }) =>
    files.filter((file) => related.has(file) && project.mayHaveTensors(file)),
  );
}
