import type { Library, Op, Ops, Table } from './library.js';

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
