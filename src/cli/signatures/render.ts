import type { ModelCandidate, ModelFormat, Port } from '../../analysis/index.js';
import { displayPath } from '../io.js';
import { type Colors, oneLine } from '../terminal.js';
import { describeProblem, type LoadSite } from './uses.js';

const TITLES: Readonly<Record<ModelFormat, string>> = {
  onnx: 'ONNX',
  graph: 'graph model',
  layers: 'layers model',
  tflite: 'TensorFlow Lite',
  safetensors: 'safetensors',
};

function portLines(side: string, ports: readonly Port[]): string[] {
  return ports.map(({ name, key, dtype, shape }) => {
    const sizes = shape ? `[${shape.map((size) => size ?? '?').join(', ')}]` : '[...]';
    return `    ${side.padEnd(6)} ${oneLine([`${key ?? name}:`, sizes, dtype].filter(Boolean).join(' '))}`;
  });
}

function candidateLines(candidate: ModelCandidate, colors: Colors): string[] {
  const { name, signature, file, outputs } = candidate;
  if (!signature) return [`  ${colors.yellow(oneLine(describeProblem(candidate)))}`];
  const traits = [
    TITLES[signature.format],
    file === undefined && 'recorded',
    signature.keras3 && 'from Keras 3, which does not load',
    signature.asyncOp !== undefined && 'needs executeAsync',
  ];
  return [
    `  ${oneLine(name)} ${colors.dim(`(${traits.filter(Boolean).join(', ')})`)}`,
    ...portLines('input', signature.inputs),
    ...portLines(signature.format === 'safetensors' ? 'weight' : 'output', outputs ?? signature.outputs),
  ];
}

export function renderText(sites: readonly LoadSite[], cwd: string, colors: Colors): string {
  if (sites.length === 0) return 'No code that loads a model was found.\n';
  const blocks = sites.map(({ file, line, column, candidates }) => [
    colors.bold(oneLine(`${displayPath(cwd, file)}:${line}:${column}`)),
    ...candidates.flatMap((candidate) => candidateLines(candidate, colors)),
  ]);
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

export function renderJson(sites: readonly LoadSite[]): string {
  const describe = (candidate: ModelCandidate): object => {
    const { name, signature, file, outputs } = candidate;
    if (!signature) return { name, problem: describeProblem(candidate) };
    const { format, inputs } = signature;
    return { name, format, recorded: file === undefined, inputs, outputs: outputs ?? signature.outputs };
  };
  const loads = sites.map(({ file, line, column, candidates }) => ({
    filePath: file,
    line,
    column,
    models: candidates.map(describe),
  }));
  return `${JSON.stringify(loads, undefined, 2)}\n`;
}
