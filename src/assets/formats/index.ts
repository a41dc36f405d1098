import type { Signature } from '../../analysis/index.js';
import { type Bytes, damaged, Unreadable } from '../bytes.js';
import { LIMITS, requireAtMost, requireBytesAtMost } from '../limits.js';
import { readGraphModel } from './graph-model.js';
import { at, parseJson } from './json.js';
import { readLayersModel } from './layers-model.js';
import { readOnnx } from './onnx.js';
import { readOrt } from './ort.js';
import { readSafetensors } from './safetensors.js';
import { readTflite } from './tflite.js';

const HEAD_SIZE = 256;

/** What a checkout without Git LFS has in a file's place. */
export class LfsPointer extends Unreadable {
  /** @param size That of the file which it stands for. */
  constructor(readonly size: number) {
    super('is a Git LFS pointer');
  }
}

function readTensorFlowJs(bytes: Bytes): Signature {
  requireBytesAtMost(bytes.size, LIMITS.modelJsonBytes, 'JSON');
  const file = parseJson(bytes.read(0, bytes.size));
  if (!at(file, 'modelTopology')) throw new Unreadable('is JSON, but not a TensorFlow.js model');
  return at(file, 'modelTopology', 'node') ? readGraphModel(file) : readLayersModel(file);
}

/** The libraries go by what a file holds, not by its name. */
function readerOf(head: string): (bytes: Bytes) => Signature {
  if (head === '') throw new Unreadable('is empty');
  if (head.startsWith('version https://git-lfs')) throw new LfsPointer(Number(/^size (\d+)/m.exec(head)?.[1]));
  if (head.startsWith('ORTM', 4)) return readOrt;
  if (head.startsWith('TFL3', 4)) return readTflite;
  if (head.startsWith('\0\0\0\0{', 4)) return readSafetensors;
  return /^(\xEF\xBB\xBF)?\s*\{/.test(head) ? readTensorFlowJs : readOnnx;
}

/** Reads a model of any format. It throws `Unreadable`. */
export function readSignature(bytes: Bytes): Signature {
  const head = Buffer.from(bytes.read(0, Math.min(bytes.size, HEAD_SIZE))).toString('latin1');
  const signature = readerOf(head)(bytes);
  const { format, inputs, outputs, keras3 } = signature;
  if (outputs.length === 0 && !keras3) damaged();
  if (format !== 'safetensors') requireAtMost(inputs.length + outputs.length, LIMITS.ports, 'inputs and outputs');
  return signature;
}
