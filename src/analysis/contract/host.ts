import type TS from 'typescript';
import type { Library, Op, Ops, StoreNames, Table } from './library.js';
import type { Page } from './page.js';
import type { Triggers } from './ownership.js';

/**
 * Something that surrounds tensor code: the DOM, Node, a framework. Its entries are ordinary models. One that gives
 * up counts as a call of unknown code, so whatever it was given escapes.
 */
export interface Host {
  readonly title: string;
  /** By specifier. `node:` is left out. */
  readonly modules?: Readonly<Record<string, Table | Op>>;
  /** Names that no file declares, also as members of the global object, and `import.meta`. */
  readonly globals?: Table;
  /**
   * Methods whose names are unmistakable, for a receiver that nothing is known of. It is their first argument.
   * They also serve for a function of that name that is not followed, with an unknown receiver.
   */
  readonly methods?: Ops;
  /**
   * Gives the module that a specifier names, if it is no library's and not the project's code: `./net.onnx?url`,
   * `./labels.json`. The specifier is its argument and `call.node`. The first host that does not give up decides.
   */
  readonly imports?: Op;
  readonly throws?: Partial<ThrowNames>;
  readonly triggers?: Triggers;
  /** Methods that run none of the program's code before they return, though they may keep what they are given. */
  readonly inertMethods?: readonly string[];
  /** Functions that replace a module for the file that calls them: `vi.mock`. */
  readonly mocks?: readonly string[];
  readonly template?: Template;
  /** On such a page, a variable's name with this before it reads and sets the store that the variable holds. */
  readonly storeShorthand?: { readonly page: Page['kind']; readonly prefix: string; readonly names: StoreNames };
  /** Names that need no import in a project that depends on one of these packages. */
  readonly autoImports?: { readonly packages: readonly string[]; readonly names: Table };
  /** The decorators of classes whose constructors get an instance of each parameter's class. */
  readonly injectors?: readonly string[];
  /** Packages that run a generator as an async function: each promise that it yields is awaited. */
  readonly coroutineRunners?: readonly string[];
  /** The expressions of a file that the host gives a value, each with an op that runs if nothing else is known of it. */
  readonly references?: (
    ts: typeof TS,
    file: TS.SourceFile,
    pages: readonly Page[],
  ) => readonly (readonly [TS.Node, Op])[];
  readonly component?: ComponentOptions;
  /** For components that are written as classes. */
  readonly classes?: {
    /** The field that holds an element's attributes. */
    readonly props: string;
    /** Each method that sooner or later merges its argument into a field, with that field. */
    readonly updaters: Readonly<Record<string, string>>;
  };
}

/** What a framework's markup can do to its component's script. */
export interface Template {
  readonly page: Page['kind'];
  /** It names the script's top-level variables. Otherwise it has only the members of a class, and theirs. */
  readonly seesTopLevel?: true;
  /** Those variables are state: what is derived from them is computed again when they change. */
  readonly isReactive?: true;
  /** A parent sets the variables that the script exports. */
  readonly setsExports?: true;
  /** The member of a box that it reads and writes in place of the box. */
  readonly unwraps?: string;
}

/** The names in a component that is written as an object of options. */
export interface ComponentOptions {
  /** It is the default export of such a page, or the argument of one of `makers`. */
  readonly page: Page['kind'];
  readonly makers: readonly string[];
  /** The options that give its fields, its methods and its getters. */
  readonly data: string;
  readonly methods: string;
  readonly getters: string;
  /** The option whose function returns more members. */
  readonly setup: string;
  /** The options that bring in other code with the same `this`. */
  readonly inherits: readonly string[];
  /** The objects whose members every component has. */
  readonly plugins: readonly string[];
}

/** The names by which code shows what it means to do about a throw. */
export interface ThrowNames {
  /** Only tests import these. `node:` is left out. */
  readonly testModules: readonly string[];
  /** The paths of test files. */
  readonly testFiles: readonly RegExp[];
  /** Functions whose callbacks are tests. */
  readonly testCases: readonly string[];
  /** Functions and matchers that pass only if what they are given throws or rejects. */
  readonly expectations: readonly RegExp[];
  /** Links of a matcher's chain that turn it around. */
  readonly negations: readonly string[];
  /** Functions that fail a test by being reached. */
  readonly failures: readonly string[];
  /** Words, in lower case, in the names of what logs or shows an error, or ends the work that it interrupted. */
  readonly displays: readonly string[];
}

/** What `call.library` is for a host's model. */
export const HOST: Library = {
  id: 'host' as Library['id'],
  title: 'The host',
  modules: {},
  tensor: { methods: {}, properties: {} },
  tensorType: () => undefined,
  spelling: {},
};
