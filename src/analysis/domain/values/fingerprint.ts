import { keyOf, type Size, termsOf } from '../../../shape/index.js';
import { isOpen } from '../../contract/open-shape.js';
import { textsIn } from './texts.js';
import type { Value } from '../../contract/value.js';

/** Tells whether two snapshots say the same, whatever their symbols are called. */
export class Fingerprints {
  private readonly identities = new Map<unknown, number>();

  of(root: Value): string {
    const numbering = new Map<unknown, number>();
    const numbered = (table: Map<unknown, number>, key: unknown): number =>
      table.get(key) ?? table.set(key, table.size).get(key)!;
    const identity = (key: unknown): number => numbered(this.identities, key);
    const size = (given: Size): string =>
      typeof given === 'number'
        ? keyOf(given)
        : termsOf(given)
            .map(
              ({ coefficient, atoms }) =>
                `${coefficient}${atoms.map(({ key, natural }) => `s${numbered(numbering, key)}${natural}`).join('')}`,
            )
            .join('+');
    const describe = (value: Value | undefined): unknown => {
      if (value && 'cell' in value) {
        if (numbering.has(value.cell)) return numbering.get(value.cell);
        numbered(numbering, value.cell);
      }
      switch (value?.kind) {
        case 'number':
          return size(value.size);
        case 'string':
          return textsIn(value).toSorted();
        case 'boolean':
        case 'bigint':
          return `${value.kind}${value.value}`;
        case 'unknown':
          return value.stale ? [identity(value.stale.source.place), describe(value.stale.local)] : '?';
        case 'optional':
        case 'promise':
          return [value.kind, describe(value.value)];
        case 'tensor': {
          const { shape, dtype } = value.cell.content;
          return [
            dtype,
            isOpen(shape)
              ? [shape.front.slice(0, shape.minRank).map(size), shape.back.slice(0, shape.minRank).map(size)]
              : shape.map(size),
          ];
        }
        case 'array': {
          const state = value.cell.content;
          return (
            state.items?.map(describe) ??
            (state.items ? [] : { length: size(state.length), element: describe(state.element) })
          );
        }
        case 'object': {
          const { fields, rest, open, lost } = value.cell.content;
          return {
            open,
            lost: lost?.size,
            rest: describe(rest),
            fields: [...fields].map(([name, field]) => [name, describe(field)]),
          };
        }
        case 'instance':
          return [value.type.name, identity(value.cell.content.state), value.cell.content.escaped];
        case 'closure':
        case 'class':
          return [value.kind, identity(value.node)];
        default:
          return value?.kind;
      }
    };
    return JSON.stringify(describe(root));
  }
}
