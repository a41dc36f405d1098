// npm run bench:models
// Reads the signature of a 2 GB ONNX file. Its weights are holes in a sparse file, so it takes little room on disk.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PbfWriter } from 'pbf';
import { withFileBytes } from '../../src/assets/bytes.js';
import { readSignature } from '../../src/assets/formats/index.js';
import { newFolder } from '../support/folders.js';
import { onnxValueInfo, port, protobuf } from '../support/model-files.js';

const MB = 2 ** 20;
const WEIGHTS = 1000;
const WEIGHT_BYTES = 2 * MB;
const NODES = 10_000;
const ROUNDS = 5;
const TARGET = { ms: 200, megabytes: 50 };

/** Bytes, or the length of a hole. */
type Piece = Uint8Array | number;

const lengthOf = (piece: Piece) => (typeof piece === 'number' ? piece : piece.length);

function field(number: number, pieces: Piece[]): Piece[] {
  const head = new PbfWriter();
  head.writeTag(number, 2);
  head.writeVarint(pieces.map(lengthOf).reduce((a, b) => a + b));
  return [head.finish(), ...pieces];
}

function writeModel(file: string) {
  const node = protobuf([[1, [[4, 'MatMul'.padEnd(120)]]]]);
  const weight = (index: number) => field(5, [protobuf([[8, `weight.${index}`]]), ...field(9, [WEIGHT_BYTES])]);
  const ports = protobuf([
    [11, onnxValueInfo(port('input_ids', ['batch', 'tokens'], 'int64'))],
    [12, onnxValueInfo(port('logits', ['batch', 'tokens', 32000]))],
  ]);
  const graph = [
    ...Array(NODES).fill(node),
    ...Array.from({ length: WEIGHTS }, (_, index) => weight(index)).flat(),
    ports,
  ];
  const descriptor = fs.openSync(file, 'w');
  let position = 0;
  for (const piece of [protobuf([[1, 8]]), ...field(7, graph)]) {
    if (typeof piece !== 'number') fs.writeSync(descriptor, piece, 0, piece.length, position);
    position += lengthOf(piece);
  }
  fs.closeSync(descriptor);
}

function measure(file: string) {
  const [memory, start] = [process.memoryUsage.rss(), performance.now()];
  const { inputs } = withFileBytes(file, readSignature);
  const ms = performance.now() - start;
  if (inputs[0].name !== 'input_ids') throw new Error('The signature is wrong.');
  return { ms, megabytes: (process.resourceUsage().maxRSS * 1024 - memory) / MB };
}

function report(file: string) {
  const args = [...process.execArgv, process.argv[1], file];
  const rounds = Array.from({ length: ROUNDS }, () => JSON.parse(String(execFileSync(process.execPath, args))));
  const [ms, megabytes] = Object.keys(TARGET).map(
    (key) => rounds.map((one) => one[key]).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  console.log(
    `${(fs.statSync(file).size / 1e9).toFixed(1)} GB, ${WEIGHTS} weights, ${NODES} nodes; the median of ${ROUNDS} fresh processes:`,
  );
  console.log(
    `${ms.toFixed(0)} ms (target: ${TARGET.ms}), ${megabytes.toFixed(0)} MB more memory (target: ${TARGET.megabytes})`,
  );
}

if (process.argv[2]) console.log(JSON.stringify(measure(process.argv[2])));
else {
  const folder = newFolder();
  try {
    writeModel(path.join(folder, 'large.onnx'));
    report(path.join(folder, 'large.onnx'));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
