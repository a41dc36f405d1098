import type { PageElement } from '../../analysis/index.js';
import type { Markup } from './markup.js';
import { Uses } from './uses.js';

export interface Attribute {
  readonly name: string;
  readonly value: string;
}

type Role = 'assign' | 'handler' | 'loop' | 'bind' | 'read' | 'pass' | 'declare';

/** The attributes that hold code: HTML's own, and those of Vue, Angular and Alpine. The first match decides. */
const ROLES: readonly (readonly [RegExp, Role])[] = [
  [/^([vx]-model|ng-model|\[\()|\.sync$/, 'assign'],
  [/^(on[a-z]+$|@|[vx]-on|x-init|\()/, 'handler'],
  [/^([vx]-for|\*ngfor)$/i, 'loop'],
  [/^(#|v-slot)/, 'declare'],
  [/^([:.[]|[vx]-bind)/, 'bind'],
  [/^([vx]-(if|else-if|show|text|html)|\*ngif)$/i, 'read'],
  [/^([vx]-|\*)/, 'pass'],
];
const SIZED_TAGS = ['canvas', 'img', 'video'];
const LOOP = /^\s*(?:let\s+)?(.*?)\s+(?:in|of)\s+([^;]*)/s;

/** Gathers the elements of a template and the uses in its attributes and text. */
export class Template {
  readonly uses = new Uses();
  readonly #elements: PageElement[] = [];

  element(tag: string, attributes: readonly Attribute[], isComponent: boolean): void {
    const fixed = new Map<string, string>();
    const bound: string[] = [];
    for (const { name, value } of attributes) {
      const role = ROLES.find(([pattern]) => pattern.test(name))?.[1];
      const target = name.replace(/^(?:[vx]-bind:?|[:.]|\[(?:attr\.)?)|\]$/g, '').replace(/\..*/, '');
      if (!role) fixed.set(name, value);
      if (role === 'bind') bound.push(target);
      if (role === 'declare' && value === '' && tag !== 'template' && !isComponent) fixed.set('ref', name.slice(1));
      if (role === 'handler') this.uses.handler(value, /^(?:on|@|[vx]-on:|\(|x-)([\w-]+)/.exec(name)?.[1]);
      else if (role === 'loop') this.#loop(value);
      else if (role === 'bind')
        this.uses.expression(value || camelCase(target), isComponent || target === 'ref' ? 'pass' : 'read');
      else if (!role) this.#plain(value);
      else if (role !== 'declare' && value) this.uses.expression(value, role);
    }
    // A binding with no name, or a computed one, may set any attribute.
    for (const name of bound.some((one) => /^(\[|$)/.test(one)) ? ['width', 'height'] : bound) fixed.delete(name);
    this.add(tag, fixed);
  }

  /** An element, by the attributes that markup does not bind. */
  add(tag: string, fixed: ReadonlyMap<string, string>): void {
    const [id, ref] = [fixed.get('id'), fixed.get('ref')];
    if (ref) this.uses.expression(camelCase(ref), 'assign');
    const [width, height] = ['width', 'height'].map((name) => {
      const digits = /^\s*(\d+)(px)?\s*$/.exec(fixed.get(name) ?? '')?.[1];
      return digits === undefined ? undefined : Number(digits);
    });
    if (id || ref || SIZED_TAGS.includes(tag)) this.#elements.push({ tag, id, ref, width, height });
  }

  text(text: string): void {
    for (const piece of text.split('{{').slice(1)) this.uses.expression(piece.split('}}')[0]!, 'read');
    for (const [, header] of text.matchAll(/@for\s*\(([^;]*);/g)) this.#loop(header!);
  }

  get contents(): Pick<Markup, 'uses' | 'elements'> {
    const unsized = this.uses.resizes ? { width: undefined, height: undefined } : {};
    return { uses: this.uses.all, elements: this.#elements.map((element) => ({ ...element, ...unsized })) };
  }

  #plain(value: string): void {
    if (value.startsWith('javascript:')) this.uses.handler(value.slice('javascript:'.length));
    else this.text(value);
  }

  #loop(header: string): void {
    const [, pattern, list] = LOOP.exec(header) ?? [];
    if (pattern && list) this.uses.loop(pattern, list);
    else this.uses.unreadable(header);
  }
}

function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}
