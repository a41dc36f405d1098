import { type Library, Op } from '../contract/library.js';
import { append, memoised } from '../memo.js';

/** The libraries' names, arranged for the passes that read code without running it. */
export interface Vocabulary {
  /** The libraries whose tensors compute with a method of this name. */
  readonly methods: ReadonlyMap<string, readonly Library[]>;
  /** The libraries in which using a member of this name is a mistake. */
  readonly lacking: ReadonlyMap<string, readonly Library[]>;
  /** The methods of their tensors, and those that run a model. */
  readonly allMethods: ReadonlySet<string>;
  /** The libraries whose models are run by a method of this name. */
  readonly modelCalls: ReadonlyMap<string, readonly Library[]>;
  readonly modelMakers: ReadonlySet<string>;
  /** The functions that run a callback at once, and free the tensors that it makes. */
  readonly scopes: ReadonlySet<string>;
  /** The parts of their namespaces that make no tensor. */
  readonly housekeeping: RegExp;
  readonly withTypedRanks: readonly Library[];
  /** What people call each library's namespace. Such a name only prompts a look at the type. */
  readonly namespaces: ReadonlyMap<string, Library>;
  /** Finds a member of such a name in a file's text. */
  readonly namespaceUse: RegExp;
}

export const vocabularyOf = memoised((libraries: readonly Library[]): Vocabulary => {
  const methods = new Map<string, Library[]>();
  const modelCalls = new Map<string, Library[]>();
  const lacking = new Map<string, Library[]>();
  const namespaces = new Map<string, Library>();
  for (const library of libraries) {
    for (const [name, op] of Object.entries(library.tensor.methods)) {
      if (op?.options.role !== 'inert') append(methods, name, library);
    }
    for (const [name, op] of Object.entries(library.tensor.properties)) {
      if (op?.options.role === 'absent') append(lacking, name, library);
    }
    for (const name of library.modelCalls ?? []) append(modelCalls, name, library);
    for (const name of library.namespaces ?? [])
      for (const prefix of ['', '_', '$']) namespaces.set(prefix + name, library);
  }
  const exported = libraries.flatMap(({ modules }) => Object.values(modules).flatMap((table) => Object.entries(table)));
  return {
    methods,
    lacking,
    allMethods: new Set([...methods.keys(), ...modelCalls.keys()]),
    modelCalls,
    modelMakers: new Set(libraries.flatMap(({ modelMakers }) => modelMakers ?? [])),
    scopes: new Set(
      exported.filter(([, entry]) => entry instanceof Op && entry.options.role === 'scope').map(([name]) => name),
    ),
    housekeeping: new RegExp(`^(${libraries.flatMap((library) => library.housekeeping?.source ?? []).join('|')})$`),
    withTypedRanks: libraries.filter(({ typesGiveRank }) => typesGiveRank),
    namespaces,
    namespaceUse: new RegExp(
      String.raw`(?<![\w$])(${[...namespaces.keys()].join('|').replaceAll('$', '\\$')})\.\w`,
      'g',
    ),
  };
});

const COMMON_METHODS = new Set(
  [Array, Object.getPrototypeOf(Float32Array) as Float32ArrayConstructor, String, Map, Set, Object].flatMap(
    ({ prototype }) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype))
        .filter(([, { value }]) => typeof value === 'function')
        .map(([name]) => name),
  ),
);

/** Lists, strings and sets have some of a tensor's methods, and are far more common. */
export function isCommonMethod(name: string): boolean {
  return COMMON_METHODS.has(name);
}
