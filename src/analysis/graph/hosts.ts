import type TS from 'typescript';
import type { ComponentOptions, Host, ThrowNames, Template } from '../contract/host.js';
import { Op, ownMember, type Table } from '../contract/library.js';
import { memoised } from '../memo.js';
import type { Triggers } from '../contract/ownership.js';
import type { Project } from './project.js';

/** All the hosts' tables as one. */
export interface HostTables {
  readonly modules: Table;
  readonly globals: Table;
  readonly methods: Table;
  readonly imports: readonly Op[];
  readonly throws: ThrowNames;
  readonly triggers: Triggers;
  readonly components: readonly ComponentOptions[];
  readonly updaters: ReadonlyMap<string, string>;
  readonly propsFields: readonly string[];
  readonly inertMethods: ReadonlySet<string>;
  readonly templates: ReadonlyMap<string, Template>;
  readonly storeShorthands: readonly NonNullable<Host['storeShorthand']>[];
  readonly autoImports: readonly NonNullable<Host['autoImports']>[];
  readonly injectors: readonly string[];
  readonly coroutineRunners: readonly string[];
  readonly references: readonly NonNullable<Host['references']>[];
  readonly mocks: readonly string[];
  readonly plugins: readonly string[];
}

function isNamespace(entry: Table[string]): entry is Table {
  return typeof entry === 'object' && !(entry instanceof Op);
}

/** Two hosts may each model a part of one namespace, such as `process`. */
function merge(tables: readonly (Table | undefined)[]): Table {
  const merged: Record<string, Table[string]> = {};
  for (const [name, entry] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    const earlier = ownMember(merged, name);
    merged[name] = isNamespace(earlier) && isNamespace(entry) ? merge([earlier, entry]) : entry;
  }
  return merged;
}

function throwNamesOf(hosts: readonly Host[]): ThrowNames {
  const all = <Item>(pick: (names: Partial<ThrowNames>) => readonly Item[] | undefined): Item[] =>
    hosts.flatMap(({ throws = {} }) => pick(throws) ?? []);
  return {
    testModules: all((names) => names.testModules),
    testFiles: all((names) => names.testFiles),
    testCases: all((names) => names.testCases),
    expectations: all((names) => names.expectations),
    negations: all((names) => names.negations),
    failures: all((names) => names.failures),
    displays: all((names) => names.displays),
  };
}

export const hostTablesOf = memoised((hosts: readonly Host[]): HostTables => ({
  modules: merge(hosts.map(({ modules }) => modules)),
  globals: merge(hosts.map(({ globals }) => globals)),
  methods: merge(hosts.map(({ methods }) => methods)),
  imports: hosts.flatMap(({ imports }) => imports ?? []),
  throws: throwNamesOf(hosts),
  triggers: {
    calls: Object.fromEntries(hosts.flatMap(({ triggers }) => Object.entries(triggers?.calls ?? {}))),
    members: Object.fromEntries(hosts.flatMap(({ triggers }) => Object.entries(triggers?.members ?? {}))),
    singleEvents: hosts.flatMap(({ triggers }) => triggers?.singleEvents ?? []),
  },
  components: hosts.flatMap(({ component }) => component ?? []),
  updaters: new Map(hosts.flatMap(({ classes }) => Object.entries(classes?.updaters ?? {}))),
  propsFields: hosts.flatMap(({ classes }) => classes?.props ?? []),
  inertMethods: new Set(hosts.flatMap(({ inertMethods }) => inertMethods ?? [])),
  templates: new Map(hosts.flatMap(({ template }) => (template ? [[template.page, template] as const] : []))),
  storeShorthands: hosts.flatMap(({ storeShorthand }) => storeShorthand ?? []),
  autoImports: hosts.flatMap(({ autoImports }) => autoImports ?? []),
  injectors: hosts.flatMap(({ injectors }) => injectors ?? []),
  coroutineRunners: hosts.flatMap(({ coroutineRunners }) => coroutineRunners ?? []),
  references: hosts.flatMap(({ references }) => references ?? []),
  mocks: hosts.flatMap(({ mocks }) => mocks ?? []),
  plugins: hosts.flatMap(({ component }) => component?.plugins ?? []),
}));

export function hostModule({ modules }: HostTables, specifier: string): Table | Op | undefined {
  return ownMember(modules, specifier.replace(/^node:/, '')) as Table | Op | undefined;
}

export function hostMethod({ methods }: HostTables, name: string): Op | undefined {
  return ownMember(methods, name) as Op | undefined;
}

/** The table that has an undeclared name of a file, if any host's has. */
export function globalsWith({ hosts, manifests }: Project, name: string, file: TS.SourceFile): Table {
  const isInstalled = (one: string): boolean => manifests.above(file.fileName)[0]?.dependencies.has(one) === true;
  const imported = hosts.autoImports.find(
    ({ names, packages }) => Object.hasOwn(names, name) && packages.some(isInstalled),
  );
  return imported?.names ?? hosts.globals;
}
