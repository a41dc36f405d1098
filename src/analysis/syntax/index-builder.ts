import type TS from 'typescript';
import { append } from '../memo.js';
import type { Binding, FileIndex, Mention, Use } from './file-index.js';
import { type Access, textOf } from './nodes.js';

export interface Block {
  readonly node: TS.Node;
  readonly outer: Block | undefined;
  /** The function or file that it is part of. */
  readonly container: TS.Node;
  names: Map<string, Binding> | undefined;
}

function findName(from: Block, name: string): Binding | undefined {
  for (let block: Block | undefined = from; block; block = block.outer) {
    const binding = block.names?.get(name);
    if (binding) return binding;
  }
  return undefined;
}

/** Collects a file's index as the binder walks its syntax. */
export class IndexBuilder implements FileIndex {
  readonly bindings = new Map<TS.Node, Binding>();
  readonly blocks = new Map<TS.Node, Map<string, Binding>>();
  readonly mentions: Mention[] = [];
  readonly accesses = new Map<string, Access[]>();
  readonly propertyWrites = new Map<string, Access[]>();
  readonly unbound = new Map<string, TS.Identifier[]>();
  readonly subclasses: TS.ClassLikeDeclaration[] = [];
  nodeCount = 0;
  readonly units: TS.Node[] = [];
  /** How many named functions and classes the walk is in. */
  dormancy = 0;
  isAmbient = false;
  block: Block;
  /** The block of each mention. Names are resolved at the end, since a use may come before its declaration. */
  private readonly places: Block[] = [];

  constructor(
    readonly ts: typeof TS,
    readonly file: TS.SourceFile,
  ) {
    this.block = { node: file, outer: undefined, container: file, names: undefined };
  }

  open(node: TS.Node, container: TS.Node = this.block.container): void {
    this.block = { node, outer: this.block, container, names: undefined };
  }

  close(): void {
    this.block = this.block.outer!;
  }

  mention(
    kind: Mention['kind'],
    node: TS.Node,
    use: Use,
    text: string = '',
    member?: string,
    owner?: Mention,
  ): Mention {
    const { block } = this;
    const isDormant = this.dormancy > 0;
    const { container } = block;
    const mention = {
      kind,
      node,
      pos: node.pos,
      ordinal: this.nodeCount,
      text,
      use,
      member,
      owner,
      isDormant,
      container,
      binding: undefined,
    };
    this.mentions.push(mention);
    this.places.push(block);
    return mention;
  }

  access(name: string, node: Access, use: Use): void {
    append(this.accesses, name, node);
    if (use === 'written') append(this.propertyWrites, name, node);
  }

  declare(name: TS.Identifier, isVar: boolean = false): void {
    let { block } = this;
    while (isVar && block.node !== block.container) block = block.outer!;
    const mention = this.mention('name', name, 'declared', textOf(name));
    mention.binding = this.bind(name, mention.text, block, isVar);
  }

  private bind(name: TS.Identifier, text: string, block: Block, isVar: boolean): Binding {
    if (!block.names) this.blocks.set(block.node, (block.names = new Map<string, Binding>()));
    const earlier = block.names.get(text);
    if (earlier) return (earlier.writes.push(name), earlier);
    const { container } = block;
    const binding = {
      name,
      container,
      block: block.node,
      isVar,
      isAmbient: this.isAmbient,
      text,
      isCaptured: false,
      references: [],
      writes: [],
    };
    block.names.set(text, binding);
    return binding;
  }

  finish(): FileIndex {
    const { mentions, places } = this;
    mentions.forEach((mention, position) => {
      const binding = mention.kind === 'name' && (mention.binding ??= findName(places[position]!, mention.text));
      const name = mention.node as TS.Identifier;
      const isGlobal = mention.kind === 'name' && (!binding || binding.isAmbient) && mention.use !== 'declared';
      if (isGlobal) append(this.unbound, mention.text, name);
      if (!binding) return;
      this.bindings.set(name, binding);
      binding.isCaptured ||= mention.container !== binding.container;
      if (mention.use !== 'declared') binding.references.push(name);
      if (mention.use === 'written' && name !== binding.name) binding.writes.push(name);
    });
    places.length = 0;
    return this;
  }
}
