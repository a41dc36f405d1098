// Programs that make, pass on and free tensors. Each statement has a line of its own, and most programs are nearly right.
import type fc from 'fast-check';

/** Gives a whole number below `limit`. */
type Roll = (limit: number) => number;

export function rollOf(stream: fc.Stream<number>): Roll {
  return (limit) => stream.next().value % limit;
}

abstract class Writer {
  readonly lines: string[] = [];
  protected depth = 0;
  private count = 0;

  constructor(protected readonly roll: Roll) {}

  protected pick<T>(...options: T[]): T {
    return options[this.roll(options.length)];
  }

  protected fresh(): string {
    return `v${this.count++}`;
  }

  protected write(...lines: string[]): void {
    this.lines.push(...lines.flatMap((line) => line.split('\n')));
  }

  protected abstract block(visible: readonly string[], context: Context): void;

  protected nested(open: string, visible: readonly string[], context: Context, close = '}'): void {
    this.write(open);
    this.depth++;
    this.block(visible, context);
    this.depth--;
    this.write(close);
  }

  /** `coin` and `count` give what the analysis cannot know. */
  protected compound(visible: readonly string[], context: Context): void {
    const inLoop = { ...context, inLoop: true };
    const index = this.fresh();
    this.pick(
      () => this.nested('if (coin()) {', visible, context),
      () => (this.nested('if (coin()) {', visible, context, ''), this.nested('} else {', visible, context)),
      () =>
        this.nested(
          `for (let ${index} = 0; ${index} < ${this.pick('2', '40', 'count()')}; ${index}++) {`,
          visible,
          inLoop,
        ),
      () => this.nested(`for (const ${index} of [1, 2]) {`, visible, inLoop),
      () => this.nested('[1, 2].forEach(() => {', visible, SYNC, '});'),
      () => this.nested('(() => {', visible, SYNC, '})();'),
      () => (
        this.nested('try {', visible, context, ''),
        this.nested('} finally {', visible, { ...SYNC, mayJump: false })
      ),
    )();
  }
}

interface Context {
  readonly isAsync: boolean;
  readonly inLoop: boolean;
  readonly mayJump: boolean;
}

const SYNC: Context = { isAsync: false, inLoop: false, mayJump: true };

export const TFJS_HELPERS = `const make = () => tf.ones([2]);
const same = (t) => t;
function free(t) { t.dispose(); }
function show(t) { log(t.dataSync()[0]); }
async function freeLater(t) { await null; t.dispose(); }
class Box { put(t) { this.t = t; } swap(t) { this.t?.dispose(); this.t = t; } }`;

export class TfjsProgram extends Writer {
  constructor(roll: Roll) {
    super(roll);
    this.write('let slot;', 'const list = [];', 'const box = new Box();');
    this.block([], { ...SYNC, isAsync: true });
    if (roll(8) > 0) this.write('tf.dispose([slot, list, box]);');
  }

  private made(visible: readonly string[]): string {
    if (visible.length === 0) return this.pick('tf.ones([2])', 'make()', 'tf.tidy(() => make().add(1))');
    const [a, b] = [this.pick(...visible), this.pick(...visible)];
    if (this.roll(12) === 0)
      return this.pick(
        `${a}.add(1).mul(2)`,
        `tf.add(${a}, make())`,
        `same(${a})`,
        `coin() ? ${a} : ${b}`,
        `tf.tidy(() => ${a})`,
      );
    return this.pick(
      `${a}.add(${b})`,
      `tf.add(${a}, 1)`,
      `${a}.clone()`,
      `tf.reshape(${a}, [2])`,
      `tf.tidy(() => tf.stack([${a}, ${b}]).sum(0))`,
      `tf.tidy(() => (coin() ? ${a}.neg() : make()))`,
      `tf.keep(make())`,
      `coin() ? make() : ${a}.neg()`,
    );
  }

  private release(name: string, { isAsync }: Context): void {
    const other = this.fresh();
    this.write(
      ...this.pick(
        [`${name}.dispose();`],
        [`${name}.dispose();`],
        [`tf.dispose({ all: [${name}] });`],
        [`free(${name});`],
        [`${isAsync && this.roll(2) ? 'await ' : ''}freeLater(${name});`],
        [`[${name}].forEach((t) => t.dispose());`],
        [`if (!${name}.isDisposed) ${name}.dispose();`],
        [`list.push(${name});`],
        [`box.swap(${name});`],
        ['slot?.dispose();', `slot = ${name};`],
        [`foreign(${name});`],
        [`Promise.resolve().then(() => ${name}.dispose());`],
        [`const ${other} = coin();`, `if (${other}) ${name}.dispose();`, `if (!${other}) free(${name});`],
        [`const ${other} = new Map([['t', ${name}]]);`, `${other}.get('t').dispose();`],
        [`for (const t of Object.values({ ${name} })) t.dispose();`],
      ),
    );
  }

