import { createRequire } from 'node:module';

/** Read apart from the plugin's `meta`, so that `--version` need not load the rules. */
export const { version } = createRequire(import.meta.url)('eslint-plugin-tensor/package.json') as { version: string };
