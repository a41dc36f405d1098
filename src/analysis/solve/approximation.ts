import type TS from 'typescript';
import { Copier } from '../domain/state/copier.js';
import { joinAll } from '../domain/state/join.js';
import { Fingerprints } from '../domain/values/fingerprint.js';
import { isNullish, present, UNDEFINED } from '../domain/values/make.js';
import { setField } from '../domain/values/objects.js';
import type { Value } from '../contract/value.js';
import { type Effect, type Path, Summary } from '../graph/effects.js';
import type { Place } from '../graph/place.js';
import type { Project } from '../graph/project.js';
import type { Environment } from '../interpret/environment.js';
import { Machine } from '../interpret/machine.js';
import { generalise } from '../interpret/sharing/interference.js';
import type { Solution } from './iteration.js';
import type { Answer } from './solver.js';

const NO_ENVIRONMENT: Environment = {
  trustsClaims: () => false,
  invariantOf: () => ({ value: undefined, isConstant: false }),
};

/** Gives what `change` makes of copies of some snapshots. */
export function recombine(
  project: Project,
  file: TS.SourceFile,
  values: readonly Value[],
  change: (m: Machine, copies: Value[]) => Value,
): Value {
  const m = new Machine(project, NO_ENVIRONMENT, file, 'values');
  const copies = values.map((value) => new Copier(m, 'snapshot').copy(value));
  return new Copier(m, 'snapshot').copy(change(m, copies));
}

/** The join of what the writers of a place have been seen to leave in it so far. */
export class Approximation {
  value: Value | undefined;
  /** It differs whenever the value does. */
  version = 0;
  /** How often a run has read it. */
  reads = 0;
  /** The answers that rest on the current value. */
  readonly answers = new Map<object, Answer>();
  private readonly fingerprints = new Fingerprints();
  private readonly seen = new Set<string>();
  private fingerprint: string | undefined;
  /** The different values, other than null and undefined, that it has been given. */
  states = 0;

  constructor(
    private readonly project: Project,
    private readonly place: Place,
    private readonly file: TS.SourceFile,
    private readonly writers: ReadonlySet<TS.Node>,
  ) {}

  /** A field is the same place in a class, its bases and its subclasses. */
  covers(other: Place): boolean {
    const { home, name } = this.place;
    if (other === this.place || other.name !== name || home.kind !== 'field' || other.home.kind !== 'field')
      return other === this.place;
    return this.project.classes.familyOf(home.owner).includes(other.home.owner);
  }

  read(): Solution {
    this.reads++;
    return { value: this.value, isConstant: false, writers: this.writers };
  }

  /** Nothing is left to learn or to lose. */
  get isUnknown(): boolean {
    return this.value?.kind === 'unknown' && !this.value.stale;
  }

  add(snapshot: Value): void {
    const fingerprint = this.fingerprints.of(snapshot);
    const isNew = this.seen.size < this.seen.add(fingerprint).size;
    if (isNew && !isNullish(present(snapshot))) this.states++;
    if (!this.value) return this.set(snapshot);
    // Two values that look alike may still have different symbols.
    if (isNew || /s\d/.test(fingerprint) || snapshot.kind === 'unknown')
      this.set(recombine(this.project, this.file, [this.value, snapshot], (m, copies) => joinAll(m, copies)!));
  }

  /** Joins a value into the field at `path`. Gives whether there is such an object. */
  addAt(path: Path, snapshot: Value): boolean {
    let isFound = false;
    const change = (m: Machine, [whole, part]: Value[]): Value => {
      const fieldOf = (owner: Value | undefined, key: string): Value | undefined =>
        owner?.kind === 'object' ? owner.cell.content.fields.get(key) : undefined;
      const owner = path
        .slice(0, -1)
        .reduce<Value | undefined>((outer, key) => present(fieldOf(outer, key) ?? UNDEFINED), present(whole!));
      if (owner?.kind !== 'object' || owner.class || owner.isMap || owner.cell.content.open) return whole!;
      setField(m, owner, path.at(-1)!, joinAll(m, [fieldOf(owner, path.at(-1)!) ?? UNDEFINED, part!])!);
      isFound = true;
      return whole!;
    };
    if (this.value) this.set(recombine(this.project, this.file, [this.value, snapshot], change));
    return isFound;
  }

  /** Gives up whatever effects that are not run could change. */
  disturb(effects: readonly Effect[]): void {
    if (!this.value || effects.length === 0) return;
    this.set(
      recombine(
        this.project,
        this.file,
        [this.value],
        (m, [copy]) => (generalise(m, copy!, new Summary(effects)), copy!),
      ),
    );
  }

  private set(value: Value): void {
    const fingerprint = this.fingerprints.of(value);
    this.value = value;
    if (fingerprint === this.fingerprint) return;
    this.fingerprint = fingerprint;
    this.version++;
    this.answers.clear();
  }
}
