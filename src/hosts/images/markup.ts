// Canvases and images whose size is in markup or JSX. They have it for good, unless something could change it.
import type TS from 'typescript';
import { type Call, op, type Ops, type PageElement, PATH, type Picture, type Value } from '../../analysis/index.js';
import { jsxElementsIn } from './jsx.js';
import { mayBeResized, mayChangeSize } from './resizing.js';
import { pixelsIn } from './sizes.js';

/** Signs of CSS. The `width` of an image that is shown is the one that it is laid out with. */
const STYLING = /<style|stylesheet|\bstyle[\s=.]|styled|className|\.(s?css|less)['"]/i;

function mayBeStyled(call: Call): boolean {
  const pages = call.pages.map(({ path }) => call.assets.text(call.file([PATH.disk + path], 'open')));
  const texts = [...pages, ...call.sources.map(({ text }) => text)];
  return texts.some((text) => text === undefined || STYLING.test(text));
}

/** The size that the elements which `matches` picks agree on, in each page that this code may run in. */
function sizeOf(call: Call, matches: (element: PageElement) => boolean, names: readonly string[]): Picture | undefined {
  const own = jsxElementsIn(call.ts, call.node.getSourceFile()).filter(matches);
  const byPage = own.length > 0 ? [own] : call.pages.map(({ elements }) => elements.filter(matches));
  const [first, ...others] = byPage.flat();
  if (!first || !['canvas', 'img'].includes(first.tag) || byPage.some(({ length }) => length === 0)) return undefined;
  const { tag, width, height } = first;
  const isAgreed = others.every((other) => other.tag === tag && other.width === width && other.height === height);
  if (!isAgreed || (width ?? height) === undefined || (tag === 'img' && mayBeStyled(call))) return undefined;
  return [first, ...others].some((element) => mayBeResized(call, element, names)) ? undefined : { width, height };
}

/** It stays an unknown object in all else. `names` are those that hold it beside its ref. */
export function element(call: Call, matches: (element: PageElement) => boolean, names: readonly string[] = []): Value {
  return call.showing(
    call.unknown('it is an element'),
    sizeOf(call, matches, names) ?? call.giveUp('its size is not known'),
  );
}

export const lookups: Ops = {
  getElementById: op((call, id) => element(call, (one) => one.id === id.string())),
  querySelector: op((call, selector) => {
    const [, tag, id] =
      /^(?:(canvas)|(?:canvas|img)?#([\w-]+))$/.exec(selector.string()) ?? call.giveUp('it is not modelled');
    if (id) return element(call, (one) => one.id === id);
    const makesCanvas = call.sources.some(({ text }) => /createElement\(.canvas|<canvas/.test(text));
    return makesCanvas ? call.giveUp('code may add another') : element(call, (one) => one.tag === tag);
  }),
};

export const newImage = op((call, width, height) => {
  const picture = { width: pixelsIn(width), height: pixelsIn(height) };
  if (width.kind !== 'number' || mayChangeSize(call, call.node as TS.Expression)) call.giveUp('its size is not known');
  return call.showing(call.unknown('it is an element'), picture);
});
