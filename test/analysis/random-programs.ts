import fc from 'fast-check';
import { block, change, code, loopHead, pick, reading, WIDTH } from './random-statements.js';

/** Programs that run random statements on state which is kept in each of the ways that programs keep it. */

const START = `let a = 1, b = 2, xs = [1, 2], ys = [3], o = { n: 1, list: [2, 3] }, r = o, f = () => a, box = new Box(2), grid = [[1, 2], [3]], net = makeNet(2);
const i = 0, counter = makeCounter(), items = [{ n: 3 }, o], map = new Map([['k', 1]]);`;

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
  'grid.length',
  'grid[0].length',
  'grid[1][0]',
  'box.area()',
  'counter.read()',
  "map.get('k')",
  // These are constant where a size is known in terms of a parameter, or of another size.
  ...['a - p', 'a - b', 'o.n - q', 'xs.length - p', 'xs.length - list.length', 'xs.length - ys.length'].map(
    (difference) => `9 + ${difference}`,
  ),
  WIDTH,
]
  .map((size) => `tf.zeros([${size}]);`)
  .join('\n');

const ASSIGNMENTS = START.replace(/^let |const i = 0, /gm, '');

const STATE_NAME =
  /(?<![.\w]|const )(a|b|xs|ys|o|r|f|box|items|map|grid|counter|net)\b|(?<=\.\.\.)(xs|ys|o|r|box|items|map|grid)\b/g;
const on = (owner: string, lines: string) => lines.replace(STATE_NAME, `${owner}.$&`);
const method = (name: string, lines: string) => `${name}(i = 0) {\n${on('this', lines)}\n}`;

const body = block(2, ['return', 'throw 0']);
const changes = code`${change}\n${change}\n${change}`;
const filler = fc.oneof(change, change, code`${loopHead} {\n${block(0, ['break', 'continue'])}\n}`);
const fillers = code`${filler}\n${filler}\n${filler}`;

const inline = code`${body}\n${body}`.map((lines) => `${START}\n${lines}\n${END}`);

/** A callback is handed out, and runs only after other changes. */
const deferred = code`host.keep(() => {\n${changes}\n});\nhost.mayThrow();\n${changes}\nhost.runKept();`.map(
  (lines) => `${START}\n${lines}\n${END}`,
);

// From here on, the sizes are read in a function that is analysed alone, so it has only the text of the rest to go by.

const shared = body.map(
  (lines) =>
    `${START}\nfunction change() {\n${lines}\n}\nfunction read() {\n${END}\n}\nhost.call(change);\nhost.call(read);`,
);

/** The statements right after the declarations fill their values in. */
const declared = code`${filler}\nconst seen = ${reading};\n${filler}\n${filler}`.map(
  (lines) => `${START}\n${lines}\nfunction read() {\n${END}\ntf.zeros([seen]);\n}\nhost.call(read);`,
);

const WAYS_TO_CALL = [
  'change()',
  'host.call(change)',
  'host.call(() => change())',
  'host.keep(change), host.runKept()',
];

/** The reader sets the variables around it up. */
const assigned = fc.tuple(body, pick(...WAYS_TO_CALL)).map(([lines, call]) => {
  const names = 'let i = 0, a, b, xs, ys, o, r, f, box, grid, net, counter, items, map;';
  return `${names}\nfunction change() {\n${lines}\n}\nfunction read() {\n${ASSIGNMENTS}\n${call};\n${END}\n}\nhost.call(read);`;
});

const SET_UP = method('constructor', ASSIGNMENTS);
const READ = method('read', END);
const CHANGE_AND_READ = 'host.call(() => state.change());\nhost.same(state).read();';

const inClass = fc.oneof(
  // A constructor that is called from afar is followed less closely.
  fc.tuple(fillers, pick('make()', 'p < 9 && make()')).map(([lines, made]) => {
    const builder = method('constructor', `${ASSIGNMENTS}\n${lines}`);
    return `class State { ${builder} }\nconst make = () => new State(), state = ${made};\nfunction read() {\n${on('state', END)}\n}\nhost.call(read);`;
  }),
  body.map(
    (lines) =>
      `class State { ${SET_UP}\n${method('change', lines)}\n${READ} }\nconst state = new State();\n${CHANGE_AND_READ}`,
  ),
  fillers.map(
    (lines) => `class State { ${method('constructor', `${ASSIGNMENTS}\n${lines}`)}\n${READ} }\nnew State().read();`,
  ),
  fc.tuple(body, pick('this.change()', 'host.call(() => this.change())', 'host.runKept()')).map(([lines, call]) => {
    const members = `${method('change', lines)}\n${method('read', `${ASSIGNMENTS}\n${call};\n${END}`)}`;
    return `class State { ${members} }\nconst state = host.same(new State());\nhost.keep(() => state.change());\nstate.read();`;
  }),
  fillers.map(
    (lines) =>
      `class State { ${SET_UP}\n${READ} }\nfunction change(state, i = 0) {\n${on('state', lines)}\n}\nconst state = new State();\nchange(state);\nstate.read();`,
  ),
);

const inSubclass = fc.tuple(fillers, fc.boolean(), fc.boolean()).map(([lines, isConstructed, readsInBase]) => {
  const changer = isConstructed ? method('constructor', `super();\n${lines}`) : method('change', lines);
  const base = `class Base { ${SET_UP}\nchange() {}\n${readsInBase ? READ : ''} }`;
  const heir = `class State extends Base { ${changer}\n${readsInBase ? '' : READ} }`;
  return `${base}\n${heir}\nconst state = new State();\n${CHANGE_AND_READ}`;
});

