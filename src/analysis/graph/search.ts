interface Step<Vertex> {
  readonly successors: readonly Vertex[];
  next: number;
  /** Its place among the open vertices, and the earliest of them that it leads back to. */
  readonly place: number;
  earliest: number;
}

/**
 * Says whether a goal can be reached in a graph that is explored on demand. Cycles are settled as in Tarjan's
 * algorithm, so each vertex is expanded once, and no answer depends on the order of the questions.
 */
export class Search<Vertex> {
  /** A number is the place of a vertex that is still open. */
  private readonly verdicts = new Map<Vertex, boolean | number>();

  constructor(private readonly expand: (vertex: Vertex) => readonly Vertex[] | 'goal') {}

  reaches(start: Vertex): boolean {
    const known = this.verdicts.get(start);
    if (known !== undefined) return known === true;
    const open: Vertex[] = [];
    let isFound = false;
    try {
      return (isFound = this.explore(start, open));
    } finally {
      // Each vertex that is still open leads to the goal. After an exception, nothing is known of it.
      for (const vertex of open) void (isFound ? this.verdicts.set(vertex, true) : this.verdicts.delete(vertex));
    }
  }

  private explore(start: Vertex, open: Vertex[]): boolean {
    const { verdicts } = this;
    const path: Step<Vertex>[] = [{ successors: [start], next: 0, place: 0, earliest: 0 }];
    for (let step = path[0]; step; step = path.at(-1)) {
      const vertex = step.successors[step.next++];
      if (vertex === undefined) {
        path.pop();
        const caller = path.at(-1);
        if (caller && step.earliest < step.place) caller.earliest = Math.min(caller.earliest, step.earliest);
        else while (open.length > step.place) verdicts.set(open.pop()!, false);
        continue;
      }
      const verdict = verdicts.get(vertex);
      if (verdict === true) return true;
      if (typeof verdict === 'number') step.earliest = Math.min(step.earliest, verdict);
      if (verdict !== undefined) continue;
      const place = open.push(vertex) - 1;
      verdicts.set(vertex, place);
      const successors = this.expand(vertex);
      if (successors === 'goal') return true;
      path.push({ successors, next: 0, place, earliest: place });
    }
    return false;
  }
}
