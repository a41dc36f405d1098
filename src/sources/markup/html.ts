import { createRequire } from 'node:module';
import type * as Parse5 from 'parse5';
import type { Markup, ScriptTag } from './markup.js';
import { countMatches } from './selectors.js';
import { Template } from './template.js';

type Node = Parse5.DefaultTreeAdapterTypes.Node;
type Element = Parse5.DefaultTreeAdapterTypes.Element;

const require = createRequire(import.meta.url);

const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script)?$/;
/** Babel's build for browsers runs these once the page has loaded. */
const COMPILED_TYPE = /^text\/(babel|jsx)$/;

export function readHtml(text: string): Markup {
  const { parse } = require('parse5') as typeof Parse5;
  const template = new Template();
  const scripts: ScriptTag[] = [];
  const importMap = new Map<string, string>();
  const elements: Element[] = [];

  const pending: (readonly [Node, isInert: boolean])[] = [[parse(text, { sourceCodeLocationInfo: true }), false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, isInert] = next;
    if ('tagName' in node && !isInert) elements.push(node);
    if ('value' in node) template.text(node.value);
    if (node.nodeName === 'style' || !('childNodes' in node)) continue;
    if (node.nodeName === 'script') {
      if (!isInert) readScript(node, text, scripts, importMap);
      continue;
    }
    if ('tagName' in node) {
      // The parser puts names in lower case, but Angular's have a case.
      const attributes = node.attrs.map(({ name, value }) => {
        const start = name.startsWith('#') ? node.sourceCodeLocation?.attrs?.[name]?.startOffset : undefined;
        return { name: start === undefined ? name : text.slice(start, start + name.length), value };
      });
      template.element(node.tagName, attributes, node.tagName.includes('-'));
    }
    const children = 'content' in node ? node.content.childNodes : node.childNodes;
    for (const child of children.toReversed()) pending.push([child, isInert || 'content' in node]);
  }
  return { scripts, importMap, ...template.contents, count: (selector) => countMatches(elements, selector) };
}

function readScript(element: Element, text: string, scripts: ScriptTag[], importMap: Map<string, string>): void {
  const attributes = new Map(element.attrs.map(({ name, value }) => [name, value.trim()]));
  const type = attributes.get('type')?.toLowerCase() ?? '';
  const src = attributes.get('src');
  const body = element.childNodes[0]?.sourceCodeLocation;
  const blocks = body && src === undefined ? [{ start: body.startOffset, end: body.endOffset }] : [];
  if (type === 'importmap') {
    for (const [name, url] of importsOf(text.slice(body?.startOffset, body?.endOffset)))
      if (typeof url === 'string' && !importMap.has(name)) importMap.set(name, url);
  }
  const isModule = type === 'module' || attributes.get('data-type') === 'module';
  const runs =
    type === 'module' || COMPILED_TYPE.test(type) || (CLASSIC_TYPE.test(type) && !attributes.has('nomodule'));
  if (!runs || (!src && blocks.length === 0)) return;
  scripts.push({
    type: isModule ? 'module' : 'classic',
    src,
    blocks,
    language: 'jsx',
    isUnordered: attributes.has('async') && (isModule || src !== undefined),
    isDeferred: !CLASSIC_TYPE.test(type) || (attributes.has('defer') && src !== undefined),
  });
}

/** A browser, too, passes over an import map that is not JSON. */
function importsOf(json: string): [string, unknown][] {
  try {
    return Object.entries((JSON.parse(json) as { imports: object }).imports);
  } catch {
    return [];
  }
}
