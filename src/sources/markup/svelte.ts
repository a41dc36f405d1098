import { createRequire } from 'node:module';
import type * as Svelte from 'svelte/compiler';
import type { MarkupUse, Span } from '../../analysis/index.js';
import { blank } from '../parse.js';
import { componentScripts, type Markup } from './markup.js';
import { Template } from './template.js';

type Node = Svelte.AST.TemplateNode;

const require = createRequire(import.meta.url);

/** The properties of the parser's nodes that hold JavaScript. */
const CODE = ['expression', 'test', 'key', 'declaration', 'tag'];
/** The nodes that only show or test their value. */
const READERS = /^(ExpressionTag|HtmlTag|IfBlock|KeyBlock|EachBlock|ClassDirective)$/;
/** These name a function that is called with the element. */
const ACTIONS = /^(Use|Transition|Animate)Directive$/;
/** A comment, or a script or style. Svelte's own preprocessor finds them by pattern too. */
const RAW_TEXT = /<!--[^]*?-->|(<(script|style)(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>])*(?<!\/)>)([^]*?)(<\/\2\s*>)/g;

/** The parser refuses the other languages that preprocessors take styles in. */
function withoutStyles(text: string): string {
  return text.replace(RAW_TEXT, (whole, start: string, name: string | undefined, code: string, end: string) =>
    name === 'style' ? start + blank(code) + end : whole,
  );
}

function withoutMarkup(text: string): string {
  let kept = '';
  for (const { 0: element, 2: name, index } of text.matchAll(RAW_TEXT))
    if (name === 'script' && !isInHead(text, index)) kept += blank(text.slice(kept.length, index)) + element;
  return kept;
}

const isInHead = (text: string, at: number): boolean =>
  text.lastIndexOf('<svelte:head', at) > text.lastIndexOf('</svelte:head', at);

export function readSvelte(text: string): Markup {
  const { parse } = require('svelte/compiler') as typeof Svelte;
  const template = new Template();
  const { uses } = template;
  const codeOf = (node: unknown): string => text.slice((node as Span).start, (node as Span).end);

  function addElement({ name, attributes }: Svelte.AST.RegularElement): void {
    const fixed = new Map<string, string>();
    for (const attribute of attributes) {
      if (attribute.type === 'BindDirective' && attribute.name === 'this')
        fixed.set('ref', codeOf(attribute.expression));
      if (attribute.type === 'SpreadAttribute') ['width', 'height'].forEach((size) => fixed.delete(size));
      if (attribute.type !== 'Attribute' || attribute.value === true) continue;
      const [part, ...more] = [attribute.value].flat();
      if (more.length > 0) continue;
      if (part?.type === 'Text') fixed.set(attribute.name, part.data);
      else if (part?.expression.type === 'Literal') fixed.set(attribute.name, String(part.expression.value));
    }
    template.add(name, fixed);
  }

  /** `handsOver` is set in the attributes that give their value to other code. */
  function visit(value: unknown, owner: Node | undefined, handsOver: boolean): void {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, owner, handsOver));
    if (typeof value !== 'object' || value === null || !('type' in value)) return;
    const node = value as Node;
    if (node.type === 'RegularElement') addElement(node);
    if (node.type === 'EachBlock' && node.context) uses.loop(codeOf(node.context), codeOf(node.expression));
    if (ACTIONS.test(node.type)) uses.expression((node as Svelte.AST.UseDirective).name, 'call');
    const hands = node.type === 'Attribute' && (owner?.type !== 'RegularElement' || node.name.startsWith('on'));
    const isAssigned = node.type === 'BindDirective' && node.expression.type !== 'SequenceExpression';
    const kind: MarkupUse['kind'] = isAssigned ? 'assign' : READERS.test(node.type) && !handsOver ? 'read' : 'pass';
    const event =
      node.type === 'OnDirective'
        ? node.name
        : node.type === 'Attribute'
          ? /^on([a-z]+)$/.exec(node.name)?.[1]
          : undefined;
    uses.during(event, () => {
      for (const [key, child] of Object.entries(node)) {
        if (!CODE.includes(key)) visit(child, node, hands);
        else if (key === 'declaration') uses.handler(codeOf(child));
        else if (typeof child === 'object' && child !== null) uses.expression(codeOf(child), kind);
      }
    });
  }

  let root: Svelte.AST.Root;
  try {
    root = parse(withoutStyles(text), { modern: true });
  } catch {
    // The markup is in Pug, say, or half written.
    root = parse(withoutMarkup(text), { modern: true });
    uses.unreadable(text.replace(RAW_TEXT, ' '));
  }
  visit(root.fragment, undefined, false);
  const blocks = [root.module, root.instance].flatMap((script) => {
    if (!script) return [];
    const lang = script.attributes.find(({ name }) => name === 'lang')?.value;
    const { start, end } = script.content as unknown as Span;
    return { span: { start, end }, lang: Array.isArray(lang) ? codeOf(lang[0]) : undefined };
  });
  return { scripts: componentScripts(blocks), importMap: new Map(), ...template.contents };
}
