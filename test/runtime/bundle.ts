import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** A minified browser bundle of `contents`, whose imports start from this folder. */
export async function bundle(contents, options) {
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  const { outputFiles, metafile } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    alias: { 'eslint-plugin-tensor/runtime': fileURLToPath(new URL('../../src/runtime/index.ts', import.meta.url)) },
    write: false,
    metafile: true,
    ...options,
  });
  return { code: outputFiles[0].text, metafile };
}
