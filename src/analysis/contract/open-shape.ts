import { formatShape, formatSize, freshSize, type Polynomial, type Shape, type Size } from '../../shape/index.js';

/** A shape whose number of axes is unknown. Sizes at its ends are made on demand, and facts may later pin them. */
export class OpenShape {
  readonly rank: Polynomial = freshSize();
  /** Sizes counted from the first axis. */
  readonly front: Size[];
  /** Sizes counted from the last axis. */
  readonly back: Size[];
  readonly minRank: number;

  /**
   * @param reason Why the shape is not known, as a clause: `x is a parameter`.
   * @param ends Known sizes, both in axis order, and the variable that names the other sizes.
   */
  constructor(
    readonly reason: string,
    private readonly ends: { front?: Shape; back?: Shape; minRank?: number; owner?: string } = {},
  ) {
    this.front = ends.front?.slice() ?? [];
    this.back = ends.back?.toReversed() ?? [];
    this.minRank = Math.max(ends.minRank ?? 0, this.front.length, this.back.length);
  }

  /** The same shape with each size that has been made so far replaced. Its rank is a new symbol. */
  withSizes(replace: (size: Size) => Size): OpenShape {
    const copy = new OpenShape(this.reason, { minRank: this.minRank, owner: this.ends.owner });
    copy.front.push(...this.front.map(replace));
    copy.back.push(...this.back.map(replace));
    return copy;
  }

  /** The size of an axis, which counts from the back if negative. */
  at(axis: number): Size {
    const sizes = axis < 0 ? this.back : this.front;
    const index = axis < 0 ? -axis - 1 : axis;
    const { owner } = this.ends;
    while (sizes.length <= index) {
      const name = owner && (axis < 0 ? `${owner}.shape.at(${-sizes.length - 1})` : `${owner}.shape[${sizes.length}]`);
      sizes.push(freshSize(name));
    }
    return sizes[index]!;
  }
}

export type TensorShape = Shape | OpenShape;

export function isOpen(shape: TensorShape): shape is OpenShape {
  return shape instanceof OpenShape;
}

/** The fewest axes that a shape can have. */
export function leastRank(shape: TensorShape): number {
  return isOpen(shape) ? shape.minRank : shape.length;
}

/** The sizes at the two ends of an open shape that are worth showing, each in axis order. */
export function knownEnds(
  shape: { readonly front: Shape; readonly back: Shape },
  resolve: (size: Size) => Size,
): { front: Shape; back: Shape } {
  const telling = (size: Size): boolean => !/\?|\.shape/.test(formatSize(size));
  const trim = (sizes: Shape): Size[] => {
    const resolved = sizes.map(resolve);
    return resolved.slice(0, resolved.findLastIndex(telling) + 1);
  };
  return { front: trim(shape.front), back: trim(shape.back).reverse() };
}

/** `[batch, 784]`, or `[..., 10]` where the number of axes is unknown. */
export function formatTensorShape(shape: TensorShape, resolve: (size: Size) => Size): string {
  if (!isOpen(shape)) return formatShape(shape.map(resolve));
  const { front, back } = knownEnds(shape, resolve);
  // The two ends may be the same axes, and showing both would claim more axes than there need be.
  const shown = back.length === 0 ? front : front.slice(0, Math.max(shape.minRank - back.length, 0));
  return `[${[...shown.map(formatSize), '...', ...back.map(formatSize)].join(', ')}]`;
}
