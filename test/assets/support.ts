import fs from 'node:fs';
import path from 'node:path';
import { InferenceSession } from 'onnxruntime-node';
import { pagedBytes } from '../../src/assets/bytes.js';
import { readSignature } from '../../src/assets/formats/index.js';
import { expectProgram, type SourceOptions } from '../support/analyse.js';
import { temporaryFolder, writeFiles } from '../support/folders.js';
import { VIRTUAL_DIR } from '../support/program.js';

export function signatureOf(content: Buffer | string) {
  const bytes = Buffer.from(content);
  return readSignature(pagedBytes(bytes.length, 64, (index) => bytes.subarray(64 * index, 64 * (index + 1))));
}

/** ONNX Runtime's own conversion of a model. */
export async function toOrtFormat(onnx: Buffer) {
  const file = path.join(temporaryFolder(), 'model.ort');
  const options = { optimizedModelFilePath: file, graphOptimizationLevel: 'disabled', logSeverityLevel: 4 } as const;
  await (await InferenceSession.create(onnx, options)).release();
  return fs.readFileSync(file);
}

/** Writes a package with these files, and gives the options that put a program into it. */
export function beside(files: Record<string, string | Buffer>, fileName = 'src/main.ts'): SourceOptions {
  const dir = temporaryFolder();
  writeFiles(dir, { 'package.json': '{}', ...files });
  return { fileName: path.relative(VIRTUAL_DIR, path.join(dir, fileName)) };
}

export const expectBeside = (files: Record<string, string | Buffer>, code: string) =>
  expectProgram(code, beside(files));
