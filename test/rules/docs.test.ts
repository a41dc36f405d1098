import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import plugin from '../../src/index.js';
import { expectReported, fixed } from '../support/lint.js';

const EXAMPLE = /(After `--fix`:\n\n)?```([jt]s)\n(.*?)```/gs;

// Its examples are about comments, so they cannot be marked with one; its own test lints them.
const names = Object.keys(plugin.rules).filter((name) => name !== 'valid-shape-comment');

describe.each(names)('docs/rules/%s.md', (name) => {
  const page = readFileSync(new URL(`../../docs/rules/${name}.md`, import.meta.url), 'utf8');
  const examples = [...page.matchAll(EXAMPLE)].map(([, isFixed, language, code]) => ({ isFixed, language, code }));

  it('shows a report', () => {
    expect(page).toContain('// reported');
  });

  it.each(examples.map((_, index) => index))('is right about example %i', (index) => {
    const { isFixed, language, code } = examples[index];
    const options = { fileName: `main.${language}`, rules: { [`tensor/${name}`]: 'error' } } as const;
    expectReported(code, options);
    if (isFixed) expect(fixed(examples[index - 1].code.replace(/\s*\/\/ reported/g, ''), options)).toBe(code);
  });
});
