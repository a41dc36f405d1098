// A program that saves a model and then loads one may get what it saved, whatever the file holds now.
import type TS from 'typescript';
import { type Arg, type Call, type FileReference, hasPlaceholder, nodesNamed, PATH } from '../../../analysis/index.js';
import { modelType } from '../layers/model.js';
import { joinModels, type ModelState } from '../layers/state.js';

const MAX_PLACES = 200;

/** Some calls, and those that lead to them, found by the names of functions. Undefined if there are too many. */
function withCallers({ ts, sources }: Call, calls: readonly TS.Node[]): TS.Node[] | undefined {
  const places = new Set(calls);
  const names = new Set<string>();
  for (const place of places) {
    const name = nameOf(ts, ownerOf(ts, place));
    if (name === undefined || names.has(name)) continue;
    names.add(name);
    for (const use of nodesNamed(ts, sources, name)) {
      const isDeclared = (use.parent as TS.NamedDeclaration).name === use && !ts.isPropertyAccessExpression(use.parent);
      if (!isDeclared) places.add(use);
    }
    if (places.size > MAX_PLACES) return undefined;
  }
  return [...places];
}

function nameOf(ts: typeof TS, node: TS.Node): string | undefined {
  const name = ts.isFunctionLike(node) ? ts.getNameOfDeclaration(node) : undefined;
  return name && ts.isMemberName(name) ? name.text : undefined;
}

/** A callback counts as part of the function that it is written in. */
function ownerOf(ts: typeof TS, node: TS.Node): TS.Node {
  return ts.findAncestor(node, (one) => nameOf(ts, one) !== undefined) ?? node.getSourceFile();
}

interface Save {
  readonly node: TS.CallExpression;
  readonly receiver: TS.Expression;
  /** Where it saves to is known, at least in part. */
  readonly isNamed: boolean;
}

const STORAGE = /^(indexeddb|localstorage):/;

/** The ends of two texts that are known agree. */
function mayBeEqual(a: string, b: string): boolean {
  const [left, right] = [a, b].map((text) => text.split(PATH.unknown)) as [string[], string[]];
  if (left.length + right.length === 2) return a === b;
  const [[start, end], [otherStart, otherEnd]] = [left, right].map((parts) => [parts[0]!, parts.at(-1)!]) as [
    [string, string],
    [string, string],
  ];
  return (
    (start.startsWith(otherStart) || otherStart.startsWith(start)) && (end.endsWith(otherEnd) || otherEnd.endsWith(end))
  );
}

/** Two scripts may reach one folder by different ways, so only its name is compared. */
function folderName(path: string): string {
  const name = path
    .replace(/\/model\.json$|\/$/, '')
    .split('/')
    .at(-1)!;
  return hasPlaceholder(name) || name.startsWith('.') ? PATH.unknown : name;
}

function keyOf(path: string, isOnDisk: boolean): string {
  if (path.startsWith('file:') || (isOnDisk && !/^\w{2,}:/.test(path))) return `file:${folderName(path)}`;
  return path;
}

function savesTo(call: Call, { paths, access }: FileReference): Save[] {
  const { ts, sources } = call;
  const keys = paths.map((path) => keyOf(path, access === 'open'));
  if (!keys.every((key) => STORAGE.test(key) || key.startsWith('file:'))) return [];
  return nodesNamed(ts, sources, 'save').flatMap(({ parent: callee }) => {
    const node = callee.parent;
    if (!ts.isPropertyAccessExpression(callee) || !ts.isCallExpression(node) || !node.arguments[0]) return [];
    const target = call.valueAt(node.arguments[0]);
    const targets = target.kind === 'missing' ? [] : target.texts().map((text) => keyOf(text, false));
    const met = targets.filter((one) => keys.some((key) => mayBeEqual(one, key)));
    const isNamed = met.some((one) => STORAGE.test(one) || (keys.includes(one) && !hasPlaceholder(one)));
    return met.length > 0 ? { node, receiver: callee.expression, isNamed } : [];
  });
}

function mayFollow(call: Call, saves: readonly Save[]): boolean {
  const { ts } = call;
  const [saving, loading] = [saves.map(({ node }) => node), [call.node]].map((calls) => withCallers(call, calls));
  if (!saving || !loading) return true;
  return saving.some((save) => loading.some((load) => save.end <= load.pos && ownerOf(ts, save) === ownerOf(ts, load)));
}

/** Loading keeps the layers, and neither the way that it was compiled nor the file that it once came from. */
function reloaded(call: Call, model: Arg): ModelState | undefined {
  const nothing = { node: call.node, sequential: false, isAbsent: true };
  const { ts, sources } = call;
  const isWrapper = (): boolean => nodesNamed(ts, sources, 'save').some(({ parent }) => ts.isMethodDeclaration(parent));
  if (model.kind === 'missing' || (model.kind === 'object' && isWrapper())) return nothing;
  const state = model.state(modelType);
  if (!state) return undefined;
  const { sequential, inputs, outputs, isAbsent } = state;
  return isAbsent || outputs?.length === 0 ? nothing : { node: call.node, sequential, inputs, outputs };
}

export interface Saved {
  /** The program saves to this very place, so what it saves is there even if no file is. */
  readonly isNamed: boolean;
  /** The load may come after a save, in one run of the program. */
  readonly mayBeNewer: boolean;
  /** What all the models that it may save there agree on. Undefined if one of them is not known. */
  state(): ModelState | undefined;
}

export function savedAt(call: Call, file: FileReference): Saved {
  const saves = savesTo(call, file);
  const isCopied = (): boolean => call.sources.some(({ text }) => /\b(copy|move)Model\b/.test(text));
  return {
    isNamed: saves.some(({ isNamed }) => isNamed),
    mayBeNewer: saves.length > 0 && mayFollow(call, saves),
    state() {
      const states = saves.map(({ receiver }) => reloaded(call, call.valueAt(receiver)));
      return states.every((state) => state !== undefined) && !isCopied() ? states.reduce(joinModels) : undefined;
    },
  };
}
