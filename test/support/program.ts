import path from 'node:path';
import ts from 'typescript';

const root = path.resolve(import.meta.dirname, '../..');

/** Test programs live in memory, in a folder from which the project's own dependencies resolve. */
export const VIRTUAL_DIR = path.join(root, 'test', 'virtual');

const COMPILER_OPTIONS = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  allowJs: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
  paths: { 'eslint-plugin-tensor/runtime': [path.join(root, 'src/runtime/index.ts')] },
};

const disk = ts.createCompilerHost(COMPILER_OPTIONS, true);
const parsed = new Map();
let previous;

/** A program of `files` (relative path to text). The libraries' declarations are parsed once per process. */
export function createProgram(files: Record<string, string>): ts.Program {
  const sources = new Map(Object.entries(files).map(([name, text]) => [path.join(VIRTUAL_DIR, name), text]));
  const host = {
    ...disk,
    fileExists: (name) => sources.has(name) || disk.fileExists(name),
    directoryExists: (name) => name.startsWith(VIRTUAL_DIR) || disk.directoryExists(name),
    readFile: (name) => sources.get(name) ?? disk.readFile(name),
    getSourceFile(name, options) {
      if (sources.has(name)) return ts.createSourceFile(name, sources.get(name), options, true);
      if (!parsed.has(name)) parsed.set(name, disk.getSourceFile(name, options));
      return parsed.get(name);
    },
  };
  previous = ts.createProgram([...sources.keys()], COMPILER_OPTIONS, host, previous);
  return previous;
}
