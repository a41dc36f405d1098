import { createHash } from 'node:crypto';
import { type FileReference, hasPlaceholder, PATH } from '../analysis/index.js';
import { relativeName } from './project.js';

/** What a path is relative to, and the rest of it, which may hold `PATH.unknown`. */
export interface Address {
  readonly base: 'disk' | 'working directory' | 'site' | 'page' | 'module' | 'remote' | 'storage' | 'unknown';
  readonly rest: string;
}

const OWN_ORIGIN = new RegExp(`^(?:(?:${PATH.scheme}|https?:)?//${PATH.host})?${PATH.site}?`);

/** How the templates of Flask and Django name a file in the folder that they serve. */
const STATIC_TAG =
  /^\{(?:\{\s*url_for\(\s*['"]static['"],\s*filename\s*=|%\s*static)\s*['"]\/?([^'"]*)['"]\s*\)?\s*[%}]\}/;

function decoded(url: string): string {
  const [path = ''] = url.split(/[?#]/, 1);
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function classify(path: string, access: FileReference['access']): Address {
  if (path.startsWith('file://')) return classify(path.slice('file://'.length), 'open');
  const [first, rest] = [path[0], path.slice(1)];
  if (first === PATH.disk) return { base: 'disk', rest: access === 'fetch' ? rest.replace(/\?[^/]*$/, '') : rest };
  if (first === PATH.module) return { base: 'module', rest };
  if (first === PATH.workingDirectory) return { base: 'working directory', rest: `.${rest}` };
  const [origin = ''] = OWN_ORIGIN.exec(path) ?? [];
  if (origin) return { base: 'site', rest: `./${decoded(path.slice(origin.length))}` };
  if (/^(https?:)?\/\//i.test(path)) return { base: 'remote', rest: path.replace(/^\/\//, 'https://') };
  if (/^(indexeddb|localstorage):/.test(path)) return { base: 'storage', rest: path };
  if (path === '' || hasPlaceholder(first!) || /^\w{2,}:/.test(path)) return { base: 'unknown', rest: path };
  if (access === 'open') return { base: /^([\\/]|\w:)/.test(path) ? 'disk' : 'working directory', rest: path };
  return first === '/' ? { base: 'site', rest: `.${decoded(path)}` } : { base: 'page', rest: decoded(path) };
}

export function addressOf(path: string, access: FileReference['access']): Address {
  const address = classify(path.replace(STATIC_TAG, '/static/$1'), access);
  return hasPlaceholder(address.rest.replaceAll(PATH.unknown, '')) ? { base: 'unknown', rest: path } : address;
}

const MODEL_EXTENSION = /\.(onnx|ort|json|tflite|safetensors)$/i;

/** A URL without its credentials and its query. Where only the query tells which model it is, a digest stands for it. */
function publicUrl(url: string): string {
  const [, path = '', query = ''] = /^([^?#]*)(\?[^#]*)?/s.exec(url)!;
  const bare = path.replace(/^((?:\w+:)?\/\/)[^/]*@/, '$1');
  if (query === '' || MODEL_EXTENSION.test(bare)) return bare;
  return `${bare}#${createHash('sha256').update(query).digest('hex').slice(0, 12)}`;
}

/** A path as the code gives it, with `*` for what is not known. Settings and recorded signatures go by this name. */
export function nameOf({ base, rest }: Address, root: string): string {
  const text =
    base === 'disk'
      ? relativeName(root, rest)
      : base === 'site'
        ? rest.replace(/^\.\/+/, '/')
        : base === 'remote' || base === 'unknown'
          ? publicUrl(rest)
          : rest.replace(/^(\.\/)+/, '');
  return [...text].map((character) => (hasPlaceholder(character) ? '*' : character)).join('');
}
