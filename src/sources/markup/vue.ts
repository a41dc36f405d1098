import { createRequire } from 'node:module';
import type * as Vue from '@vue/compiler-dom';
import { type Block, componentScripts, type Markup } from './markup.js';
import { type Attribute, Template } from './template.js';

const require = createRequire(import.meta.url);

function attributesOf({ props }: Vue.ElementNode): Attribute[] {
  return props.map((prop) =>
    'modifiers' in prop
      ? { name: prop.rawName ?? '', value: (prop.exp as Vue.SimpleExpressionNode | undefined)?.content ?? '' }
      : { name: prop.name, value: prop.value?.content ?? '' },
  );
}

export function readVue(text: string): Markup {
  const { parse, NodeTypes, ElementTypes } = require('@vue/compiler-dom') as typeof Vue;
  const template = new Template();
  const blocks: Block[] = [];

  function visit(node: Vue.TemplateChildNode): void {
    if (node.type === NodeTypes.INTERPOLATION)
      template.uses.expression((node.content as Vue.SimpleExpressionNode).content, 'read');
    if (node.type !== NodeTypes.ELEMENT) return;
    template.element(node.tag, attributesOf(node), node.tagType !== ElementTypes.ELEMENT);
    node.children.forEach(visit);
  }

  let isSound = true;
  for (const node of parse(text, { parseMode: 'sfc', onError: () => (isSound = false) }).children) {
    if (node.type !== NodeTypes.ELEMENT || !node.innerLoc) continue;
    const attributes = new Map(attributesOf(node).map(({ name, value }) => [name, value]));
    const span = { start: node.innerLoc.start.offset, end: node.innerLoc.end.offset };
    const lang = attributes.get('lang');
    if (node.tag === 'script') blocks.push({ span, lang, src: attributes.get('src') });
    if (node.tag !== 'template') continue;
    node.children.forEach(visit);
    // Pug, say.
    if (!isSound || (lang && lang !== 'html')) template.uses.unreadable(text.slice(span.start, span.end));
  }
  return { scripts: componentScripts(blocks), importMap: new Map(), ...template.contents };
}
