import type TS from 'typescript';
import { withShapes } from './service.js';

/** The factory that tsserver calls with its own TypeScript, which may be another version than the project's. */
function editorPlugin({ typescript }: { typescript: typeof TS }): TS.server.PluginModule {
  return { create: (info) => withShapes(typescript, info) };
}

// tsserver loads a plugin with `require` and wants the function itself, not a module namespace.
export { editorPlugin as default, editorPlugin as 'module.exports' };
