// How many elements of a page a plain selector picks: `#form input[type=number]`.
import type * as Parse5 from 'parse5';

type Element = Parse5.DefaultTreeAdapterTypes.Element;
type Test = (element: Element) => boolean;

const PART = /([#.]?)([A-Za-z][\w-]*)|\[([a-z-]+)(?:=(['"]?)([\w-]*)\4)?\]/gy;

function attributeOf({ attrs }: Element, wanted: string): string | undefined {
  return attrs.find(({ name }) => name === wanted)?.value;
}

function testOf(compound: string): Test | undefined {
  const parts = [...compound.matchAll(PART)];
  if (parts.map(([text]) => text).join('') !== compound) return undefined;
  return (element) =>
    parts.every(([, sign, name, attribute, , value]) => {
      if (sign === '') return element.tagName === name!.toLowerCase();
      if (sign === '#') return attributeOf(element, 'id') === name;
      if (sign === '.') return attributeOf(element, 'class')?.split(/\s+/).includes(name!);
      const given = attributeOf(element, attribute!);
      return value === undefined ? given !== undefined : given === value;
    });
}

function matches(element: Element, tests: readonly Test[]): boolean {
  if (!tests.at(-1)!(element)) return false;
  let left = tests.length - 1;
  for (let node = element.parentNode; left > 0 && node && 'tagName' in node; node = node.parentNode)
    if (tests[left - 1]!(node)) left--;
  return left === 0;
}

/** `elements` are in document order. Undefined for other selectors, and if a script would see only some of them. */
export function countMatches(elements: readonly Element[], selector: string): number | undefined {
  const tests = selector.trim().split(/\s+/).map(testOf);
  if (!tests.every((test) => test !== undefined)) return undefined;
  const found = elements.flatMap((element, index) => (matches(element, tests) ? index : []));
  const isSplit = elements.slice(found[0], found.at(-1)).some(({ tagName }) => tagName === 'script');
  return isSplit ? undefined : found.length;
}
