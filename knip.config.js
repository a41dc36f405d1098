/** @type {import('knip').KnipConfig} */
export default {
  // Besides what package.json names.
  entry: [
    'src/runtime/cpu/assembly/index.ts',
    'test/bench/*',
    'test/runtime/types.fixture.ts',
    '.eslint-doc-generatorrc.js',
  ],
  // test/package runs these by their paths.
  ignoreDependencies: ['@arethetypeswrong/cli', 'publint'],
  project: ['{src,rules,scripts,test}/**/*.{js,mjs,ts}'],
};
