import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findFiles } from '../../src/cli/project/files.js';
import { temporaryFolder, writeFiles } from '../support/folders.js';

function folder(files: Record<string, string> | string[]) {
  const dir = temporaryFolder();
  writeFiles(dir, Array.isArray(files) ? Object.fromEntries(files.map((name) => [name, ''])) : files);
  function find(paths: string[] = [], { from = '.', ...flags } = {}) {
    const found = findFiles(paths, path.join(dir, from), { maxFileSize: 1024, ...flags });
    return { notices: found.notices, files: found.files.map((file) => path.relative(dir, file)) };
  }
  return { dir, find };
}

describe('a folder', () => {
  test('gives every kind of source, sorted', () => {
    const names = [
      'a.cjs',
      'b.cts',
      'c.js',
      'd.jsx',
      'e.mjs',
      'f.mts',
      'src/G.JS',
      'src/g.ts',
      'src/é h.tsx',
      'u.html',
      'v.vue',
      'w.svelte',
    ];
    expect(folder([...names, 'i.json', 'j.d.ts', 'k.d.mts']).find()).toEqual({ files: names, notices: [] });
  });

  test('leaves out dependencies and hidden folders', () => {
    const { find } = folder(['a.js', 'node_modules/x/b.js', 'packages/p/node_modules/y/c.js', '.next/d.js']);
    expect(find().files).toEqual(['a.js']);
  });

  test('honours nested .gitignore files and their exceptions', () => {
    const { find } = folder({
      '.gitignore': 'dist/\r\n*.gen.js\r\n',
      'src/.gitignore': '!kept.gen.js\nlocal.js\n',
      ...Object.fromEntries(
        ['dist/a.js', 'b.gen.js', 'src/kept.gen.js', 'src/local.js', 'local.js'].map((n) => [n, '']),
      ),
    });
    expect(find().files).toEqual(['local.js', 'src/kept.gen.js']);
  });

  test.each([[{ '.git/HEAD': '' }], [{}]])('honours the .gitignore above it, given %o', (git) => {
    const { find } = folder({ ...git, '.gitignore': 'out/\n', 'src/out/a.js': '', 'src/b.js': '' });
    expect(find(['src']).files).toEqual(['src/b.js']);
    expect(find(['src/**/*.js']).files).toEqual(['src/b.js']);
  });

  test("honours the repository's .gitignore from a subfolder", () => {
    const { find } = folder({ '.git/HEAD': '', '.gitignore': 'out/\n', 'src/out/a.js': '', 'src/b.js': '' });
    expect(find([], { from: 'src' }).files).toEqual(['src/b.js']);
  });

  test('does not follow a link back into itself', () => {
    const { dir, find } = folder(['src/a.js']);
    fs.symlinkSync(dir, path.join(dir, 'src/loop'), 'junction');
    expect(find().files).toEqual(['src/a.js']);
  });
});

describe('paths', () => {
  test('may be globs, and may overlap', () => {
    const { find } = folder(['src/a.ts', 'src/deep/b.ts', 'src/c.js', 'src/d.md', 'e.ts']);
    expect(find(['src/**/*.ts', 'src/a.ts']).files).toEqual(['src/a.ts', 'src/deep/b.ts']);
    expect(find(['./src/*.{js,md}']).files).toEqual(['src/c.js']);
  });

  test('may lie outside the working folder', () => {
    const { dir, find } = folder(['here/a.js', 'there/b.js']);
    for (const outside of ['../there', '../there/*.js', path.join(dir, 'there'), `${dir}/there/*.js`]) {
      expect(find([outside], { from: 'here' }).files).toEqual(['there/b.js']);
    }
  });

  test('are not read as globs if they exist', () => {
    const { find } = folder(['[id].js', 'i.js', '(group)/a.js']);
    expect(find(['[id].js', '(group)']).files).toEqual(['(group)/a.js', '[id].js']);
  });

  test.each(['.hidden', 'node_modules/x', '!a', '{a,b}', 'app/[id]'])('may name the folder %s', (name) => {
    expect(folder([`${name}/a.js`, 'b.js']).find([name]).files).toEqual([`${name}/a.js`]);
  });

  test('win over .gitignore when they name a file', () => {
    expect(folder({ '.gitignore': 'a.js', 'a.js': '' }).find(['a.js']).files).toEqual(['a.js']);
  });

  test.each([['vendor'], ['vendor/'], ['./vendor'], ['**/b.js']])('lose to --ignore %s', (glob) => {
    const { find } = folder(['a.js', 'vendor/b.js']);
    expect(find(['.', 'vendor/b.js'], { ignore: [glob] })).toEqual({ files: ['a.js'], notices: [] });
  });
});

