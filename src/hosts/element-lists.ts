// The number of a page's elements that a selector picks, where no code could add one or take one away.
import { type Call, op, type Op, type Ops, PATH } from '../analysis/index.js';

/** Whatever may change which elements there are, or which of them a selector picks. */
const RESHAPING =
  /\b(create\w*(Element|Fragment)\w*|cloneNode|(inner|outer)HTML|insertAdjacent\w+|insertBefore|(ap|pre)pend\w*|remove(Child)?|replace(Child|Children|With)|writeln|document\.write|class(List|Name)|(set|remove|toggle)Attribute|dataset|customElements|import|eval)\b|\.(id|type|name|checked|disabled|required|hidden)\s*=[^=]|\.(before|after)\(/;

function countOf(call: Call, selector: string): number | undefined {
  const { pages, sources, assets } = call;
  const isKnown = pages.every(({ kind, scripts }) => kind === 'html' && scripts.every(({ file }) => file));
  const texts = [
    ...pages.map(({ path }) => assets.text(call.file([PATH.disk + path], 'open'))),
    ...sources.map(({ text }) => text),
  ];
  if (!isKnown || texts.some((text) => text === undefined || RESHAPING.test(text))) return undefined;
  const [count, ...others] = pages.map((page) => page.count?.(selector));
  return others.every((other) => other === count) ? count : undefined;
}

function list(prefix: string): Op {
  return op((call, selector) => {
    const text = selector.string();
    const count = call.pages.length > 0 && !(prefix && /\s/.test(text)) ? countOf(call, prefix + text) : undefined;
    return count ? call.array(count, call.unknown('it is an element'), null) : call.giveUp('its length is not known');
  });
}

export const elementLists: Ops = {
  querySelectorAll: list(''),
  getElementsByClassName: list('.'),
};
