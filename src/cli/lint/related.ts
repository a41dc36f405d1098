import path from 'node:path';
import { remembered, type Settings } from '../../analysis/index.js';
import { closure } from '../../sources/project/graph.js';
import { isWithin } from '../../sources/project/layout.js';
import type { Workspace } from '../../sources/workspace.js';
import type { FoundFiles } from '../project/files.js';

/** These give the versions, path aliases or recorded models of the files below them. */
const GOVERNING = /^(package|[jt]sconfig.*|tensor-signatures)\.json$/;
/** Code gives the rest of such a path, if not all of it. */
const MODEL_EXTENSION = /\.(onnx|ort|tflite|safetensors)$/i;

function mayLoad(text: string, file: string): boolean {
  const name = path.basename(file);
  const clues = [name, MODEL_EXTENSION.exec(name)?.[0], /model\.json$/.test(name) && path.basename(path.dirname(file))];
  return clues.some((clue) => clue && text.includes(clue));
}

/** Those of `all` with tensors whose findings may change with some sources, models or data files. */
export function relatedFiles(
  workspace: Workspace,
  all: readonly string[],
  changed: Pick<FoundFiles, 'files' | 'others'>,
  { models = {} }: Settings,
): string[] {
  const dependsOn = (file: string, other: string): boolean =>
    GOVERNING.test(path.basename(other))
      ? isWithin(file, path.dirname(other))
      : Object.values(models).includes(other) || mayLoad(workspace.sources.get(file)?.text ?? '', other);
  const dependents = new Map<string, string[]>();
  const starts = new Set(changed.files);
  const imported = new Set<string>();
  const groups = [...workspace.projectsOf(all)];
  for (const { project, files } of groups) {
    const { graph } = project;
    for (const file of files) {
      const targets = graph.importsOf(file);
      for (const target of targets) remembered(dependents, target, () => []).push(file);
      // The scripts of a page call one another without importing.
      if (workspace.sources.get(file)?.scriptUrls().length) remembered(dependents, file, () => []).push(...targets);
      // A file can hand a model to those that it imports, or write their state.
      if (changed.files.includes(file)) targets.forEach((target) => imported.add(target));
    }
    const loaders = files.filter((file) => changed.others.some((other) => dependsOn(file, other)));
    for (const file of graph.connectedTo(loaders)) starts.add(file);
  }
  const related = closure(starts, (file) => dependents.get(file) ?? []);
  return groups.flatMap(({ project, files }) =>
    files.filter((file) => (related.has(file) || imported.has(file)) && project.mayHaveTensors(file)),
  );
}
