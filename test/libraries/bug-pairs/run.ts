import * as hf from '@huggingface/transformers';
import ndarray from 'ndarray';
import * as ort from 'onnxruntime-common';
import ts from 'typescript';

// onnxruntime-web passes on the Tensor of onnxruntime-common.
const PACKAGES = { '@huggingface/transformers': hf, 'onnxruntime-web': ort, ndarray };
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** Runs a program on the real libraries, and gives the values that it logs. */
export async function run(code: string) {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const program = new AsyncFunction('require', 'exports', 'console', ts.transpile(code, compilerOptions));
  const logged: unknown[] = [];
  await program((name) => PACKAGES[name], {}, { log: (...values) => logged.push(...values) });
  return logged;
}
