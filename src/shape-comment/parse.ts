/** A size as a comment writes it. */
export type SizeExpression =
  | { readonly kind: 'any' }
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'name'; readonly name: string }
  /** `+`, `-`, `*` or `/` with two operands, or a function such as `floor`. */
  | { readonly kind: 'operation'; readonly operator: string; readonly operands: readonly SizeExpression[] };

export interface Slot {
  readonly text: string;
  readonly size: SizeExpression;
}

export interface ShapeClaim {
  readonly kind: 'claim';
  /** Every slot, or those before the `...`. */
  readonly front: readonly Slot[];
  /** The slots after the `...`; undefined if there is none. */
  readonly back: readonly Slot[] | undefined;
  readonly dtype: string | undefined;
}

export type ShapeComment = (ShapeClaim | { readonly kind: 'question' } | { readonly kind: 'malformed' }) & {
  /** Where the question mark or the shape with its dtype lies in the comment's text. A remark may follow. */
  readonly range: readonly [number, number];
};

const PREFIX = /^\s*shape:\s*/;
const SYMBOL = /\.\.\.|[-+*/(),\]?]/y;
const NUMBER = /\d+(?:_\d+)*(?:\.\d+)?(?![\p{ID_Continue}$])/uy;
/** A variable, or a path from one: `this.config.width`, `x.shape[0]`, `x.shape.at(-1)`. */
const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*(?:\.at\(-?\d+\)|[?!]?\.#?[\p{ID_Continue}$]+|\[[^[\]]+\])*/uy;
const DTYPE = /\s+((?:u?int|b?float|complex)\d+|bool|string)(?=\s*$|\s*[,;:(-])/y;
const WILDCARDS = new Set(['?', '_', '*', 'null', 'None']);
const MAX_TOKENS_IN_SLOT = 300;

class MalformedShape extends Error {}

class Parser {
  private tokensInSlot = 0;

  constructor(
    private readonly text: string,
    public position: number,
  ) {}

  /** The rest of a shape whose `[` has been read. */
  claim(): ShapeClaim {
    const front: Slot[] = [];
    let back: Slot[] | undefined;
    while (!this.accept(']')) {
      if (!back && this.accept('...')) back = [];
      else (back ?? front).push(this.slot());
      if (this.peek() !== ']') this.expect(',');
    }
    const dtype = this.match(DTYPE);
    this.position += dtype?.length ?? 0;
    return { kind: 'claim', front, back, dtype: dtype?.trim() };
  }

  private slot(): Slot {
    const start = this.position;
    this.tokensInSlot = 0;
    const size = this.sum();
    const text = this.text.slice(start, this.position).trim();
    return { text, size: text === '-1' ? { kind: 'any' } : size };
  }

  private sum(): SizeExpression {
    return this.chain(['+', '-'], () => this.chain(['*', '/'], () => this.operand()));
  }

  private chain(operators: readonly string[], operand: () => SizeExpression): SizeExpression {
    let left = operand();
    while (operators.includes(this.peek())) {
      left = { kind: 'operation', operator: this.next(), operands: [left, operand()] };
    }
    return left;
  }

  private operand(): SizeExpression {
    const token = this.next();
    if (WILDCARDS.has(token)) return { kind: 'any' };
    if (token === '-')
      return { kind: 'operation', operator: '-', operands: [{ kind: 'number', value: 0 }, this.operand()] };
    if (token === '(') {
      const inner = this.sum();
      this.expect(')');
      return inner;
    }
    if (/^\d/.test(token)) return { kind: 'number', value: Number(token.replaceAll('_', '')) };
    if (!/^[\p{ID_Start}$_]/u.test(token)) throw new MalformedShape();
    if (!this.accept('(')) return { kind: 'name', name: token };

    const operands = [this.sum()];
    while (this.accept(',')) operands.push(this.sum());
    this.expect(')');
    return { kind: 'operation', operator: token.replace(/^Math\./, ''), operands };
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.exec(this.text)?.[0];
  }

  /** The next token; empty if there is none. */
  private peek(): string {
    this.position += this.match(/\s*/y)!.length;
    return this.match(SYMBOL) ?? this.match(NUMBER) ?? this.match(NAME) ?? '';
  }

  private next(): string {
    // The limit bounds the depth of the tree, and so the stack of whatever walks it.
    if (++this.tokensInSlot > MAX_TOKENS_IN_SLOT) throw new MalformedShape();
    const token = this.peek();
    this.position += token.length;
    return token;
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position += token.length;
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) throw new MalformedShape();
  }
}

/** Reads the text of a comment, without its `//`. It gives undefined for one that does not begin with `shape:`. */
export function parseShapeComment(text: string): ShapeComment | undefined {
  const start = PREFIX.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  if (/^\?(?!\S)/.test(text.slice(start))) return { kind: 'question', range: [start, start + 1] };
  try {
    if (text[start] === '[') {
      const parser = new Parser(text, start + 1);
      return { ...parser.claim(), range: [start, parser.position] };
    }
  } catch (error) {
    if (!(error instanceof MalformedShape)) throw error;
  }
  return { kind: 'malformed', range: [start, text.length] };
}
