import type { Arg, Repair } from '../../analysis/index.js';
import { suggestion } from './repairs.js';

// Each gives undefined for an argument that has no expression of its own.

export function suggestChain(title: string, { node }: Arg, text: string): Repair | undefined {
  return suggestion(title, node && { kind: 'chain', node, text });
}

export function suggestWrap(title: string, { node }: Arg, before: string, after: string): Repair | undefined {
  return suggestion(title, node && { kind: 'wrap', node, before, after });
}

export function suggestText(title: string, { node }: Arg, text: string): Repair | undefined {
  return suggestion(title, node && { kind: 'replace', node, text });
}

export function suggestSwap({ node: a }: Arg, { node: b }: Arg): Repair | undefined {
  if (!a || !b) return undefined;
  const rewrites = [
    { kind: 'replace', node: a, text: b.getText() },
    { kind: 'replace', node: b, text: a.getText() },
  ] as const;
  return suggestion('Swap the two arguments.', { kind: 'all', rewrites });
}

/** Lets a repair be applied on save, where nothing else could have been meant. */
export function fixIf(certain: boolean, repair: Repair | undefined): Repair | undefined {
  return repair && { ...repair, safe: certain };
}
