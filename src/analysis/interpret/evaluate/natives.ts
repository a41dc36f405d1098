import type TS from 'typescript';
import { HOST } from '../../contract/host.js';
import { globalsWith } from '../../graph/hosts.js';
import type { Project } from '../../graph/project.js';
import { memoised, remembered } from '../../memo.js';
import type { FileIndex } from '../../syntax/file-index.js';
import type { Machine } from '../machine.js';
import { RankChoices } from '../ops/ranks.js';
import { type OpSite, runModel } from '../ops/run-op.js';
import { type Library, Op, ownMember, type Table } from '../../contract/library.js';
import type { LibraryModule } from '../../graph/specifiers.js';
import { boolean, number, string, unknown } from '../../domain/values/make.js';
import type { NativeValue, Value } from '../../contract/value.js';

function nativeOf(library: Library, name: string, entry: Op | Table): NativeValue {
  return entry instanceof Op
    ? { kind: 'native', library, name, op: entry, members: entry.options.members }
    : { kind: 'native', library, name, members: entry };
}

export function libraryValue({ library, exports }: LibraryModule): NativeValue {
  return nativeOf(library, library.id, exports);
}

export function nativeMember(m: Machine, owner: NativeValue, name: string, node: TS.Node = m.frame.unit): Value {
  const entry = owner.members && ownMember(owner.members, name);
  if (entry instanceof Op && entry.options.isProperty)
    return tryHost(m, { op: entry, name, node }) ?? unknown(`it is not known what ${name} holds`);
  if (typeof entry === 'object') return nativeOf(owner.library, name, entry);
  if (typeof entry === 'string') return string(entry);
  if (entry !== undefined) return typeof entry === 'number' ? number(entry) : boolean(entry);
  // Interop between module systems puts a whole module under `default`.
  return name === 'default' ? owner : unknown(`${owner.library.title}'s ${name} is not modelled`);
}

export function hostGlobal(m: Machine, name: string, node?: TS.Node): Value | undefined {
  const globals = globalsWith(m.project, name, m.frame.index.file);
  return Object.hasOwn(globals, name) ? nativeMember(m, nativeOf(HOST, 'globalThis', globals), name, node) : undefined;
}

/** Runs a host's model. Undefined if it gives up. */
export function tryHost(m: Machine, site: Omit<OpSite, 'library'>): Value | undefined {
  return runModel(m, { ...site, library: HOST }, new RankChoices(m, [], false)).value;
}

const referencesOf = memoised((_project: Project) => new Map<FileIndex, ReadonlyMap<TS.Node, Op>>());

/** What a host gives an expression behind the program's back, as a framework does the ref of an element. */
export function hostedValue(m: Machine, node: TS.Node): Value | undefined {
  const { project, frame } = m;
  const find = (): Map<TS.Node, Op> => {
    const { file } = frame.index;
    return new Map(project.hosts.references.flatMap((list) => list(project.ts, file, project.pages.of(file))));
  };
  const op = remembered(referencesOf(project), frame.index, find).get(node);
  return op && tryHost(m, { op, name: 'the element', node });
}
