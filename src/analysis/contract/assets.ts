import type TS from 'typescript';

/**
 * Characters that stand, in a path, for what only the running program knows. Unicode reserves them for such use.
 * `${PATH.site}/models/${PATH.unknown}.onnx` is some model in one folder of the served site.
 */
export const PATH = {
  /** Any text. */
  unknown: '\uFDD0',
  /** Comes before an absolute path of this machine, such as the folder of a source file. */
  disk: '\uFDD1',
  workingDirectory: '\uFDD2',
  /** The address at which the served folder is found, with no slash at its end. */
  site: '\uFDD3',
  /** The `https:` and the `example.com` of the page's own address. */
  scheme: '\uFDD4',
  host: '\uFDD5',
  /** Comes before a specifier that a bundler or Node resolves. */
  module: '\uFDD6',
  /** What null or undefined turns into. A path with it in leads nowhere, so it is not among those that may be meant. */
  missing: '\uFDD7',
} as const;

export function hasPlaceholder(text: string): boolean {
  return /[\uFDD0-\uFDD7]/.test(text);
}

/** A file as a program names it. */
export interface FileReference {
  /** It is one of these, each of which may hold the characters of `PATH`. */
  readonly paths: readonly string[];
  /** Whether a path with no scheme is fetched from the site, or opened from the working directory. */
  readonly access: 'fetch' | 'open';
  /** The source file that names it. */
  readonly from: string;
  /** The pages that load that source file. */
  readonly pages: readonly string[];
}

export type Json = number | string | boolean | null | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [name: string]: Json | undefined;
}

/** A fixed size, or a free one with a name or without. */
export type PortSize = number | string | null;

/** An input, an output or a weight. What is left out is not checked. */
export interface Port {
  readonly name: string;
  /** In a graph model, the name that its signature gives to the node. */
  readonly key?: string;
  /** As the library that loads the model calls it. In ONNX it may be `sequence` or `map`, which are no tensors. */
  readonly dtype?: string;
  readonly shape?: readonly PortSize[];
}

export interface GraphNode {
  readonly op: string;
  readonly inputs: readonly string[];
  /** What a placeholder takes. */
  readonly port?: Port;
}

/** An output of a layer: the layer's name, which of its applications, and which of that one's outputs. */
export type LayerLink = readonly [string, number, number];

/** A layer of a Keras model, or a model. */
export interface LayerSpec {
  /** Its class: `Conv2D`, `Sequential`. */
  readonly kind: string;
  readonly name?: string;
  /** Those that may bear on shapes, spelled as in JavaScript. */
  readonly options?: JsonObject;
  /** The layers of a model, or what a wrapper holds. */
  readonly layers?: readonly LayerSpec[];
  /** In a functional model, the inputs of each application of this layer. */
  readonly inbound?: readonly (readonly LayerLink[])[];
  readonly inputs?: readonly LayerLink[];
  readonly outputs?: readonly LayerLink[];
}

export type ModelFormat = 'onnx' | 'graph' | 'layers' | 'tflite' | 'safetensors';

export interface Signature {
  readonly format: ModelFormat;
  readonly inputs: readonly Port[];
  /** For safetensors, the weights. */
  readonly outputs: readonly Port[];
  /** Of a graph model that is read from its own file. */
  readonly nodes?: ReadonlyMap<string, GraphNode>;
  /** An op between a graph model's inputs and its outputs that only `executeAsync` can run. */
  readonly asyncOp?: string;
  /** The names under which a graph model's `predict` gives its outputs. */
  readonly structuredOutputKeys?: readonly string[];
  readonly topology?: LayerSpec;
  /** Whether a layers model can be trained without `compile`. */
  readonly compiled?: boolean;
  /** A layers model is in the format of Keras 3. */
  readonly keras3?: boolean;
}

/** One of the files that a reference may mean. It has either a signature or a problem. */
export interface ModelCandidate {
  /** For messages: its path from the project's root, or its URL without secrets. */
  readonly name: string;
  readonly signature?: Signature;
  /** Why the signature is not known, and what to do about it, as sentences that follow the name. */
  readonly problem?: string;
  /** The file that the signature was read from. */
  readonly file?: string;
  /** Of a layers model, as they were computed through its layers. */
  readonly outputs?: readonly Port[];
  /** Where a remote model can be downloaded. */
  readonly url?: string;
}

/** The project's model and data files, as they were when each was first asked for. */
export interface Assets {
  /** Never empty. `mapped` holds the files that the user's settings give to paths and URLs. */
  models(reference: FileReference, mapped: Readonly<Record<string, string>>): readonly ModelCandidate[];
  /** The text of a data file, if just one can be meant and the project does not write it. */
  text(reference: FileReference): string | undefined;
  json(reference: FileReference): Json | undefined;
  /** The rows of CSV text. Without a delimiter, it is guessed. */
  rows(text: string, delimiter: string | undefined): readonly (readonly string[])[] | undefined;
  /** Whether any file that was looked for has since been changed, added or removed. */
  hasChanged(): boolean;
}

/** A place that loads a model, or one that runs it. */
export type ModelUse =
  | { readonly kind: 'load'; readonly node: TS.Node; readonly candidates: readonly ModelCandidate[] }
  /** `checked` says that the model's inputs are known there. */
  | { readonly kind: 'call'; readonly node: TS.Node; readonly checked: boolean };

/** What the analysis of a file learned of models. */
export interface ModelFacts {
  /** Those met on the way through the file's functions, which may lie in other files. */
  uses(): readonly ModelUse[];
  /** Whether the analysis rests on a model or data file that has changed since. */
  areStale(): boolean;
}

/** The ops of a graph model that give a promise, and so cannot be run by `predict` or `execute`. */
const ASYNC_OP =
  /^(Switch|Merge|Enter|Exit|NextIteration|LoopCond|(Stateless)?(While|If)|Tensor(Array|List)\w*|NonMaxSuppressionV[2-5]|Where|ListDiff|HashTable(V2)?|LookupTable(Import|Find|Size)(V2)?)$/;

export function nodeNameOf(tensorName: string): string {
  return tensorName.replace(/^\^/, '').split(':', 1)[0]!;
}

/** What computing `wanted` from `fed` comes upon: an asynchronous op, and placeholders that are not fed. */
export function traceGraph(
  nodes: ReadonlyMap<string, GraphNode>,
  fed: readonly string[],
  wanted: readonly string[],
): { asyncOp: string | undefined; unfed: string[] } {
  const given = new Set(fed.map(nodeNameOf));
  const reached = new Set(wanted.map(nodeNameOf));
  const unfed: string[] = [];
  let asyncOp: string | undefined;
  for (const name of reached) {
    const node = nodes.get(name);
    if (!node || given.has(name)) continue;
    if (ASYNC_OP.test(node.op)) asyncOp ??= node.op;
    if (node.op === 'Placeholder') unfed.push(name);
    for (const input of node.inputs) reached.add(input);
  }
  return { asyncOp, unfed };
}
