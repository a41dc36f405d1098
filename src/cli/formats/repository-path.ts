import { displayPath, type Io } from '../io.js';

/** GitHub places a finding by its path from the checkout, even when the step runs in a subfolder. */
export function repositoryPath(file: string, { cwd, env }: Io): string {
  return displayPath(env.GITHUB_WORKSPACE || cwd, file);
}
