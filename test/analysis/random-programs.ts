import fc from 'fast-check';

/**
 * Random function bodies that keep sizes in variables, arrays, objects and instances, and change them through
 * control flow, aliases and closures. `p`, `q` (numbers), `list` and `host` are parameters, so the analysis knows
 * nothing of them; `host` stands for code that it cannot read. Every loop ends.
 */

type Code = fc.Arbitrary<string>;

const pick = fc.constantFrom<string[]>;

/** A template whose holes are generated. */
function code(parts: TemplateStringsArray, ...holes: Code[]): Code {
  return fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));
}

const digit = pick('0', '1', '2', '3');
const variable = pick('a', 'b');
const array = pick('xs', 'xs', 'ys', 'o.list');
const object = pick('o', 'o', 'r', 'box', 'items[0]', 'items[1]');
const place = fc.oneof(variable, code`${object}.n`, code`${array}[${pick('0', '1')}]`);
const reading = fc.oneof(
  place,
  code`${array}.length`,
  pick('xs[p]', 'box.size', 'f()', 'items.length', "map.get('k')"),
);
const atom = fc.oneof(digit, reading, reading, pick('p', 'q', 'i', 'list.length'));

const number = fc.oneof(
  { weight: 8, arbitrary: atom },
  { weight: 2, arbitrary: code`(${atom} ${pick('+', '+', '-', '||', '&&', '??')} ${atom})` },
  code`(${atom} ${pick('<', '===')} ${atom} ? ${atom} : ${atom})`,
  code`Math.${pick('min', 'max')}(${atom}, ${atom})`,
  code`${variable}++`,
);

const comparison = fc.oneof(
  code`${atom} ${pick('<', '<=', '>', '===', '!==')} ${atom}`,
  pick('p', '!q', 'p > 1', 'q === 1', 'o === r', 'xs === ys', 'xs.includes(1)'),
  atom,
);
const condition = fc.oneof(comparison, comparison, code`(${comparison}) ${pick('&&', '||')} (${comparison})`);

const arrayValue = fc.oneof(
  array,
  code`[${atom}, ${atom}]`,
  code`[...${array}, ${atom}]`,
  code`${array}.slice(${pick('', '1', '0, 2', '-1', 'p', '0, q')})`,
  code`${array}.concat(${pick('list', '1', '[1, 2]')})`,
  code`${array}.${pick('map', 'filter')}((i) => ${number})`,
  code`Array.from({ length: ${pick('2', 'p')} }, (_, i) => ${number})`,
  code`new Array(${pick('3', 'q')}).fill(${atom})`,
  code`items.map((item) => item.n)`,
  code`(p ? ${array} : ${array})`,
);
const objectValue = fc.oneof(
  object,
  code`{ n: ${atom}, list: ${array} }`,
  code`{ ...${object} }`,
  code`new Box(${atom})`,
  code`(q ? ${object} : ${object})`,
  pick('items[p]', 'items.at(-1)', 'items.find((item) => item.n > 1)', 'host.same(o)'),
);

const change = fc.oneof(
  { weight: 5, arbitrary: code`${place} ${pick('=', '=', '+=', '||=')} ${number};` },
  { weight: 2, arbitrary: code`${place}++;` },
  { weight: 2, arbitrary: code`${array}.${pick('push', 'push', 'unshift', 'fill')}(${number});` },
  code`${array}.${pick('pop()', 'shift()', 'reverse()', 'sort()', 'splice(1, 1)', 'splice(p, 1, 2, 2)', 'length = 1')};`,
  code`${array} = ${arrayValue};`,
  code`${pick('o', 'r', 'items[0]')} = ${objectValue};`,
  code`if (p < xs.length) xs[p] = ${number};`,
  code`items.push(${objectValue});`,
  code`[${place}, ${place}] = ${arrayValue};`,
  code`({ n: ${variable} = 3 } = ${object});`,
  code`Object.assign(${object}, ${objectValue});`,
  code`box.size = ${number};`,
  code`map.set(${pick("'k'", "'j'", "p ? 'k' : 'j'")}, ${number});`,
  code`bump(${object});`,
  code`{ const { list = [] } = ${object}; list.push(${atom}); }`,
  code`{ const alias = ${objectValue}; alias.n = ${atom}; }`,
  code`{ const alias = ${arrayValue}; alias.${pick('pop()', 'push(1)', 'reverse()')}; }`,
  code`${pick('items', 'items.slice(1)', '[o, r]', '[...items]', 'Object.values({ key: o })')}.${pick('forEach(bump)', 'map((item) => item.n++)', 'reduce((_, item) => bump(item), 0)', 'sort((u, v) => u.n - v.n)', 'reverse()[0].n++', 'filter((item) => item.n)[0].n++', 'map((item) => item)[0].n++')};`,
  code`for (const key in ${object}) if (key === 'n') ${object}[key] = ${atom};`,
  code`${pick('same', '((v) => v)')}(${object})${pick('.n++', '.list?.pop()')};`,
  code`host.${pick('change', 'keep')}(${fc.oneof(array, object, pick('f', 'items'))});`,
  pick('f();', 'box.grow();', 'host.runKept();', 'host.mayThrow();'),
);

/** Stands for a statement that makes a tensor whose size is checked. */
const probe = code`tf.zeros([${reading}]);`;

