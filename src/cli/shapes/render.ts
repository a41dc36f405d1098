import type { InferredTensor, Interruption } from '../../analysis/index.js';
import { formatSize, type Size } from '../../shape/index.js';
import { type Colors, oneLine } from '../terminal.js';
import type { PlacedTensor } from './tensors.js';

interface Listing {
  readonly text: string;
  readonly tensors: readonly PlacedTensor[];
  readonly interruptions: readonly Interruption[];
}

/** One long line should not push every remark off the screen. */
const WIDEST_CODE_COLUMN = 72;

export function renderSource({ text: source, tensors, interruptions }: Listing, colors: Colors): string {
  const remarks = new Map<number, string[]>();
  const remark = (line: number, text: string): unknown => remarks.set(line, [...(remarks.get(line) ?? []), text]);
  for (const { line, name, tensor, asCalled } of tensors) {
    const { text, dtype } = (asCalled ?? tensor)!;
    const reason = asCalled ? 'as called' : reasonOf(tensor!);
    const known = [`${name}:`, text, dtype].filter(Boolean).join(' ');
    remark(line, colors.cyan(oneLine(known)) + (reason ? colors.dim(` (${oneLine(reason)})`) : ''));
  }
  for (const interruption of interruptions) {
    remark(lineOf(interruption), colors.yellow(oneLine(describeInterruption(interruption))));
  }

  const lines = source.split(/\r\n|[\r\n\u2028\u2029]/).map((line) => line.trimEnd().replaceAll('\t', '  '));
  if (lines.at(-1) === '') lines.pop();
  const widths = [...remarks.keys()].map((line) => lines[line - 1]?.length ?? 0);
  const width = widths.reduce((widest, next) => (next > WIDEST_CODE_COLUMN ? widest : Math.max(widest, next)), 0);
  const rows = lines.map((code, index) => {
    const number = colors.dim(String(index + 1).padStart(String(lines.length).length));
    const texts = remarks.get(index + 1);
    return `${number}  ${texts ? `${code.padEnd(width)}  ${colors.dim('//')} ${texts.join('; ')}` : code}`.trimEnd();
  });
  return rows.map((row) => `${row}\n`).join('');
}

export function renderJson({ tensors, interruptions }: Listing, filePath: string): string {
  const document = {
    filePath,
    tensors: tensors.map(({ line, column, name, tensor, asCalled }) => ({
      line,
      column,
      name,
      library: (tensor ?? asCalled)!.library.id,
      ...(tensor ? shapeAsJson(tensor) : { shape: null, text: '[...]', dtype: null }),
      reason: (tensor ? reasonOf(tensor) : 'only its callers show that it is a tensor') ?? null,
      asCalled: asCalled && shapeAsJson(asCalled),
    })),
    interruptions: interruptions.map((interruption) => ({
      line: lineOf(interruption),
      cause: interruption.error === undefined ? 'budget' : 'bug',
      message: describeInterruption(interruption),
    })),
  };
  return `${JSON.stringify(document, undefined, 2)}\n`;
}

function shapeAsJson({ shape, text, dtype }: InferredTensor): object {
  return { shape: shape?.map(sizeAsJson) ?? null, text, dtype: dtype ?? null };
}

function sizeAsJson(size: Size): number | string | null {
  if (typeof size === 'number') return size;
  const text = formatSize(size);
  return text === '?' ? null : text;
}

function reasonOf({ shape, text, reason }: InferredTensor): string | undefined {
  if (shape && !text.includes('?')) return undefined;
  return reason ?? (shape ? '? is a size that no constant or variable names' : 'its axes could not be followed');
}

function lineOf({ node }: Interruption): number {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

function describeInterruption({ error }: Interruption): string {
  if (error === undefined) return 'the analysis ran out of steps in this code, so the rest of it is unknown';
  const cause = error instanceof Error ? String(error) : JSON.stringify(error);
  return `the analysis failed in this code, which is a bug in tensor-lint: ${cause}`;
}
