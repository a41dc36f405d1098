import type { Host } from '../contract/host.js';
import { Op, ownMember, type Table } from '../contract/library.js';
import { memoised } from '../memo.js';

/** All the hosts' tables as one. */
export interface HostTables {
  readonly modules: Table;
  readonly globals: Table;
  readonly methods: Table;
  readonly imports: readonly Op[];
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

export const hostTablesOf = memoised((hosts: readonly Host[]): HostTables => ({
  modules: merge(hosts.map(({ modules }) => modules)),
  globals: merge(hosts.map(({ globals }) => globals)),
  methods: merge(hosts.map(({ methods }) => methods)),
  imports: hosts.flatMap(({ imports }) => imports ?? []),
}));

export function hostModule({ modules }: HostTables, specifier: string): Table | Op | undefined {
  return ownMember(modules, specifier.replace(/^node:/, '')) as Table | Op | undefined;
}

export function hostMethod({ methods }: HostTables, name: string): Op | undefined {
  return ownMember(methods, name) as Op | undefined;
}
