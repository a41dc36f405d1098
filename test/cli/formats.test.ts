import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { formats } from '../../src/cli/formats/index.js';
import { output } from './support.js';

const require = createRequire(import.meta.url);
const sarifSchema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');

const coverage = { ops: 3, tensors: 3, knownShapes: 2 };
const error = {
  ruleId: 'tensor/no-rank-mismatch',
  severity: 2,
  message: 'add needs equal ranks.',
  ...{ line: 2, column: 13, endLine: 2, endColumn: 16 },
  fix: { range: [0, 0], text: '' },
};
const warning = {
  ruleId: 'tensor/no-accidental-broadcast',
  severity: 1,
  message: '100% sure:\r\n::error::a, b',
  ...{ line: 1, column: 1, endLine: 2, endColumn: 2 },
  suggestions: [{ desc: 'Drop the axis.' }],
};
const fatal = { ruleId: null, fatal: true, severity: 2, message: 'Parsing error: oops', line: 1, column: 4 };
const source = 'const b = f();\r\nconst y = x.add(b);\r\n';
const report = {
  files: [
    { filePath: '/repo/app/src/a.ts', source, messages: [error], coverage },
    { filePath: '/repo/app/é, 50%: #1.js', source, messages: [warning, fatal], coverage },
  ],
  notices: ['Skipped big.js.'],
};

function render(name, { env = {}, terminal = undefined, given = report } = {}) {
  return formats[name].render(given, { cwd: '/repo/app', env, stdout: output(terminal), stderr: output() });
}

describe('stylish', () => {
  test('is one plain line for each finding when piped', () => {
    expect(render('stylish').split('\n')).toEqual([
      'src/a.ts:2:13  error  add needs equal ranks.  tensor/no-rank-mismatch',
      'é, 50%: #1.js:1:1  warning  100% sure: ::error::a, b  tensor/no-accidental-broadcast',
      'é, 50%: #1.js:1:4  error  Parsing error: oops',
      '',
      '2 errors, 1 warning; --fix repairs 1.',
      '',
      '',
    ]);
  });

  test('shows the code and the suggestions on a terminal', () => {
    const text = render('stylish', { terminal: { colors: false } });
    expect(text).toContain('> 2 | const y = x.add(b);\n    |             ^^^\n');
    expect(text).toContain('try: Drop the axis.');
    expect(text).not.toContain('\x1b');
  });

  test('adds only colour where the terminal takes it', () => {
    const text = render('stylish', { terminal: { colors: true } });
    expect(text).toContain('\x1b[31merror');
    expect(stripVTControlCharacters(text)).toBe(render('stylish', { terminal: { colors: false } }));
  });
});

test("json has ESLint's layout, and the coverage", () => {
  expect(JSON.parse(render('json'))[0]).toEqual({
    filePath: '/repo/app/src/a.ts',
    messages: [error],
    ...{ errorCount: 1, fatalErrorCount: 0, warningCount: 0, fixableErrorCount: 1, fixableWarningCount: 0 },
    coverage,
  });
});

describe('github', () => {
  test('escapes paths and messages', () => {
    expect(render('github').split('\n')).toEqual([
      '::error file=src/a.ts,line=2,endLine=2,col=13,endColumn=16,title=tensor/no-rank-mismatch::src/a.ts:2: add needs equal ranks.',
      '::warning file=é%2C 50%25%3A #1.js,line=1,endLine=2,title=tensor/no-accidental-broadcast::é, 50%25: #1.js:1: 100%25 sure: ::error::a, b',
      '::error file=é%2C 50%25%3A #1.js,line=1,col=4,title=tensor-lint::é, 50%25: #1.js:1: Parsing error: oops',
      '::notice title=tensor-lint::Skipped big.js.',
      '',
    ]);
  });

  test('lets no control character through', () => {
    const given = { files: [{ ...report.files[0], filePath: '/repo/app/\x1b[2J\n.js' }], notices: ['\x07\t'] };
    expect(render('github', { given }).match(/\p{Cc}/gu)).toEqual(['\n', '\n']);
  });

  test('gives paths from the checkout', () => {
    expect(render('github', { env: { GITHUB_WORKSPACE: '/repo' } })).toMatch(/^::error file=app\/src\/a\.ts,/);
  });
});

describe('sarif', () => {
  const validate = new Ajv({ schemaId: 'auto' })
    .addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
    .compile(sarifSchema);

  test.each([[report], [{ files: [], notices: [] }]])('follows the 2.1.0 schema (%#)', (given) => {
    validate(JSON.parse(render('sarif', { given })));
    expect(validate.errors).toBeNull();
  });

  test('places each result under a described rule', () => {
    const [{ results, tool, invocations }] = JSON.parse(render('sarif')).runs;
    expect(results.map(({ level }) => level)).toEqual(['error', 'warning', 'error']);
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(results.map(({ ruleId }) => ruleId)));
    for (const rule of tool.driver.rules)
      expect([rule.fullDescription.text, rule.help.text]).toEqual([expect.any(String), expect.any(String)]);
    expect(results[1].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: '%C3%A9%2C%2050%25%3A%20%231.js' },
      region: { startLine: 1, startColumn: 1, endLine: 2, endColumn: 2 },
    });
    expect(invocations[0].toolExecutionNotifications).toEqual([
      { level: 'note', message: { text: 'Skipped big.js.' } },
    ]);
  });
});
