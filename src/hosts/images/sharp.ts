// A pipeline of sharp. Each method changes it and gives it back; one that is not listed may do anything.
import {
  type Arg,
  type Call,
  type InstanceType,
  op,
  type Op,
  type Ops,
  type Picture,
  type Value,
} from '../../analysis/index.js';
import { freshSize, product } from '../../shape/index.js';
import { joinPictures, pixelsIn } from './sizes.js';

interface Pipeline extends Picture {
  readonly isRaw?: boolean;
  /** What has been asked for. Either is unknown if it is undefined. */
  readonly alpha?: 'as it is' | 'added' | 'removed';
  readonly colours?: 1 | 3;
  readonly isResized?: boolean;
}

function step(change: (call: Call, state: Pipeline, ...args: [Arg, Arg, Arg]) => Partial<Pipeline>): Op {
  return op(
    (call, self, a, b, c) => {
      const state = self.state(pipelineType) ?? call.giveUp('the pipeline is not known');
      call.update(self, pipelineType, { ...state, ...change(call, state, a, b, c) });
      return self.value;
    },
    { mutates: true },
  );
}

/** A method that is known only without arguments. */
const setting = (change: (state: Pipeline) => Partial<Pipeline>): Op =>
  step((call, state) => (call.args.length === 1 ? change(state) : call.giveUp('it has arguments')));

const steps = (names: string, model: Op): Ops => Object.fromEntries(names.split(' ').map((name) => [name, model]));

const resize = step((call, { isResized }, first, second, third) => {
  const options = [first, second, third].find(({ kind }) => kind === 'object') ?? third;
  const fit = options.get('fit').or('cover').string();
  const isLimited = ['withoutEnlargement', 'withoutReduction'].some((name) => options.get(name).flag());
  const side = (name: string, given: Arg): Picture['width'] => {
    const [named, isExact] = [
      options.get(name),
      isResized === false && !isLimited && /^(cover|contain|fill)$/.test(fit),
    ];
    return isExact ? pixelsIn(named.kind === 'missing' ? given : named) : undefined;
  };
  // Padding may be transparent.
  const padding = fit === 'contain' && options.get('background').kind !== 'missing' ? { alpha: undefined } : {};
  return { width: side('width', first), height: side('height', second), isResized: true, ...padding };
});

function channelsOf({ alpha, colours }: Pipeline): number | undefined {
  if (colours === 1) return 1;
  return colours && { added: 4, removed: 3, 'as it is': undefined }[alpha ?? 'as it is'];
}

const toBuffer = op((call, self, options) => {
  const state = self.state(pipelineType) ?? call.giveUp('the pipeline is not known');
  if (options.kind === 'function') call.giveUp('it has a callback');
  const { width = freshSize('width'), height = freshSize('height'), isRaw, isStill } = state;
  const channels = (isRaw ? channelsOf(state) : undefined) ?? freshSize('channels');
  const length = isRaw ? product([height, width, channels]) : freshSize();
  const bytes = call.array(length, undefined, 'Buffer');
  const data = isRaw === false ? call.showing(bytes, { width, height, isStill }) : bytes;
  if (!options.get('resolveWithObject').flag()) return call.promise(data);
  const rest = ['format', 'size', 'premultiplied', 'depth', 'hasAlpha'].map((name): [string, Value] => [
    name,
    call.unknown('it is not modelled'),
  ]);
  return call.promise(
    call.record({ data, info: call.record({ ...Object.fromEntries(rest), width, height, channels }) }),
  );
});

const pipelineType: InstanceType<Pipeline> = {
  name: 'Sharp',
  mutable: true,
  join: joinPictures,
  methods: {
    ...steps(
      'blur sharpen normalise normalize negate flip flop modulate gamma median',
      step(() => ({})),
    ),
    ...steps(
      'png jpeg',
      step(() => ({ isRaw: false, isStill: true })),
    ),
    ...steps(
      'greyscale grayscale',
      setting(({ colours }) => ({ colours: colours && 1 })),
    ),
    ...steps(
      'toColourspace toColorspace',
      step((call, _, space) => (space.string() === 'srgb' ? {} : call.giveUp('it is not modelled'))),
    ),
    // A turn that comes after the resizing is done after it.
    ...steps(
      'rotate autoOrient',
      step((call, { isResized }) => (isResized === false && call.args.length === 1 ? {} : call.giveUp('it turns'))),
    ),
    resize,
    raw: setting(() => ({ isRaw: true })),
    removeAlpha: setting(({ alpha }) => ({ alpha: alpha === 'as it is' ? 'removed' : undefined })),
    ensureAlpha: step((_, { alpha }) => ({ alpha: alpha === 'as it is' ? 'added' : undefined })),
    clone: op((call, self) => call.instance(pipelineType, self.state(pipelineType))),
    metadata: op((call) =>
      call.args.length === 1 ? call.promise(call.unknown('it is not modelled')) : call.giveUp('it has a callback'),
    ),
    toBuffer,
  },
  properties: {},
};

export const sharp = op(
  (call, source, options) => {
    // Each frame of an animation is resized, and raw input gives raw output.
    if (
      source.kind === 'object' ||
      (options.kind !== 'missing' && options.keys().some((key) => /^(animated|pages|join)$/.test(key)))
    )
      call.giveUp('it is not modelled');
    const isRaw = options.get('raw').kind === 'missing' ? false : undefined;
    return call.instance(pipelineType, {
      isRaw,
      isStill: source.picture?.isStill,
      alpha: 'as it is',
      colours: 3,
      isResized: false,
    });
  },
  { members: { fit: Object.fromEntries(['cover', 'contain', 'fill', 'inside', 'outside'].map((fit) => [fit, fit])) } },
);
