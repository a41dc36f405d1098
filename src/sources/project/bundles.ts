// Recognises the libraries that pages load by URL.
import fs from 'node:fs';
import validRange from 'semver/ranges/valid.js';
import { type Library, libraryOfSpecifier, type PageLibrary, type Settings } from '../../analysis/index.js';
import { statsOf } from '../listing.js';
import { ts } from '../typescript.js';

export interface Libraries {
  readonly libraries: readonly Library[];
  readonly settings: Settings;
}

/** A smaller `tf.js` is the project's own wrapper. */
const MIN_BUNDLE_BYTES = 100_000;

const withoutQuery = (url: string): string => url.replace(/[?#].*/, '');

/** `file` is the project's copy, if the URL leads to one. */
export function libraryAt(
  url: string,
  file: string | undefined,
  { libraries, settings }: Libraries,
): Library | undefined {
  const bare = withoutQuery(url).replace(/^\/\//, 'https://');
  const specifier = /node_modules\/(.*)/.exec(bare)?.[1] ?? (/^(\w+:|\.|\/)/.test(bare) ? bare : `./${bare}`);
  const named = libraryOfSpecifier(specifier, libraries, settings)?.library;
  if (named || (file && (statsOf(file, fs.statSync)?.size ?? 0) < MIN_BUNDLE_BYTES)) return named;
  const fileName = /[^/'"]*\.m?js\b/i.exec(bare.replace(/.*\/(?=.*\.m?js\b)/i, ''))?.[0] ?? '';
  return libraries.find(({ bundle }) => bundle?.fileName.test(fileName));
}

/** A package named after a library's, such as one of its backends, says how the library runs but not which version it is. */
export function addOnsAt(url: string, { libraries }: Libraries): PageLibrary[] {
  return libraries
    .filter(({ bundle, modules }) => bundle && url.includes(`/${Object.keys(modules)[0]}-`))
    .map(({ id }) => ({ id, url, range: undefined }));
}

/** The version in a URL, or else the one that a vendored copy gives for itself. */
export function versionAt(url: string, file: string | undefined): string | undefined {
  const inUrl = /(?<=[^/])@([^/]+)|\/v?(\d+\.\d+\.\d+[\w.-]*)\/[^/]*$|[-._]v?(\d+(?:\.\d+)+)[^/]*$/.exec(
    withoutQuery(url),
  );
  const version = inUrl?.slice(1).find(Boolean) ?? (file && versionIn(ts.sys.readFile(file) ?? ''));
  return version && validRange(version) ? version : undefined;
}

/** A bundle states its version in its banner, or once for each of its packages. */
function versionIn(bundle: string): string | undefined {
  const banner = /^\s*\/\*[^]{0,200}?\bv(\d+\.\d+\.\d+)/.exec(bundle)?.[1];
  const versions = [...bundle.matchAll(/["'`](\d+\.\d+\.\d+)["'`]/g)].map(([, version]) => version!);
  const count = (version: string): number => versions.filter((other) => other === version).length;
  return banner ?? [...new Set(versions)].filter((one) => count(one) > 1).sort((a, b) => count(b) - count(a))[0];
}
