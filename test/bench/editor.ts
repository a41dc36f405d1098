// npm run bench:editor [-- --lines N] [--edits N]
// Times an edit and the inlay hints for the whole file, in two tsservers that take turns: one with the plugin, one without.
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
const installation = installPackage();

async function openSide(plugins: object[]) {
  const file = path.join(installation.project({ 'model.ts': model }, { plugins }), 'model.ts');
  const server = startServer(installation.dir);
  // Editors ask for hints only while one of TypeScript's own kinds is on. This one costs next to nothing.
  await server.ask('configure', { preferences: { includeInlayEnumMemberValueHints: true } });
  const start = performance.now();
  await server.open(file);
  const hints = await server.hints(file);
  return { server, file, hints: hints.length, first: performance.now() - start, edits: [] as number[] };
}

const sides = [await openSide([]), await openSide([EDITOR_PLUGIN])];
const [plain, ours] = sides;
try {
  for (let edit = 0; edit < Number(flags.edits); edit++) {
    const size = String(51 + (edit % 40));
    for (const side of sides) {
      const start = performance.now();
      await side.server.edit(side.file, digits, size);
      const hints = await side.server.hints(side.file);
      side.edits.push(performance.now() - start);
      if (side === ours && !hints.some(({ text }) => text === `[${size}, 24]`))
        throw new Error('The hints missed an edit.');
    }
  }
} finally {
  await Promise.all(sides.map(({ server }) => server.stop()));
  installation.remove();
}

const row = ({ hints, first, edits }) => ({
  hints,
  'open and first hints, ms': Math.round(first),
  'median edit, ms': Math.round(median(edits)),
  'slowest edit, ms': Math.round(Math.max(...edits)),
});
console.table({ 'plain tsserver': row(plain), 'with the plugin': row(ours) });
const added = median(ours.edits.map((time, edit) => time - plain.edits[edit]));
console.log(`${countLines(model)} lines: the plugin adds ${added.toFixed(0)} ms to an edit (target: ${TARGET_MS} ms).`);
