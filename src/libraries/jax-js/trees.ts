import { type Arg, type Call, type Literal, op, type Value } from '../../analysis/index.js';

// A tree is plain arrays and objects, nested; anything else is a leaf.

const isList = (tree: Arg): boolean => tree.kind === 'array' && (tree.arrayType ?? 'Array') === 'Array';
const isRecord = ({ value }: Arg): boolean => value.kind === 'object' && !value.class && !value.isMap;

/** A part that lies deeper than this, or inside itself, is not followed. */
const MAX_DEPTH = 8;

/** `path` holds the parts around `tree`. */
const isTooDeep = (tree: Arg, path: readonly Value[]): boolean => path.length >= MAX_DEPTH || path.includes(tree.value);

/** Copies a tree with each leaf replaced. `replace` also gets the parts whose structure is not known. */
export function mapLeaves(
  call: Call,
  tree: Arg,
  replace: (leaf: Arg) => Value | Literal,
  path: readonly Value[] = [],
): Value {
  if (isTooDeep(tree, path) && (isList(tree) || isRecord(tree))) return call.unknown('it lies too deep in a tree');
  const descend = (child: Arg): Value => mapLeaves(call, child, replace, [...path, tree.value]);
  if (isList(tree)) {
    const items = call.attempt(() => tree.items());
    return items ? call.arg(items.map(descend)).value : call.array(tree.length(), descend(tree.element()));
  }
  const keys = isRecord(tree) ? call.attempt(() => tree.keys()) : undefined;
  if (keys) return call.record(Object.fromEntries(keys.map((key) => [key, descend(tree.get(key))])));
  return call.arg(replace(tree)).value;
}

/** A tree's leaves in order, if its whole structure is known. */
export function leavesOf(call: Call, tree: Arg, path: readonly Value[] = []): Arg[] | undefined {
  if (tree.kind === 'unknown' || isTooDeep(tree, path)) return undefined;
  if (!isList(tree) && !isRecord(tree)) return [tree];
  const children = call.attempt(() => (isList(tree) ? tree.items() : tree.keys().map((key) => tree.get(key))));
  const leaves = children?.map((child) => leavesOf(call, child, [...path, tree.value]));
  return leaves?.every((part) => part !== undefined) ? leaves.flat() : undefined;
}

function listLeaves(call: Call, tree: Arg): Value[] | Value {
  return leavesOf(call, tree)?.map((leaf) => leaf.value) ?? call.unknown(`the leaves of ${tree.label} are not known`);
}

export const copyTree = (call: Call, tree: Arg): Value => mapLeaves(call, tree, (leaf) => leaf.value);

export const inert = op(() => undefined, { role: 'inert', fallback: 'unknown' });

export const tree = {
  ref: op(copyTree, { role: 'inert', fallback: 'unknown' }),
  dispose: inert,
  leaves: op(listLeaves, { role: 'inert', fallback: 'unknown' }),
  flatten: op((call, root) => [listLeaves(call, root), call.unknown('it describes a tree')], {
    role: 'inert',
    fallback: 'unknown',
  }),
  map: op(
    (call, callback, root) => {
      // jax-js pairs the trees' leaves by their order, not by their keys.
      const trees = call.args.slice(1).map((other) => leavesOf(call, other));
      const unknown = (): Value => call.unknown('it is a leaf of a tree whose structure is not known');
      if (!trees[0]) {
        call.invoke(callback, trees.map(unknown), 'repeated');
        return call.unknown(`the structure of ${root.label} is not known`);
      }
      let position = 0;
      return mapLeaves(call, root, () => {
        const leaves = trees.map((others) => others?.[position]?.value ?? unknown());
        position++;
        return call.invoke(callback, leaves);
      });
    },
    { fallback: 'unknown' },
  ),
};

const setUp = op((call) => call.unknown(`it comes from ${call.name}`), { role: 'inert' });

export const devices = {
  init: setUp,
  defaultDevice: setUp,
  blockUntilReady: op((call, root) => call.promise(root.value), { role: 'inert', fallback: 'unknown' }),
  devicePut: op(
    (call, root) => {
      const moved = (leaf: Arg): Value => (leaf.kind === 'tensor' ? leaf.value : call.unknown('it is put on a device'));
      return call.promise(mapLeaves(call, root, moved));
    },
    { role: 'inert', fallback: 'unknown' },
  ),
};
