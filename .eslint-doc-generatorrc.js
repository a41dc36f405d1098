import { format, resolveConfig } from 'prettier';

/** @type {import('eslint-doc-generator').GenerateOptions} */
export default {
  pathRuleList: 'docs/rules.md',
  ignoreConfig: ['setup'],
  ruleDocTitleFormat: 'prefix-name',
  ruleListColumns: ['name', 'description', 'configsError', 'configsWarn', 'fixable', 'hasSuggestions'],
  postprocess: async (content, path) => format(content, { ...(await resolveConfig(path)), filepath: path }),
};