  protected block(outer: readonly string[], context: Context): void {
    const visible = [...outer];
    const own: string[] = [];
    for (let left = 1 + this.roll(4); left > 0; left--) {
      const name = this.pick(...visible);
      const choice = name ? this.roll(24) : 0;
      if (choice < 6) {
        const declared = this.fresh();
        this.write(`${this.pick('const', 'const', 'let')} ${declared} = ${this.made(visible)};`);
        visible.push(declared);
        own.push(declared);
      } else if (choice < 10)
        this.write(
          this.pick(
            `show(${name});`,
            `log(${name}.dataSync()[0]);`,
            `tf.add(${name}, 1).dispose();`,
            `log(${name}.shape[0]);`,
          ),
        );
      else if (choice < 11)
        this.write(
          this.pick(
            'if (slot) show(slot);',
            'if (box.t) show(box.t);',
            'list.forEach(show);',
            `slot = ${name};`,
            `box.put(${name});`,
          ),
        );
      else if (choice < 13) this.release(name, context);
      else if (choice < 14 && context.isAsync)
        this.write(
          this.pick(
            'await null;',
            `const ${this.fresh()} = await ${name}.add(1).neg().data();`,
            `if (coin()) {\nreturn (await ${name}.neg().data())[0];\n}`,
            `log((await ${name}.data())[0]);`,
          ),
        );
      else if (choice < 15 && context.mayJump && this.depth > 0)
        this.write(`if (coin()) ${context.inLoop ? this.pick('continue', 'break', 'return') : 'return'};`);
      else if (choice < 16 && this.lines.some((line) => line.startsWith(`let ${name} `))) {
        const next = this.fresh();
        this.write(
          `const ${next} = ${name}.add(1);`,
          ...(this.roll(4) ? [`${name}.dispose();`] : []),
          `${name} = ${next};`,
        );
      } else if (this.depth < 3 && choice < 18) this.nested('tf.tidy(() => {', visible, SYNC, '});');
      else if (this.depth < 3) this.compound(visible, context);
    }
    for (const name of own) if (this.roll(12) > 0) this.release(name, context);
  }
}

export const JAX_HELPERS = `const same = (a) => a;
const total = (a) => a.sum().item();
const peek = (a) => a.ref.sum().item();
const twice = jit((a) => a.mul(2));
const slope = grad((a) => a.ref.mul(a).sum());`;

export class JaxProgram extends Writer {
  constructor(roll: Roll) {
    super(roll);
    this.write('const list = [];');
    this.block([], { ...SYNC, isAsync: true });
  }

  private use(visible: readonly string[]): string {
    return this.pick(...visible) + (this.roll(7) > 0 ? '.ref' : '');
  }

  private made(visible: readonly string[]): string {
    if (visible.length === 0) return 'np.ones([2])';
    const [a, b] = [this.use(visible), this.use(visible)];
    return this.pick(
      `${a}.add(${b})`,
      `np.add(${a}, ${b}.mul(2))`,
      `np.stack([${a}, ${b}]).sum(0)`,
      `${a}.astype(np.float32)`,
      `same(${a})`,
      `coin() ? ${a} : ${b}`,
      `twice(${a})`,
      `slope(${a})`,
      `vmap((x) => x.mul(2))(${a})`,
      `jit((x) => x.mul(${b}))(${a})`,
      `grad((x) => x.mul(${b}).sum())(${a})`,
      `tree.map((x) => x.mul(2), ${this.pick('tree.ref', '')}({ x: ${this.pick(...visible)} })).x`,
    );
  }

  protected block(outer: readonly string[], context: Context): void {
    const visible = [...outer];
    for (let left = 2 + this.roll(4); left > 0; left--) {
      const name = this.pick(...visible);
      const choice = name ? this.roll(14) : 0;
      if (choice < 4) {
        const declared = this.fresh();
        this.write(`let ${declared} = ${this.made(visible)};`);
        visible.push(declared);
      } else if (choice < 7)
        this.write(
          this.pick(`log(total(${this.use(visible)}));`, `log(peek(${name}));`, `log(${this.use(visible)}.js()[0]);`),
        );
      else if (choice < 9) this.write(`${name} = ${this.pick(`${name}.add(1)`, this.made(visible))};`);
      else if (choice < 10)
        this.write(
          this.pick(
            `list.push(${this.use(visible)});`,
            'list.forEach(peek);',
            'tree.ref(list);',
            `foreign(${name});`,
            `${name}.ref;`,
          ),
        );
      else if (choice < 11 && context.mayJump && this.depth > 0)
        this.write(`if (coin()) ${context.inLoop ? this.pick('continue', 'break') : 'return'};`);
      else if (this.depth < 2) this.compound(visible, context);
    }
  }
}
