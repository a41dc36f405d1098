import fs from 'node:fs';

interface Entry {
  readonly kind: 'file' | 'folder' | undefined;
  readonly size: number;
  /** Changes whenever the entry does. */
  readonly stamp: string;
}

const ABSENT: Entry = { kind: undefined, size: 0, stamp: '' };

/** Whatever keeps a path from being read, the result is the same as if nothing were there. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function look(path: string): Entry {
  const stats = orElse(() => fs.statSync(path, { throwIfNoEntry: false }), undefined);
  if (stats?.isDirectory()) return { kind: 'folder', size: 0, stamp: 'folder' };
  // Reading a pipe or a device might never end.
  if (!stats?.isFile()) return ABSENT;
  return { kind: 'file', size: stats.size, stamp: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` };
}

const namesIn = (folder: string): string[] => orElse(() => fs.readdirSync(folder).sort(), []);

/** The file system as it was when each path was first asked about. */
export class Disk {
  private readonly entries = new Map<string, Entry>();
  private readonly listings = new Map<string, string[]>();

  entry(path: string): Entry {
    if (!this.entries.has(path)) this.entries.set(path, look(path));
    return this.entries.get(path)!;
  }

  isFile(path: string): boolean {
    return this.entry(path).kind === 'file';
  }

  has(path: string): boolean {
    return this.entry(path).kind !== undefined;
  }

  list(folder: string): readonly string[] {
    if (!this.listings.has(folder)) this.listings.set(folder, namesIn(folder));
    return this.listings.get(folder)!;
  }

  realPath(path: string): string {
    return orElse(() => fs.realpathSync.native(path), path);
  }

  /** The text of a file of at most `limit` bytes, without a byte order mark. */
  text(file: string, limit: number): string | undefined {
    if (!this.isFile(file) || this.entry(file).size > limit) return undefined;
    return orElse(() => new TextDecoder().decode(fs.readFileSync(file)), undefined);
  }

  hasChanged(): boolean {
    return (
      [...this.entries].some(([path, { stamp }]) => look(path).stamp !== stamp) ||
      [...this.listings].some(([folder, names]) => namesIn(folder).join('/') !== names.join('/'))
    );
  }
}

const KEPT_FILES = 64;

/** Keeps what `read` makes of each file until the file changes. */
export function cachedByStamp<T>(read: (file: string, disk: Disk) => T): (file: string, disk: Disk) => T {
  const cache = new Map<string, { stamp: string; value: T }>();
  return (file, disk) => {
    const { stamp } = disk.entry(file);
    const known = cache.get(file);
    const entry = known?.stamp === stamp ? known : { stamp, value: read(file, disk) };
    cache.delete(file);
    cache.set(file, entry);
    if (cache.size > KEPT_FILES) cache.delete(cache.keys().next().value!);
    return entry.value;
  };
}
