import fs from 'node:fs';

const MODELS = ['tfjs/gpt.ts', 'tfjs/resnet.ts', 'runtime/gpt.ts', 'runtime/resnet.ts'];

const read = (name: string) => fs.readFileSync(new URL(`../../fixtures/models/${name}`, import.meta.url), 'utf8');

export const countLines = (text: string) => text.split('\n').length;
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Copies of every model in fixtures/models. Nearly every line is tensor code, which is the worst case for the plugin. */
export function modelFiles(copies: number) {
  const entries = Array.from({ length: copies }, (_, copy) =>
    MODELS.map((name) => [`copy${copy}/${name}`, read(name)]),
  );
  return Object.fromEntries(entries.flat()) as Record<string, string>;
}

/** One file of at least `lines` lines: the TensorFlow.js GPT again and again, with its declarations renamed. */
export function largeModel(lines: number) {
  const source = read('tfjs/gpt.ts');
  const bodyStart = source.search(/^const /m);
  const body = source.slice(bodyStart);
  const names = [...body.matchAll(/^(?:export )?(?:const|class|function) (\w+)/gm)].map(([, name]) => name);
  const declared = new RegExp(`\\b(?:${names.join('|')})\\b`, 'g');
  let text = source.slice(0, bodyStart);
  for (let copy = 0; countLines(text) < lines; copy++) text += body.replace(declared, `$&_${copy}`);
  return text;
}
