import type TS from 'typescript';
import type { Deployment } from '../contract/deployment.js';
import type { Library } from '../contract/library.js';
import type { Project } from './project.js';

export function deploymentOf(_project: Project, _library: Library, _file: TS.SourceFile): Deployment {
  return { range: undefined };
}
