import type { Linter } from 'eslint';
import plugin from '../../index.js';
import type { LintFlags } from '../options.js';
import { UsageError } from '../usage-error.js';

export const PREFIX = 'tensor/';

export function rulesOf({ preset, rule = {} }: LintFlags): Linter.RulesRecord {
  const rules = { ...plugin.configs[preset].rules } as Linter.RulesRecord;
  for (const [given, severity] of Object.entries(rule)) {
    const name = given.replace(PREFIX, '');
    if (!Object.hasOwn(plugin.rules, name)) {
      throw new UsageError(`there is no rule ${given}. The rules are ${Object.keys(plugin.rules).join(', ')}`);
    }
    const [, ...options] = [rules[PREFIX + name]].flat();
    rules[PREFIX + name] = [severity, ...options];
  }
  return rules;
}

/** Whether a rule may have something to say of a file that has no tensor library. */
export function concernsRules(text: string): boolean {
  const [{ functions }] = plugin.rules['no-multidim-from-vec']!.meta!.defaultOptions as [{ functions: string[] }];
  return functions.some((name) => text.includes(name)) || (text.includes(PREFIX) && text.includes('eslint'));
}
