// Paths and URLs as text, whose parts that only the running program knows are the characters of `PATH`.
import { type Arg, type Call, hasPlaceholder, op, type Op, PATH } from '../analysis/index.js';

const MAX_TEXTS = 16;

/** A function of paths, which is computed for each text that its arguments may be. */
export function pathFunction(compute: (...texts: string[]) => string): Op {
  return op((call) => call.text(combine(call.args, compute)));
}

export function combine(args: readonly Arg[], compute: (...texts: string[]) => string): string[] {
  const choices = args.reduce<string[][]>(
    (lists, arg) => {
      const texts = lists.length * arg.texts().length > MAX_TEXTS ? [PATH.unknown] : arg.texts();
      return lists.flatMap((list) => texts.map((text) => [...list, text]));
    },
    [[]],
  );
  return choices.map((texts) => compute(...texts));
}

/** A string that a program reads from its surroundings. */
export function known(text: string | ((call: Call) => string)): Op {
  return op((call) => call.text([typeof text === 'string' ? text : text(call)]), { isProperty: true });
}

/** The source file in which a call stands. */
export function ownPath(call: Call): string {
  return PATH.disk + call.node.getSourceFile().fileName;
}

export function folderOf(path: string): string {
  const [, folder, name = path] = /^(.*)\/([^/]+)\/?$/.exec(path) ?? [];
  if (name.includes(PATH.unknown)) return PATH.unknown;
  if (hasPlaceholder(name) || name === '..' || name === '.') return `${path}/..`;
  return folder === undefined ? '.' : folder || '/';
}

export const ownFolder = (call: Call): string => folderOf(ownPath(call));

/** `new URL(url, base)`. */
export function resolveUrl(url: string, base: string = PATH.unknown): string {
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(url) || hasPlaceholder(url.charAt(0))) return url;
  if (/^https?:/.test(base) && !hasPlaceholder(base + url) && URL.canParse(url, base)) return new URL(url, base).href;
  if (base.startsWith(PATH.unknown)) return `${PATH.unknown}/${url}`;
  const [origin = ''] = /^[^/]*\/\/[^/]*/.exec(base) ?? [];
  const isOwn = origin === '' || base.startsWith('file:') || origin.includes(PATH.host);
  if (url.startsWith('/')) return (isOwn ? PATH.site : origin) + url;
  const folder = base === origin || base === PATH.site ? `${base}/` : base.slice(0, base.lastIndexOf('/') + 1);
  return folder + (base.startsWith('file:') ? url.replaceAll('%20', ' ') : url);
}
