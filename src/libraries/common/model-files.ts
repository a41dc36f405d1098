// What the libraries that load a model from a file have in common.
import {
  type Arg,
  type Call,
  type FileReference,
  type ModelFormat,
  OpenShape,
  type Port,
  type ReportOptions,
  type Signature,
  type TensorShape,
} from '../../analysis/index.js';
import { freshSize, type Size } from '../../shape/index.js';

export interface KnownModel {
  /** What messages call its file. */
  readonly file: string;
  readonly signature: Signature;
}

/** The models that an object may be. Undefined if any of them is not known. */
export type Models = readonly KnownModel[] | undefined;

/** Why a model refuses a call. `text` follows the op's name. */
export interface Objection extends ReportOptions {
  readonly text: string;
}

const MAX_NAME = 80;
const MAX_LISTED = 8;
const MAX_MODELS = 16;

/** Text from a file may hold anything, and must stay on its line. */
export function printable(text: string): string {
  const short = text.length > 2 * MAX_NAME ? `${text.slice(0, MAX_NAME)}...${text.slice(-MAX_NAME)}` : text;
  return short.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

export function quoted(name: string): string {
  return `'${printable(name)}'`;
}

export function listNames(names: readonly string[]): string {
  const more = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).map(quoted).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function namesOf(ports: readonly Port[]): string[] {
  return ports.map(({ name }) => name);
}

/** A size's name, if it can be shown among sizes without confusion. */
function sizeName(size: string | null): string | undefined {
  return size !== null && /^[A-Za-z_]\w{0,31}$/.test(size) ? size : undefined;
}

export function formatPortShape(shape: NonNullable<Port['shape']>): string {
  return `[${shape.map((size) => (typeof size === 'number' ? size : (sizeName(size) ?? '?'))).join(', ')}]`;
}

const FORMATS: Readonly<Record<ModelFormat, { title: string; loader: string }>> = {
  onnx: { title: 'an ONNX model', loader: "ONNX Runtime's InferenceSession.create" },
  graph: { title: 'a graph model', loader: 'loadGraphModel' },
  layers: { title: 'a layers model', loader: 'loadLayersModel' },
  tflite: { title: 'a TensorFlow Lite model', loader: "@tensorflow/tfjs-tflite's loadTFLiteModel" },
  safetensors: { title: 'a safetensors file of weights', loader: 'a safetensors parser' },
};

export function refuse(call: Call, { text, ...options }: Objection): never {
  return call.fail('model', text, { operands: [], ...options });
}

/** Fails if every model objects. Gives those that do not, which are the ones that the program goes on with. */
export function accepting(
  call: Call,
  models: readonly KnownModel[],
  objectionOf: (model: KnownModel) => Objection | undefined,
): readonly KnownModel[] {
  const objections = models.map(objectionOf);
  const [first] = objections;
  if (!first || objections.includes(undefined)) return models.filter((_, index) => !objections[index]);
  const others = models.slice(1).map(({ file }) => file);
  const remark = others.length > 0 ? `It fails with ${others.slice(0, 3).join(' and ')} too.` : '';
  return refuse(call, { ...first, advice: [first.advice, remark].filter(Boolean).join(' ') });
}

/** The file that a loader's argument names or holds. */
export function sourceOf(call: Call, source: Arg, access: FileReference['access']): FileReference {
  return source.contentsOf ?? call.file(source.texts(), access);
}

export interface LoadOptions {
  /** The repairs that would load a file of another format. */
  repairsFor?(format: ModelFormat): ReportOptions['repairs'];
  outputsOf?(model: KnownModel): readonly Port[] | undefined;
  readonly isSavedByProgram?: boolean;
  /** The program may have written the file anew, so that loading it need not fail. */
  readonly mayBeReplaced?: boolean;
}

/** Fails if the file is of another format. */
export function loadModels(
  call: Call,
  file: FileReference,
  format: ModelFormat,
  { repairsFor, outputsOf, isSavedByProgram, mayBeReplaced }: LoadOptions = {},
): Models {
  const candidates = call.loadModels(
    file,
    ({ name, signature }) =>
      signature?.format === format ? outputsOf?.({ file: printable(name), signature }) : undefined,
    isSavedByProgram,
  );
  const known = candidates.flatMap(({ name, signature }) => (signature ? [{ file: printable(name), signature }] : []));
  if (known.length < candidates.length) return undefined;
  if (mayBeReplaced && known.some(({ signature }) => signature.format !== format || signature.keras3)) return undefined;
  return accepting(call, known, ({ file: name, signature }) => {
    if (signature.format === format) return undefined;
    const { title, loader } = FORMATS[signature.format];
    const text = `needs ${FORMATS[format].title}, but ${name} is ${title}`;
    return { text, advice: `Load it with ${loader}.`, repairs: repairsFor?.(signature.format) };
  });
}

/** Either's models: `a` itself, if that is all of them. */
export function joinModelLists(a: Models, b: Models): Models {
  if (!a || !b) return undefined;
  const added = b.filter(({ signature }) => !a.some((model) => model.signature === signature));
  return added.length === 0 ? a : a.length + added.length > MAX_MODELS ? undefined : [...a, ...added];
}

/** What `read` gives for each of some items, if it gives the same for all. */
export function agreedOn<Item, T>(items: readonly Item[] | undefined, read: (item: Item) => T): T | undefined {
  const [first, ...others] = items?.map(read) ?? [];
  return others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : undefined;
}

/**
 * The shape that one output has in each of several models. A library checks no such shape, so it counts as a claim.
 * `named` holds the sizes that the inputs gave to the file's names.
 */
export function declaredShape(call: Call, ports: readonly Port[], named: Map<string, Size>): TensorShape {
  const rank = agreedOn(ports, ({ shape }) => shape?.length);
  if (rank === undefined) return new OpenShape("the model's file does not give the shape of this output");
  if (!call.trustsClaims()) return new OpenShape("the model's file only declares the shape of this output");
  return Array.from({ length: rank }, (_, axis) => {
    const size = agreedOn(ports, ({ shape }) => shape![axis]) ?? null;
    if (typeof size === 'number') return size;
    if (size === null) return freshSize();
    if (!named.has(size)) named.set(size, freshSize(sizeName(size)));
    return named.get(size)!;
  });
}
