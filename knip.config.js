/** @type {import('knip').KnipConfig} */
export default {
  // Besides what package.json names.
  entry: [
    'src/runtime/cpu/assembly/index.ts',
    'test/bench/*',
    'test/runtime/types.fixture.ts',
    '.eslint-doc-generatorrc.js',
  ],
  // test/package runs the first two by their paths, and the old versions of TensorFlow.js are loaded by a computed name.
  ignoreDependencies: ['@arethetypeswrong/cli', 'publint', /^tfjs-\d$/],
  project: ['{src,rules,scripts,test}/**/*.{js,mjs,ts}'],
};
