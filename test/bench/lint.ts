// npm run bench:lint [-- rules | command] [--rounds N] [--copies N]
import { parseArgs } from 'node:util';
import { benchCommand } from './command.js';
import { benchRules } from './rules.js';

const { values: flags, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, copies: { type: 'string', default: '15' } },
  allowPositionals: true,
});
const parts = {
  rules: () => benchRules(Number(flags.rounds), Number(flags.copies)),
  command: () => benchCommand(Number(flags.rounds)),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
  if (!Object.hasOwn(parts, name)) throw new Error(`There is no benchmark "${name}". Choose rules or command.`);
  parts[name]();
}
