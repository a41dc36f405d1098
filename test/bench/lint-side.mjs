// One measurement for lint.ts, in a fresh process. It is plain JavaScript, so that no loader adds time or memory.
import fs from 'node:fs';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';

const EDITS = 9;
const SIDES = {
  'strict preset': async () => (await import('eslint-plugin-tensor')).default.configs.strict,
  'no-floating-promises': () => ({ plugins: { ts: tseslint.plugin }, rules: { 'ts/no-floating-promises': 'error' } }),
  'empty rule': () => ({
    plugins: { idle: { rules: { rule: { create: () => ({}) } } } },
    rules: { 'idle/rule': 'error' },
  }),
};

const [side, editedFile] = process.argv.slice(2);
const languageOptions = { parser: tseslint.parser, parserOptions: { projectService: true } };
const eslint = new ESLint({
  overrideConfigFile: true,
  overrideConfig: [{ files: ['**/*.ts'], languageOptions }, await SIDES[side]()],
});

function requireClean(results) {
  const [message] = results
    .flatMap(({ messages }) => messages)
    .filter((each) => each.fatal || each.messageId === 'internalError');
  if (message) throw new Error(message.message);
}

requireClean(await eslint.lintFiles('.'));
const cold = performance.now();
const memory = process.resourceUsage().maxRSS / 1024;

const text = fs.readFileSync(editedFile, 'utf8');
const edits = [];
for (let edit = 0; edit < EDITS; edit++) {
  const start = performance.now();
  requireClean(await eslint.lintText(`${text}\nconst edit = ${edit};\n`, { filePath: editedFile }));
  edits.push(performance.now() - start);
}
console.log(JSON.stringify({ cold, memory, edits }));
