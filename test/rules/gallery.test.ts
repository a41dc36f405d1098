// Every kind of message, with its repairs, as pages that a person can review. `vitest run -u` rewrites them.
import { expect, it } from 'vitest';
import { applyEdits } from '../../src/edits/edit.js';
import { changedLines, lint, STRICT } from '../support/lint.js';
import { GALLERY } from './gallery/programs.js';

const IMPORTS: [RegExp, string][] = [
  [/\btf\./, "import * as tf from '@tensorflow/tfjs';"],
  [/\bnp\./, "import { numpy as np } from '@jax-js/jax';"],
  [/\bort\./, "import * as ort from 'onnxruntime-web';"],
  [/(?<!\.)\bTensor\b/, "import { assertShape, linear, scope, Tensor } from 'eslint-plugin-tensor/runtime';"],
];

function exhibit(rule: string, title: string, body: string) {
  const code = [...IMPORTS.flatMap(([cue, line]) => (cue.test(body) ? line : [])), body].join('\n');
  const messages = lint(code, { rules: { [`tensor/${rule}`]: STRICT[`tensor/${rule}`]! } });
  expect(messages, title).not.toEqual([]);
  const change = (output: string) =>
    changedLines(code, output)
      .map((line) => `\`${line}\``)
      .join(' ');
  const entries = messages.flatMap(({ line, underlined, message, fix, suggestions }) => {
    // The reader may not know the word, nor what the analysis failed to name.
    expect(message.replace(/[\w-]*\.rank\b/g, ''), title).not.toMatch(/\brank\b|\? values|undefined\]|\[object/i);
    const edit = fix && { start: fix.range[0], end: fix.range[1], text: fix.text };
    return [
      `- Line ${line}, \`${underlined}\`: ${message}`,
      ...(edit ? [`  - Fix: ${change(applyEdits(code, [edit]))}`] : []),
      ...suggestions.map(({ desc, output }) => `  - ${desc} ${change(output)}`),
    ];
  });
  return `## ${title}\n\n\`\`\`ts\n${code}\n\`\`\`\n\n${entries.join('\n')}\n`;
}

it.each(Object.keys(GALLERY))('%s', async (rule) => {
  const exhibits = Object.entries(GALLERY[rule]).map(([title, body]) => exhibit(rule, title, body));
  await expect([`# ${rule}\n`, ...exhibits].join('\n')).toMatchFileSnapshot(`gallery/${rule}.md`);
});
