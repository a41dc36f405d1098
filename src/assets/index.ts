import { createRequire } from 'node:module';
import type Papa from 'papaparse';
import { type Assets, type FileReference, type Json, type ModelCandidate, PATH } from '../analysis/index.js';
import { addressOf } from './addresses.js';
import { cachedByStamp, Disk } from './disk.js';
import { LIMITS } from './limits.js';
import { Locator } from './locate.js';
import { ModelFinder } from './models.js';
import { mayRead, surroundingsOf } from './project.js';
import { writesUnder } from './writes.js';

const require = createRequire(import.meta.url);

const textIn = cachedByStamp((file, disk) => {
  const text = disk.text(file, LIMITS.dataBytes);
  return text === undefined || text.startsWith('version https://git-lfs') || text.includes('\0') ? undefined : text;
});

const jsonIn = cachedByStamp((file, disk): Json | undefined => {
  try {
    return JSON.parse(textIn(file, disk) ?? '') as Json;
  } catch {
    return undefined;
  }
});

function remembered<T>(cache: Map<string, T>, key: string, compute: () => T): T {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key)!;
}

class ProjectAssets implements Assets {
  private readonly disk = new Disk();
  private readonly candidates = new Map<string, readonly ModelCandidate[]>();
  private readonly dataFiles = new Map<string, string | undefined>();
  private readonly writers = new Map<string, (file: string) => boolean>();

  models(reference: FileReference, mapped: Readonly<Record<string, string>>): readonly ModelCandidate[] {
    const key = JSON.stringify([reference, mapped]);
    return remembered(this.candidates, key, () => new ModelFinder(this.disk, reference, mapped).find());
  }

  text(reference: FileReference): string | undefined {
    const file = this.dataFile(reference);
    return file === undefined ? undefined : textIn(file, this.disk);
  }

  json(reference: FileReference): Json | undefined {
    const file = this.dataFile(reference);
    return file === undefined ? undefined : jsonIn(file, this.disk);
  }

  rows(text: string, delimiter: string | undefined): string[][] | undefined {
    const { data, errors } = (require('papaparse') as typeof Papa).parse<string[]>(text, { delimiter });
    return errors.some(({ type }) => type === 'Quotes') ? undefined : data;
  }

  hasChanged(): boolean {
    return this.disk.hasChanged();
  }

  private dataFile(reference: FileReference): string | undefined {
    return remembered(this.dataFiles, JSON.stringify(reference), () => {
      const { disk } = this;
      const [path, ...others] = reference.paths;
      if (path === undefined || others.length > 0 || path.includes(PATH.unknown)) return undefined;
      const surroundings = surroundingsOf(disk, reference.from);
      const tiers = new Locator(disk, surroundings, reference).tiers(addressOf(path, reference.access));
      const [file, ...more] =
        tiers.map((tier) => tier.filter((place) => disk.isFile(place))).find(({ length }) => length > 0) ?? [];
      if (file === undefined || more.length > 0 || !mayRead(disk, surroundings, file)) return undefined;
      const { root } = surroundings;
      return remembered(this.writers, root, () => writesUnder(root))(file) ? undefined : file;
    });
  }
}

/** A fresh view of the file system. What is read from a file is kept between views, until the file changes. */
export function openAssets(): Assets {
  return new ProjectAssets();
}