const FIELDS = `a = 1; b = 2; xs = [1, 2]; ys = [3]; o = { n: 1, list: [2, 3] }; r = { n: 1 }; f = () => 1; box = new Box(2); grid = [[1, 2], [3]]; net = makeNet(2); counter = makeCounter(); items = [{ n: 3 }, { n: 1 }]; map = new Map([['k', 1]])`;

/** One object holds it all, or one class's static fields do. */
const inSingleton = fc.tuple(fillers, pick('this', 'state'), fc.boolean()).map(([lines, owner, isClass]) => {
  const members = [...FIELDS.split('; '), `change(i = 0) {\n${on(owner, lines)}\n}`];
  const holder = isClass
    ? `class state { ${members.map((member) => `static ${member};`).join(' ')} }`
    : `const state = { ${members.map((member) => member.replace(/^(\w+) = /, '$1: ')).join(', ')} };`;
  return `${holder}\nfunction read() {\n${on('state', END)}\n}\nhost.call(() => state.change());\nhost.call(read);`;
});

const pause = pick('await 0;', 'await 0; await 0;', 'await host.later();', 'if (p) await 0;', '');
const steps = code`${change}\n${pause}\n${filler}\n${pause}\n${change}`;

/** Two async functions take turns. One sets the state up and reads it. */
const concurrent = fc
  .tuple(
    steps,
    code`${change}\n${pause}`,
    pick(
      'change().catch(host.ignore);',
      'await change();',
      'host.call(() => change().catch(host.ignore));',
      'host.later().then(change).catch(host.ignore);',
      'await Promise.all([change(), change()]);',
      'await Promise.all(list.map(async (i) => { await change(i); }));',
      'const done = change(); done.catch(host.ignore); if (q) await done;',
    ),
    fc.boolean(),
  )
  .map(([lines, between, start, isShared]) => {
    const changer = `async function change(i = 0) {\n${lines}\n}`;
    const reader = (setUp: string) => `async function read() {\n${setUp}\n${start}\n${between}\n${END}\n}`;
    const functions = isShared ? `${START}\n${changer}\n${reader('')}` : reader(`${START}\n${changer}`);
    return `${functions}\nread().catch(host.ignore);`;
  });

const functionBody = fc.oneof(
  { weight: 2, arbitrary: concurrent },
  { weight: 2, arbitrary: inline },
  { weight: 3, arbitrary: inClass },
  deferred,
  shared,
  declared,
  assigned,
  inSubclass,
  inSingleton,
);

const LITERAL = `{ ${FIELDS.replaceAll('; ', ', ').replace(/(^|, )(\w+) = /g, '$1$2: ')} }`;
const NAMES = 'a, b, xs, ys, o, r, f, box, grid, net, counter, items, map';
const reader = (lines: string) => `export function read() {\n${lines}\n}`;
const changer = (lines: string) => `export function change(i = 0) {\n${lines}\n}`;
const CALLS = pick(
  'host.call(change); host.call(read);',
  'change(); read();',
  'host.keep(change); host.runKept(); read();',
);

/** One file holds the state, and the other changes it or reads it. */
const inTwoFiles = fc.oneof(
  fc.tuple(fillers, CALLS).map(([lines, calls]) => ({
    other: `export const state = ${LITERAL};\n${reader(on('state', END))}`,
    main: `import { state, read } from './other.js';\n${changer(on('state', lines))}\n${calls}`,
  })),
  fc.tuple(fillers, CALLS).map(([lines, calls]) => ({
    other: `${START}\nexport { ${NAMES} };\n${changer(lines)}`,
    main: `import { ${NAMES}, change } from './other.js';\n${reader(END)}\n${calls}`,
  })),
  fc.tuple(fillers, CALLS, pick('exports.state', 'module.exports.state')).map(([lines, calls, target]) => ({
    other: `const state = ${LITERAL};\n${target} = state;\nexports.read = () => {\n${on('state', END)}\n};`,
    main: `const other = require('./other.js'), { read } = other;\n${changer(on('other.state', lines))}\n${calls}`,
  })),
);

/** The other file's class has a method that does nothing, until this one overrides it. */
const overridden = fc
  .tuple(
    fillers,
    pick(
      'class State extends Base { # }',
      'const State = ((Inner) => class extends Inner { # })(Base);',
      'const State = Base; Object.assign(Base.prototype, { # });',
      'const State = Base; Base.prototype.change = function #;',
    ),
    pick('constructor', 'read'),
  )
  .map(([lines, override, caller]) => {
    const call = (name: string) => (name === caller ? 'this.change();' : '');
    const members = `${method('constructor', ASSIGNMENTS + call('constructor'))}\n${method('read', call('read') + END)}`;
    return {
      other: `export class Base { change() {}\n${members} }`,
      main: `import { Base } from './other.js';\n${override.replace('#', () => method('change', lines))}\nhost.same(new State()).read();`,
    };
  });

/** `main` runs first. It may import `other`. */
export const program = fc.oneof(
  {
    weight: 8,
    arbitrary: functionBody.map((lines) => ({ main: `export function run(p, q, list, host) {\n${lines}\n}` })),
  },
  { weight: 2, arbitrary: functionBody.map((lines) => ({ main: lines })) },
  { weight: 3, arbitrary: inTwoFiles },
  { weight: 2, arbitrary: overridden },
);
