import { nominal } from './names.js';
import { type Atom, type Size, soleAtom, type Term } from './polynomial.js';

const hasName = ({ label }: Atom): boolean => label.text !== undefined;

function formatAtom({ label, operation, operands }: Atom): string {
  if (label.text !== undefined || !operation) return label.text ?? '?';
  if (operation === 'divide') return `(${operands!.map(formatOperand).join(' / ')})`;
  return `${operation}(${operands!.map(formatSize).join(', ')})`;
}

function formatOperand(size: Size): string {
  return typeof size === 'number' || soleAtom(size) ? formatSize(size) : `(${formatSize(size)})`;
}

function formatMagnitude({ coefficient, atoms }: Term): string {
  const magnitude = Math.abs(coefficient);
  return [...(magnitude === 1 && atoms.length > 0 ? [] : [magnitude]), ...atoms.map(formatAtom)].join(' * ');
}

/** A size as the user would write it; `?` if it rests on a symbol with no name. */
export function formatSize(given: Size): string {
  const size = nominal(given, hasName);
  if (typeof size === 'number') return String(size);
  const atom = soleAtom(size);
  const text =
    atom?.operation === 'divide' && !hasName(atom)
      ? formatAtom(atom).slice(1, -1)
      : size.terms
          .map((term) => `${term.coefficient < 0 ? '-' : '+'} ${formatMagnitude(term)}`)
          .join(' ')
          .replace(/^\+ /, '')
          .replace(/^- /, '-');
  return text.includes('?') ? '?' : text;
}

export function formatShape(shape: readonly Size[]): string {
  return `[${shape.map(formatSize).join(', ')}]`;
}

/** `1 axis`, `3 axes`. */
export function countOfAxes(rank: number): string {
  return `${rank} ${rank === 1 ? 'axis' : 'axes'}`;
}

/** `[2, 3] (6 values)`. A count with no name is left out. */
export function shapeWithCount(shape: readonly Size[], count: Size): string {
  return formatShape(shape) + (formatSize(count) === '?' ? '' : ` (${countOfValues(count)})`);
}

/** `1 value`, `6 values`. */
export function countOfValues(count: Size): string {
  const text = formatSize(count);
  return text === '?' ? 'another number of values' : `${text} ${count === 1 ? 'value' : 'values'}`;
}
