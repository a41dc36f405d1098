import { type Arg, type Call, isOpen, type TensorShape } from '../../../analysis/index.js';
import { formatShape, type Shape } from '../../../shape/index.js';
import { readDataset } from './dataset.js';
import { formatDims, mayFit } from './dims.js';
import { distribute, type Fed, type Port } from './feeding.js';
import { type Flow, replay } from './graph.js';
import { blamingLayer } from './reporting.js';
import type { ModelState } from './state.js';
import { checkLossOperands, isElementwise, requireOneHot, requireSameCount } from './training.js';

const UNBATCHED = 'A dataset gives a model its items as they are: call batch() on it.';

/** An input of unknown rank works only at the rank that the model declares. */
function atRank(call: Call, shape: TensorShape, rank: number | undefined): Shape | undefined {
  if (!isOpen(shape)) return shape;
  if (rank === undefined || rank < shape.minRank) return undefined;
  return Array.from({ length: rank }, (_, axis) => call.arg(shape.at(axis === 0 ? 0 : axis - rank)).size());
}

function readBatch(
  call: Call,
  data: Arg,
  ports: readonly (Pick<Port, 'role' | 'name'> & { rank?: number })[],
): (Fed | undefined)[] {
  const args = ports.length > 0 ? distribute(call, data, ports, UNBATCHED) : [];
  return ports.map(({ rank }, index) => {
    const arg = args[index];
    const shape = arg?.kind === 'tensor' ? atRank(call, arg.anyShape(), rank) : undefined;
    return arg && shape && shape.length > 0 ? { arg, shape } : undefined;
  });
}

/** Unlike `fit`, the dataset methods do not turn `[n]` into `[n, 1]`. */
function checkVectorTargets(call: Call, loss: string | undefined, targets: Shape, { shape }: Flow): void {
  if (!shape || !isElementwise(loss)) return;
  const both = `targets of shape ${formatShape(targets)} for an output of ${formatDims(shape)}`;
  const options = { operands: [], advice: 'Make each target a list, even of one value.' };
  if (loss === 'binaryCrossentropy' && !mayFit(shape, targets)) call.fail('shape', `cannot use ${both}`, options);
  if (targets.length === 1 && targets[0] !== 1 && shape.length === 2 && shape[1] === 1) {
    call.report('accidental-broadcast', `gets ${both}, so the loss compares each output with every target`, options);
  }
}

/** `fitDataset` and `evaluateDataset`, which hand each batch to the layers without checking it first. */
export function checkDataset(call: Call, { inputs = [], outputs = [], training }: ModelState, source: Arg): void {
  const item = readDataset(call, source);
  const xs = readBatch(
    call,
    item.get('xs'),
    inputs.map(({ name, shape }) => ({ role: 'input', name, rank: shape?.length })),
  );
  const ys = readBatch(
    call,
    item.get('ys'),
    outputs.map(({ name }) => ({ role: 'target', name })),
  );
  const isExample = xs.some((fed, index) => fed && mayFit(inputs[index]!.shape?.slice(1) ?? [], fed.shape));
  const results = blamingLayer(
    call,
    () =>
      replay(
        { inputs, outputs },
        xs.map((fed) => fed?.shape),
        { real: true, facts: call.facts },
      ),
    () => (isExample ? { advice: `The batch axis is missing. ${UNBATCHED}` } : {}),
  );
  requireSameCount(call, [...xs, ...ys]);
  for (const [index, target] of ys.entries()) {
    if (!target) continue;
    requireOneHot(call, training?.losses[index], target, results[index]!);
    checkLossOperands(call, training?.losses[index], target, results[index]!);
    checkVectorTargets(call, training?.losses[index], target.shape, results[index]!);
  }
}
