export type FaultKind = 'shape' | 'rank' | 'axis' | 'dtype';

/**
 * Thrown by a shape function when its inputs cannot work, whatever their symbols stand for.
 * It is no Error: the analysis throws many, and has no use for their stacks.
 */
export class Fault {
  /** @param text Follows the op's name, and starts with a verb: `needs equal inner sizes`, `cannot reshape ...`. */
  constructor(
    readonly kind: FaultKind,
    readonly text: string,
  ) {}
}

export function fail(kind: FaultKind, text: string): never {
  throw new Fault(kind, text);
}
