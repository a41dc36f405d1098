import { BUDGETS } from '../../budgets.js';
import type { State } from './state.js';
import { heldValues, lengthOf, someNumbers } from '../values/arrays.js';
import type { Cell, ArrayValue, HeapValue } from '../../contract/value.js';
import { aliasesOf, havoc, escape, hasEscaped } from './escape.js';
import { joining } from './join.js';

/** The cell may hold this now, or what it held before. */
function writeWeakly(m: State, cell: Cell<unknown>, content: unknown): void {
  joining(m, (sides) => m.store.write(cell, cell.kind.join(sides, cell.content, content)));
}

function isListOfNumbers(value: HeapValue): value is ArrayValue {
  if (value.kind !== 'array') return false;
  const { content } = value.cell;
  return (content.items ?? content.element) !== undefined && heldValues(content).every(({ kind }) => kind === 'number');
}

/** Changes a heap value as the program does: weakly if it stands for several, and so too each of its aliases. */
export function mutate<V extends HeapValue>(
  m: State,
  value: V,
  content: V['cell']['content'],
  replacesNumber: boolean = false,
): void {
  const cell = value.cell as Cell<unknown>;
  if (cell.floor === undefined) m.store.write(cell, content);
  else writeWeakly(m, cell, content);
  if (!cell.aliases) return;
  const aliases = aliasesOf(value);
  // The rows of a table are too many to join one by one, but they keep their lengths.
  if (replacesNumber && aliases.every(isListOfNumbers))
    return aliases.forEach((row) => m.store.write(row.cell, someNumbers(lengthOf(row.cell.content))));
  // Forgetting only the aliases would hide later writes through them.
  if (aliases.length > BUDGETS.aliases) return escape(m, value);
  for (const alias of aliases) {
    if (alias.kind !== value.kind) havoc(m, alias);
    else if (!hasEscaped(alias)) writeWeakly(m, alias.cell, content);
  }
}
