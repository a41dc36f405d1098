import path from 'node:path';
import { type FileReference, type ModelCandidate, PATH, type Signature } from '../analysis/index.js';
import { type Address, addressOf, nameOf } from './addresses.js';
import { Unreadable, withFileBytes } from './bytes.js';
import { cachedByStamp, type Disk } from './disk.js';
import { LfsPointer, readSignature } from './formats/index.js';
import { LIMITS } from './limits.js';
import { Locator } from './locate.js';
import { foldersUp, mayRead, relativeName, type Surroundings, surroundingsOf } from './project.js';
import { parseEntries, readEntry, type Recorded, SIGNATURES_FILE } from './recorded.js';

const MAP_IT = 'Name its file with --model or settings.tensor.models.';
const RECORD = '"tensor-lint signatures --write"';
const RECORD_IT = `Run ${RECORD}`;

const PROBLEMS: Partial<Record<Address['base'], string>> = {
  remote: `is remote. ${RECORD_IT} to record its signature.`,
  storage: `is in the browser's storage. ${MAP_IT}`,
};
const COMPUTED = `has a path that is not known. ${MAP_IT}`;

function attempt<T>(read: () => T): T | Unreadable {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    if (error instanceof Error && 'syscall' in error)
      return new Unreadable(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
    throw error;
  }
}

const signatureIn = cachedByStamp((file): Signature | Unreadable => attempt(() => withFileBytes(file, readSignature)));

const recordsIn = cachedByStamp((file, disk): ReadonlyMap<string, Recorded | Unreadable> | Unreadable => {
  const text = disk.text(file, LIMITS.modelJsonBytes);
  const entries = text === undefined ? new Unreadable('is too large to read') : attempt(() => parseEntries(text));
  if (entries instanceof Unreadable) return entries;
  return new Map([...entries].map(([name, entry]) => [name, attempt(() => readEntry(entry))]));
});

/** Finds the models that one reference may mean. */
export class ModelFinder {
  private readonly surroundings: Surroundings;
  private readonly locator: Locator;
  /** From the source file's own to the boundary. */
  private readonly folders: readonly string[];

  constructor(
    private readonly disk: Disk,
    private readonly reference: FileReference,
    private readonly mapped: Readonly<Record<string, string>>,
  ) {
    this.surroundings = surroundingsOf(disk, reference.from);
    this.locator = new Locator(disk, this.surroundings, reference);
    this.folders = foldersUp(path.dirname(path.resolve(reference.from)), this.surroundings.boundary);
  }

  find(): ModelCandidate[] {
    const all = this.reference.paths.flatMap((one) => this.candidatesAt(addressOf(one, this.reference.access)));
    return [...new Map(all.map((candidate) => [`${candidate.name} ${candidate.url}`, candidate])).values()];
  }

  private nameOf(address: Address): string {
    return nameOf(address, this.surroundings.root);
  }

  private candidatesAt(address: Address): ModelCandidate[] {
    const name = this.nameOf(address);
    const mapping = this.mappingFor(name);
    if (mapping !== undefined) return [this.mappedFile(mapping)];
    const url = address.base === 'remote' && !address.rest.includes(PATH.unknown) ? address.rest : undefined;
    const local = this.localFiles(address, name);
    if (typeof local !== 'string') return local;
    return [{ ...(this.recorded(() => name, name) ?? { name, problem: local }), url }];
  }

  /** The files at an address, or why there are none. */
  private localFiles(address: Address, name: string): ModelCandidate[] | string {
    const isExact = !address.rest.includes(PATH.unknown);
    const tiers = this.locator.tiers(address);
    if (tiers.length === 0)
      return (isExact || address.base === 'storage' ? PROBLEMS[address.base] : undefined) ?? COMPUTED;
    let isOutside = false;
    for (const tier of tiers) {
      const matches = tier.map((pattern) => this.locator.matches(pattern));
      if (matches.includes(undefined)) return COMPUTED;
      const files = (matches as string[][]).flat();
      const allowed = files.filter((file) => mayRead(this.disk, this.surroundings, file));
      // One that cannot be read may be the one that is meant.
      if (files.some((file) => !allowed.includes(file) && this.disk.isFile(file))) isOutside = true;
      const found = isOutside ? [] : allowed.flatMap((file) => this.localFile(file) ?? []);
      if (found.length > 0) return found;
    }
    if (isOutside || (address.base === 'disk' && name.startsWith('../') && isExact && !this.isInside(address.rest)))
      return `is outside the project. ${MAP_IT}`;
    return isExact ? `was not found. ${MAP_IT} If Git ignores it, run ${RECORD} in a checkout that has it.` : COMPUTED;
  }

  private isInside(file: string): boolean {
    return mayRead(this.disk, this.surroundings, path.resolve(file));
  }

  private mappingFor(name: string): string | undefined {
    const { access } = this.reference;
    const key = Object.keys(this.mapped).find((one) => one === name || this.nameOf(addressOf(one, access)) === name);
    return key === undefined ? undefined : this.mapped[key];
  }

  private mappedFile(file: string): ModelCandidate {
    const places = this.folders.map((folder) => path.resolve(folder, file));
    const found = places.find((place) => this.disk.isFile(place)) ?? path.resolve(this.surroundings.root, file);
    return this.localFile(found) ?? { name: file, problem: 'was not found, though the settings name it.' };
  }

  /** A whole file wins over its record. */
  private localFile(file: string): ModelCandidate | undefined {
    const name = relativeName(this.surroundings.root, file);
    const read = this.disk.isFile(file) ? signatureIn(file, this.disk) : undefined;
    if (read && !(read instanceof Unreadable)) return { name, signature: read, file };
    const size = read instanceof LfsPointer ? read.size : undefined;
    const recorded = this.recorded((folder) => relativeName(folder, file), name, size, read === undefined);
    if (recorded || !read) return recorded;
    const advice = read instanceof LfsPointer ? ` ${RECORD_IT} in a checkout that has the file.` : '';
    return { name, problem: `${read.message}.${advice}` };
  }

  /** @param isGuess Nothing shows that there is such a model, so a file of records that is unreadable says nothing. */
  private recorded(
    keyFrom: (folder: string) => string,
    name: string,
    size?: number,
    isGuess: boolean = false,
  ): ModelCandidate | undefined {
    for (const folder of this.folders) {
      const file = path.join(folder, SIGNATURES_FILE);
      if (!this.disk.isFile(file) || !mayRead(this.disk, this.surroundings, file)) continue;
      const records = recordsIn(file, this.disk);
      const label = relativeName(this.surroundings.root, file);
      if (records instanceof Unreadable)
        return isGuess ? undefined : { name, problem: `has no signature, since ${label} ${records.message}.` };
      const record = records.get(keyFrom(folder));
      if (record instanceof Unreadable)
        return { name, problem: `has a malformed entry in ${label}. It needs "format", "inputs" and "outputs".` };
      if (record && size && record.bytes !== undefined && record.bytes !== size)
        return { name, problem: `has changed since it was recorded. ${RECORD_IT} in a checkout that has the file.` };
      if (record) return { name, signature: record };
    }
    return undefined;
  }
}