const loopHead = pick(
  'for (let i = 0; i < 3; i++)',
  'for (let i = 0; i < 40; i++)',
  'for (let i = 0; i < p; i++)',
  'for (let i = 1; i <= list.length; i += 2)',
  'for (let i = q; i > 0; i--)',
  'for (const i of list)',
  'for (const i of xs.slice(0, 4))',
  'for (const r of items.slice(0, 3))',
  'for (let i = 0; i < xs.length && i < 5; i++)',
  'for (let i = 0; a < 3 && i < 5; i++)',
);

function block(depth: number, exits: readonly string[]): Code {
  const exit = code`if (${condition}) ${pick(...exits)};`;
  const flat = [{ weight: 6, arbitrary: change }, probe, exit];
  const statement =
    depth === 0 ? fc.oneof(...flat) : fc.oneof(...flat, { weight: 5, arbitrary: nested(depth - 1, exits) });
  return fc.array(statement, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n'));
}

function nested(depth: number, exits: readonly string[]): Code {
  const inner = block(depth, exits);
  const loop = block(depth, [...exits, 'break', 'continue']);
  const callback = block(depth, ['return 1', 'throw 0']);
  return fc.oneof(
    code`if (${condition}) {\n${inner}\n}`,
    code`if (${condition}) {\n${inner}\n} else {\n${inner}\n}`,
    { weight: 3, arbitrary: code`${loopHead} {\n${loop}\n}` },
    code`{ let i = 0; do {\n${loop}\n} while (++i < p); }`,
    code`switch (${atom}) {\ncase 1:\n${inner}\ncase 2:\n${inner}\nbreak;\ndefault:\n${inner}\n}`,
    code`try {\n${inner}\nhost.mayThrow();\n${change}\n} catch {\n${inner}\n}`,
    code`try {\n${inner}\n} finally {\n${change}\n}`,
    code`${pick('list', 'xs.slice(0, 4)', '[1, 2]')}.${pick('forEach', 'map', 'some', 'every', 'find')}((i) => {\n${callback}\n});`,
    code`${pick('tf.tidy', 'host.call', 'host.keep', 'twice')}(() => {\n${callback}\n});`,
    code`f = () => {\n${change}\nreturn ${atom};\n};`,
  );
}

export const HELPERS = `
class Box {
  constructor(n) { this.n = n; }
  get size() { return this.n + 1; }
  set size(size) { this.n = size - 1; }
  grow() { this.n += 2; }
}
function bump(target) { target.n += 1; }
function same(value) { return value; }
function twice(action) { action(); action(); }
`;

const START = `let a = 1, b = 2, xs = [1, 2], ys = [3], o = { n: 1, list: [2, 3] }, r = o, f = () => a;
const i = 0, box = new Box(2), items = [{ n: 3 }, o], map = new Map([['k', 1]]);`;

const END = [
  'a',
  'b',
  'xs.length',
  'xs[0]',
  'xs[1]',
  'ys.length',
  'ys[0]',
  'o.n',
  'r.n',
  'box.n',
  'o.list.length',
  'items[0].n',
  'items.length',
  "map.get('k')",
  // These are constant where a size is known in terms of a parameter, or of another size.
  ...['a - p', 'a - b', 'o.n - q', 'xs.length - p', 'xs.length - list.length', 'xs.length - ys.length'].map(
    (difference) => `9 + ${difference}`,
  ),
]
  .map((size) => `tf.zeros([${size}]);`)
  .join('\n');

const body = block(2, ['return', 'throw 0']);

const inline = code`${body}\n${body}`.map((lines) => `${START}\n${lines}\n${END}`);

/** The sizes are read in a function that is analysed alone, so it has only the text of the other to go by. */
const shared = body.map(
  (lines) =>
    `${START}\nfunction change() {\n${lines}\n}\nfunction read() {\n${END}\n}\nhost.call(change);\nhost.call(read);`,
);

const STATE_NAME = /(?<![.\w]|const )(a|b|xs|ys|o|r|f|box|items|map)\b|(?<=\.\.\.)(xs|ys|o|r|box|items)\b/g;
const onThis = (lines: string) => lines.replace(STATE_NAME, 'this.$&');
const START_OF_FIELDS = onThis(START.replace(/^let |const i = 0, /gm, ''));

/** The same with the state in fields. */
const fields = body.map((lines) => {
  const members = `constructor() { ${START_OF_FIELDS} }\nchange(i = 0) {\n${onThis(lines)}\n}\nread() {\n${onThis(END)}\n}`;
  return `class State { ${members} }\nconst state = new State();\nhost.call(() => state.change());\nstate.read();`;
});

const filler = fc.oneof(change, change, code`${loopHead} {\n${block(0, ['break', 'continue'])}\n}`);

/** The statements right after the declarations fill their values in, and a function analysed alone reads them. */
const declared = code`${filler}\nconst seen = ${reading};\n${filler}\n${filler}`.map(
  (lines) => `${START}\n${lines}\nfunction read() {\n${END}\ntf.zeros([seen]);\n}\nhost.call(read);`,
);

/** The same in a constructor. */
const constructed = code`${filler}\n${filler}\n${filler}`.map((lines) => {
  const members = `constructor(i = 0) { ${START_OF_FIELDS}\n${onThis(lines)}\n}\nread() {\n${onThis(END)}\n}`;
  return `class State { ${members} }\nconst state = new State();\nhost.call(() => state.read());`;
});

export const functionBody = fc.oneof(inline, inline, shared, fields, declared, constructed);
