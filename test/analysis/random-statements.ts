import fc from 'fast-check';

/**
 * Random statements that keep sizes in variables, arrays, objects and instances, and change them through
 * control flow, aliases and closures. `p`, `q` (numbers), `list` and `host` are parameters, so the analysis knows
 * nothing of them; `host` stands for code that it cannot read. Every loop ends.
 */

type Code = fc.Arbitrary<string>;

export const pick = fc.constantFrom<string[]>;

/** A template whose holes are generated. */
export function code(parts: TemplateStringsArray, ...holes: Code[]): Code {
  return fc.tuple(...holes).map((values) => String.raw({ raw: parts }, ...values));
}

/** The size of the last layer of the model that a program keeps. */
export const WIDTH = 'net.predict(tf.ones([1, 2])).shape[1]';

const digit = pick('0', '1', '2', '3');
const variable = pick('a', 'b');
const array = pick('xs', 'xs', 'xs', 'ys', 'ys', 'o.list', 'o.list', 'grid[0]', 'grid[1]');
const object = pick('o', 'o', 'r', 'box', 'items[0]', 'items[1]');
const place = fc.oneof(variable, code`${object}.n`, code`${array}[${pick('0', '1')}]`);
export const reading = fc.oneof(
  place,
  code`${array}.length`,
  pick('xs[p]', 'box.size', 'f()', 'items.length', "map.get('k')"),
  pick(
    'grid.length',
    'grid.flat().length',
    'grid.at(-1).length',
    'Object.keys(o).length',
    'map.size',
    'box.area()',
    'counter.read()',
    WIDTH,
  ),
);
const atom = fc.oneof(digit, reading, reading, pick('p', 'q', 'i', 'list.length'));

const number = fc.oneof(
  { weight: 8, arbitrary: atom },
  { weight: 2, arbitrary: code`(${atom} ${pick('+', '+', '-', '||', '&&', '??')} ${atom})` },
  code`(${atom} ${pick('<', '===')} ${atom} ? ${atom} : ${atom})`,
  code`Math.${pick('min', 'max')}(${atom}, ${atom})`,
  code`${variable}++`,
  fc.oneof(
    code`${array}.indexOf(${atom})`,
    code`${array}.${pick('pop()', 'shift()', 'at(-1)', 'reduce((u, v) => u + v, 0)', 'join("").length')}`,
    code`Math.${pick('floor', 'ceil', 'round', 'trunc', 'abs')}(${atom} / 2)`,
    code`(${atom} ${pick('*', '%', '>>', '|', '**')} ${digit})`,
    code`${pick('total', 'countArguments', 'Math.max')}(${atom}, ...${array})`,
    code`${pick('orTwo', 'depth')}(${pick('', 'undefined', '3', 'p')})`,
    code`counter.next()`,
  ),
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
  fc.oneof(
    code`${array}.${pick('sort()', 'reverse()', 'fill(1)', 'splice(1)', 'slice(0, 3).flatMap((i) => [i, i])', 'flat()')}`,
    code`${pick('Array.from', 'structuredClone', 'same', 'appended')}(${array})`,
    code`[...${pick('new Set(xs)', 'xs.keys()', 'upTo(2)', 'upTo(p)', 'map.values()')}]`,
    code`${array}.slice(0, 3).reduce((all, i) => ${pick('all.concat(i)', '(all.push(i), all)', '[i, ...all]')}, ${pick('[]', 'ys')})`,
    pick(
      '[]',
      'grid[p % 2]',
      'grid.flat().slice(0, 4)',
      'grid.pop()',
      '(o.list ?? xs)',
      '(o.list ||= [])',
      'Object.values({ one: a, two: b })',
    ),
  ),
);
const objectValue = fc.oneof(
  object,
  code`{ n: ${atom}, list: ${array} }`,
  code`{ ...${object} }`,
  code`new ${pick('Box', 'BigBox')}(${atom})`,
  code`(q ? ${object} : ${object})`,
  pick(
    'items[p]',
    'items.at(-1)',
    'items.pop()',
    'box.self()',
    'Object.create(o)',
    'Object.assign({}, o)',
    'items.find((item) => item.n > 1)',
    'host.same(o)',
  ),
);