describe('a notice', () => {
  test('stands for a minified bundle, but weights on one line are source', () => {
    const { find } = folder({
      'tf.min.js': '',
      'bundle.js': 'function a(b){return b+1}'.repeat(100),
      'weights.js': `export const w = [${'0.125,'.repeat(5000)}];`,
    });
    expect(find()).toEqual({
      files: ['weights.js'],
      notices: ['Skipped bundle.js: it is minified.', 'Skipped tf.min.js: it is minified.'],
    });
  });

  test('stands for a file past the size limit', () => {
    const { find } = folder({ 'at.js': '\n'.repeat(2048), 'past.js': '\n'.repeat(2049) });
    expect(find([], { maxFileSize: 2 })).toEqual({
      files: ['at.js'],
      notices: ['Skipped past.js: its 3 KB are over the limit of 2 KB (--max-file-size).'],
    });
  });

  test('stands for a named file of another language', () => {
    expect(folder(['a.py']).find(['a.py']).notices).toEqual([expect.stringMatching(/^Skipped a\.py: it is not Java/)]);
  });

  test('stands for a named link that leads nowhere', () => {
    const { dir, find } = folder(['a.js']);
    fs.symlinkSync('gone.js', path.join(dir, 'link.js'));
    expect(find(['a.js', 'link.js'])).toEqual({
      files: ['a.js'],
      notices: [expect.stringMatching(/link\.js.*ENOENT/)],
    });
  });

  test('stands for a named pipe', () => {
    const { dir, find } = folder(['a.js']);
    execFileSync('mkfifo', [path.join(dir, 'pipe.js')]);
    expect(find(['a.js', 'pipe.js'])).toEqual({
      files: ['a.js'],
      notices: ['Skipped pipe.js: it is not a regular file.'],
    });
  });

  test('stands for a name with a backslash', () => {
    expect(folder(['a.js', 'b\\c.js']).find()).toEqual({
      files: ['a.js'],
      notices: [expect.stringMatching(/backslash/)],
    });
  });

  test('stands for a folder that cannot be read', () => {
    const { dir, find } = folder(['a.js', 'locked/b.js']);
    // Permissions do not bind the superuser, who runs the tests in a container.
    const { readdirSync } = fs;
    const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((name, options) => {
      if (name === path.join(dir, 'locked')) throw Object.assign(new Error('denied'), { code: 'EACCES' });
      return readdirSync(name, options);
    });
    const found = find();
    spy.mockRestore();
    expect(found).toEqual({ files: ['a.js'], notices: ['Skipped locked: the folder cannot be read.'] });
  });
});

describe('a repository', () => {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, stdio: 'ignore' });

  test('gives what git lists: tracked files in spite of .gitignore, and no deleted one', () => {
    const { dir, find } = folder({
      '.gitignore': 'lib/\n',
      'lib/a.js': '',
      'lib/b.js': '',
      'gone.js': '',
      'é.js': '',
      'own.js': '',
    });
    git(dir, 'init');
    git(dir, 'add', '--force', 'lib/a.js', 'gone.js');
    fs.rmSync(path.join(dir, 'gone.js'));
    writeFiles(dir, { '.git/info/exclude': 'own.js' });
    expect(find().files).toEqual(['lib/a.js', 'é.js']);
  });

  test('gives the files of one inside it', () => {
    const { dir, find } = folder({ 'a.js': '', 'inner/b.js': '', 'inner/c.js': '', 'inner/.gitignore': 'c.js' });
    for (const name of ['.', 'inner']) git(path.join(dir, name), 'init');
    expect(find().files).toEqual(['a.js', 'inner/b.js']);
  });

  test.each([[true], [false]])('minds the case of .gitignore as the file system does (git: %s)', (isRepository) => {
    const { dir, find } = folder({ '.gitignore': 'Models/\n', 'models/a.js': '', 'z.js': '' });
    if (isRepository) git(dir, 'init');
    expect(find().files).toEqual(fs.existsSync(path.join(dir, 'Models')) ? ['z.js'] : ['models/a.js', 'z.js']);
  });
});
