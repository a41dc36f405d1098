// Compiles the kernels and embeds them in ../wasm.generated.ts. With --check, only says whether that file is current.
import { Buffer } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';

const OPTIONS =
  '-O3 --runtime minimal --enable simd --noAssert --use abort= --maximumMemory 65535 --disableWarning 112'.split(' ');
const target = new URL('../wasm.generated.ts', import.meta.url);

let binary;
const baseDir = fileURLToPath(new URL('.', import.meta.url));
const { error } = await asc.main(['index.ts', '--baseDir', baseDir, '--outFile', 'kernels.wasm', ...OPTIONS], {
  stderr: process.stderr,
  writeFile: (_name, contents) => void (binary = Buffer.from(contents)),
});
if (error) throw error;

const source = `// Generated from assembly/ by \`npm run build:wasm\`. Do not edit.
export const WASM_BASE64: string =
  '${binary.toString('base64')}';
`;
if (!process.argv.includes('--check')) writeFileSync(target, source);
else if (!readFileSync(target, 'utf8').includes(`'${binary.toString('base64')}'`)) {
  console.error('src/runtime/cpu/wasm.generated.ts is out of date: run `npm run build:wasm`.');
  process.exitCode = 1;
}