export const change = fc.oneof(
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
  code`${pick('grid.push', 'grid.unshift', 'grid.fill', 'appended', 'box.drain')}(${arrayValue});`,
  code`${pick('grid', 'grid.slice()', '[xs, ys]', 'Object.values({ one: xs, two: ys })')}.forEach((row) => row.${pick('push(1)', 'pop()')});`,
  code`grid = ${pick('new Array(2).fill(xs)', 'Array.from({ length: 2 }, () => [1])', 'Array(40).fill(0).map(() => [1, 2])', '[xs, ys]', 'grid.map((row) => row.slice(1))')};`,
  fc.oneof(
    code`${array}.${pick('push(', 'unshift(', 'splice(1, 0, ')}...${array}.slice(0, 3));`,
    code`${pick('Array.prototype', '[]')}.push.${pick('apply', 'call')}(${array}, [1, 2]);`,
    code`${array}${pick('[xs.length] = 1', '.length -= 1', '.length = 3', '.copyWithin(0, 1)', "['push'](1)")};`,
    code`(${objectValue})?.list?.${pick('pop()', 'push(1)')};`,
  ),
  fc.oneof(
    code`delete ${object}.${pick('n', 'list')};`,
    code`${object}[${pick("p ? 'n' : 'm'", "'n'", '`n`')}] = ${number};`,
    code`${pick('Reflect.set', 'setField')}(${object}, 'n', ${number});`,
    code`${pick('bump.call(null, ', 'bump.bind(null)(', 'box.grow.call(', 'bumpAll(o, ', 'bumpNested({ target: r }, ')}${object});`,
    code`for (const [, item] of ${pick('items.entries()', 'Object.entries({ one: o, two: r })', 'new Map([[1, o]])')}) item.n++;`,
    pick("map.delete('k');", 'map.clear();', 'counter.next();', 'host.keep(counter.next);', 'box = new BigBox(1);'),
  ),
  fc.oneof(
    code`net = ${pick('makeNet(2)', 'makeNet(3)', 'makeNet(p + 1)', 'tf.sequential()', 'host.same(net)', 'deepened(net)', 'null')};`,
    code`${pick('net', 'same(net)', '[net][0]')}.add(tf.layers.dense({ units: ${pick('2', '3', '4')}, inputShape: [2] }));`,
    pick('net ??= makeNet(3);', 'deepened(net);', 'host.change(net);', 'host.keep(net);'),
  ),
  pick('f();', 'box.grow();', 'host.runKept();', 'host.mayThrow();'),
);

/** Stands for a statement that makes a tensor whose size is checked. */
const probe = code`tf.zeros([${reading}]);`;

export const loopHead = pick(
  'for (let i = 0; i < 3; i++)',
  'for (let i = 0; i < 40; i++)',
  'for (let i = 0; i < p; i++)',
  'for (let i = 1; i <= list.length; i += 2)',
  'for (let i = q; i > 0; i--)',
  'for (const i of list)',
  'for (const i of xs.slice(0, 4))',
  'for (const r of items.slice(0, 3))',
  'for (const xs of grid.slice(0, 3))',
  'for (const [i, n] of xs.slice(0, 3).entries())',
  'for (const i of upTo(q))',
  'for (let i = 0; i < xs.length && i < 5; i++)',
  'for (let i = 0; a < 3 && i < 5; i++)',
);

export function block(depth: number, exits: readonly string[]): Code {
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
    code`{ let i = 0; while (i++ < 5 && (${condition})) {\n${loop}\n} }`,
    code`(() => { outer: for (let j = 0; j < 2; j++) ${loopHead} {\n${block(depth, ['continue outer', 'break outer', 'return'])}\n} })();`,
    code`switch (${atom}) {\ncase 1:\n${inner}\ncase 2:\n${inner}\nbreak;\ndefault:\n${inner}\n}`,
    code`try {\n${inner}\nhost.mayThrow();\n${change}\n} catch {\n${inner}\n}`,
    code`try {\n${inner}\n} finally {\n${change}\n}`,
    code`${pick('list', 'xs.slice(0, 4)', '[1, 2]')}.${pick('forEach', 'map', 'some', 'every', 'find')}((i) => {\n${callback}\n});`,
    code`${pick('tf.tidy', 'host.call', 'host.keep', 'twice')}(() => {\n${callback}\n});`,
    code`${loopHead} { let k = 1; const own = [1]; host.keep(() => own.push(k++)); ${pick('host.runKept();', 'if (i) host.runKept();')} a = k; b = own.length; }`,
    code`f = () => {\n${change}\nreturn ${atom};\n};`,
  );
}

export const HELPERS = `
class Box {
  constructor(n) { this.n = n; }
  get size() { return this.n + 1; }
  set size(size) { this.n = size - 1; }
  grow() { this.n += 2; }
  area() { return this.n * this.height(); }
  height() { return 1; }
  self() { return this; }
  drain(list) { while (list.length > 1) this.n += list.pop(); }
}
class BigBox extends Box {
  constructor(n) { super(n + 1); }
  grow() { super.grow(); this.n++; }
  height() { return 2; }
}
function makeNet(units) { return tf.sequential({ layers: [tf.layers.dense({ units, inputShape: [2] })] }); }
function deepened(model) { model.add(tf.layers.dense({ units: 5 })); return model; }
function makeCounter() { let count = 1; return { next: () => ++count, read() { return count; } }; }
function* upTo(end) { for (let i = 0; i < end; i++) yield i; }
function appended(list, item = 1) { list.push(item); return list; }
function total(first, ...others) { return others.reduce((sum, one) => sum + one, first); }
function countArguments() { return arguments.length; }
function orTwo(size = 2) { return size; }
function depth(n) { return n > 0 ? depth(n - 1) + 1 : 0; }
function setField(target, name, value) { target[name] = value; }
function bumpAll(...targets) { targets.forEach(bump); }
function bumpNested({ target }, other) { target.n += other.n; }
function bump(target) { target.n += 1; }
function same(value) { return value; }
function twice(action) { action(); action(); }
`;
