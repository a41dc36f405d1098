// npm run bench:editor [-- --lines N] [--edits N]
// Times an edit and the inlay hints after it, in two tsservers that take turns: one with the plugin, one without.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { installPackage } from '../support/installed.js';
import { EDITOR_PLUGIN, startServer } from '../support/tsserver.js';
import { countLines, largeModel, median } from './models.js';

const TARGET_MS = 100;
const { values: flags } = parseArgs({
  options: { lines: { type: 'string', default: '1000' }, edits: { type: 'string', default: '31' } },
});

const model = largeModel(Number(flags.lines));
const vocabulary = model.split('\n').findIndex((line) => line.startsWith('const VOCABULARY_0 = '));
const digits = { line: vocabulary + 1, offset: 'const VOCABULARY_0 = '.length + 1, length: 2 };
// Editors ask for the lines in view, and some for the whole file.
const SPANS = { file: model.length, screen: model.split('\n', 100).join('\n').length };
const installation = installPackage();

async function openSide(plugins: object[]) {
  const file = path.join(installation.project({ 'model.ts': model }, { plugins }), 'model.ts');
  const server = startServer(installation.dir);
  // Editors ask for hints only while one of TypeScript's own kinds is on. This one costs next to nothing.
  await server.ask('configure', { preferences: { includeInlayEnumMemberValueHints: true } });
  const start = performance.now();
  await server.open(file);
  const hints = await server.hints(file);
  return {
    server,
    file,
    hints: hints.length,
    first: performance.now() - start,
    times: { file: [] as number[], screen: [] as number[] },
  };
}

const sides = [await openSide([]), await openSide([EDITOR_PLUGIN])];
const [plain, ours] = sides;
try {
  for (const [span, length] of Object.entries(SPANS)) {
    for (let edit = 0; edit < Number(flags.edits); edit++) {
      const size = String((span === 'file' ? 51 : 75) + (edit % 20));
      for (const side of sides) {
        const start = performance.now();
        await side.server.edit(side.file, digits, size);
        const hints = await side.server.hints(side.file, 0, length);
        side.times[span].push(performance.now() - start);
        const isCurrent = hints.some(({ text }) => text === `[${size}, 24]`);
        if (side === ours && !isCurrent) throw new Error('The hints missed an edit.');
      }
    }
  }
} finally {
  await Promise.all(sides.map(({ server }) => server.stop()));
  installation.remove();
}

const row = ({ hints, first, times }) => ({
  hints,
  'open and first hints, ms': Math.round(first),
  'edit and all hints, ms': Math.round(median(times.file)),
  'edit and 100 lines of hints, ms': Math.round(median(times.screen)),
});
console.table({ 'plain tsserver': row(plain), 'with the plugin': row(ours) });
const added = (span: string) => median(ours.times[span].map((time, edit) => time - plain.times[span][edit])).toFixed(0);
console.log(
  `In a file of ${countLines(model)} lines, the plugin adds ${added('file')} ms to an edit (target: ${TARGET_MS} ms),`,
  `and ${added('screen')} ms if only 100 lines are in view. All are medians.`,
);
